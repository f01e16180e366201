"""The three stages that mutate a linear program, one draw at a time."""

from .linear import Line, modules

MODULE_RATE = SLIP_RATE = 0.05
LINE_RATE = 0.005
BIT_RATE = 0.001


def random_line(names, rng):
    return Line(rng.choice(names), tuple(rng.getrandbits(16) for _ in range(3)))


def mutate_modules(program, maximum, rng):
    starts = [number for number, line in enumerate(program) if line.name == "ModuleDef"]
    length, deleted, copies = len(program), set(), {}
    for start, body in zip(starts, modules(program)[1], strict=False):
        own = [start, *body]
        delete, duplicate = rng.random() < MODULE_RATE, rng.random() < MODULE_RATE
        if delete:
            if length - len(own) >= 1:
                deleted.update(own)
                length -= len(own)
        elif duplicate and length + len(own) <= maximum:
            copies[start] = own
            length += len(own)
    return [
        program[n] for number in range(len(program)) if number not in deleted for n in [*copies.get(number, []), number]
    ]


def slip(program, maximum, rng):
    """The lines, and the positions of those that sit out the last stage."""
    if rng.random() < SLIP_RATE:
        p, q = rng.randrange(len(program)), rng.randrange(len(program))
        span = abs(p - q) + 1
        if p < q and len(program) + span <= maximum:
            return program[: q + 1] + program[p : q + 1] + program[q + 1 :], range(q, q + 1 + span)
        if p > q and len(program) - span >= 1:
            return program[:q] + program[p + 1 :], ()
    return program, ()


def mutate(program, names, maximum, rng):
    program, exempt = slip(mutate_modules(program, maximum, rng), maximum, rng)
    length, child = len(program), []
    for number, line in enumerate(program):
        if number in exempt:
            child.append(line)
        elif rng.random() < LINE_RATE and length > 1:
            length -= 1
        else:
            inserted = [random_line(names, rng)] if rng.random() < LINE_RATE and length < maximum else []
            length += len(inserted)
            name = rng.choice(names) if rng.random() < LINE_RATE else line.name
            tags = tuple(tag ^ sum(1 << bit for bit in range(16) if rng.random() < BIT_RATE) for tag in line.tags)
            child += [Line(name, tags), *inserted]
    return child
