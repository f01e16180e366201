"""Turns a loop into one `for` or `while`, whatever the number of passes.

Its body is run on every branch, and again with a variable for each item that changed, until nothing more changes. Of a
stack that grows or shrinks meanwhile, only the top stays known.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count

from ....problems.values import ELEMENTS, LONGEST
from ....push.operations import Stack
from ..expressions import NONE, Bounds, Expression, Loop, constant, substituted, variable
from ..operations import ADD, AND, CHOICE, LENGTH, LESS, RANGE, SUBTRACT, sum_bounds
from .code import PLACES, PRINTED, TEXT, Atom, Item, stack_of
from .machine import Machine, Unknown
from .scalars import CLAMP, LIMITS, ONE, ZERO
from .sequences import JOIN, usual_bounds

_NAMES = {TEXT: "text", PRINTED: "printed"}
_MOST_STEPS, _KNOWN_ITEMS = 1000, 8
"""The steps are those of all a body's branches together."""


class _Fork(Exception):
    """The body has come to a new condition."""


@dataclass(frozen=True)
class Summary:
    """A whole loop."""

    after: Machine
    passes: Expression
    steps: Bounds
    """Of one pass, with the steps that lead to the next."""
    spared: int
    """The steps that the last pass does not need."""


def summary_of(machine: Machine, step_limit: int, number: int) -> Summary:
    """The machine is about to run a loop, which has its arguments. `number` keeps its variables' names apart."""
    over, element, passes, spared = _heading(machine)
    head = machine.copy()
    item, body = head.code.pop(), head.code.pop()
    assert isinstance(item, Atom)
    head.pop(item.takes)
    starts, names, own = head.copy(), (f"{number}_{it}" for it in count()), set[Expression]()
    while True:
        after, steps = _one_pass(head, body, element)
        if not _widen(head, after, own, names):
            break
    rows = [
        (it, starts.stacks[place][~below], after.stacks[place][~below])
        for place in PLACES
        for below, it in enumerate(reversed(head.stacks[place]))
        if it in own
    ]
    steps = Bounds(steps.low + spared + 1, steps.high + spared + 1)
    most = int(min(passes.bounds.high, (step_limit + spared) // steps.high + 1))
    if element is NONE:
        # It stops after one pass more than the step limit allows, which the caller then sees.
        over = AND(head.stacks[Stack.BOOLEAN].pop(), LESS(passes, constant(most)))
        rows.append((passes, ZERO, ADD(passes, ONE)))
    results = _results(over, element, rows, most)
    head.stacks = [[results.get(it, it) for it in stack] for stack in head.stacks]
    return Summary(head, results.get(passes, passes), steps, spared)


def _heading(machine: Machine) -> tuple[Expression, Expression, Expression, int]:
    """What the loop runs over, its element, its passes, and the steps that its last pass spares."""
    first, *others = machine.loop_arguments()
    if first.kind == "boolean":
        if not machine.holds(first):
            raise Unknown
        return first, NONE, variable("passes", "integer", (0, LIMITS.high)), 0
    if not others:
        kind = ELEMENTS[first.kind]
        return first, variable("char" if kind == "char" else "item", kind, usual_bounds(kind)), LENGTH(first), 1
    [last] = others
    ends = *first.bounds, *last.bounds
    index, stop = variable("index", "integer", (min(ends), max(ends))), ADD(last, ONE)
    if machine.holds(LESS(last, first)):
        return RANGE(first, SUBTRACT(last, ONE), constant(-1)), index, ADD(SUBTRACT(first, last), ONE), 3
    return RANGE(stop) if first is ZERO else RANGE(first, stop), index, SUBTRACT(stop, first), 3


def _one_pass(head: Machine, body: Item, element: Expression) -> tuple[Machine, Bounds]:
    """The stacks after one pass, on all its branches at once, and how many steps it takes."""
    work = count(1)

    def branch(answers: tuple[bool, ...]) -> tuple[Machine, Bounds]:
        asked: list[Expression] = []

        def decide(condition: Expression) -> bool:
            asked.append(condition)
            if len(asked) > len(answers):
                raise _Fork
            return answers[len(asked) - 1]

        machine, steps = replace(head.copy(), decide=decide, code=[body], is_in_loop=True), 0
        if element is not NONE:
            machine.stacks[stack_of(element.kind)].append(element)
        elif machine.stacks[Stack.BOOLEAN]:
            machine.pop([Stack.BOOLEAN])
        else:
            raise Unknown
        try:
            while machine.code:
                if next(work) > _MOST_STEPS or not all(it.is_constant for it in machine.loop_arguments()):
                    raise Unknown
                machine.step()
                steps += 1
        except _Fork:
            (yes, some), (no, others) = branch((*answers, True)), branch((*answers, False))
            return _joined(asked[-1], yes, no), Bounds(min(some.low, others.low), max(some.high, others.high))
        return machine, Bounds(steps, steps)

    return branch(())


def _joined(condition: Expression, yes: Machine, no: Machine) -> Machine:
    for place, (one, other) in enumerate(zip(yes.stacks, no.stacks, strict=True)):
        if len(one) != len(other) or place in no.open:
            yes.open.add(place)
        yes.stacks[place] = [CHOICE(condition, a, b) for a, b in zip(one[::-1], other[::-1], strict=False)][::-1]
    return yes


def _widen(head: Machine, after: Machine, own: set[Expression], names: Iterator[str]) -> bool:
    """Make the stacks at the start of a pass stand for those after it too. Returns whether they had to change."""
    before = head.copy()
    for place, (one, other) in enumerate(zip(before.stacks, after.stacks, strict=True)):
        if len(one) != len(other) or place in after.open:
            head.open.add(place)
        pairs = list(zip(one[::-1], other[::-1], strict=False))[: _KNOWN_ITEMS if place in head.open else None]
        head.stacks[place] = []
        for it, following in reversed(pairs):
            if it is not following and it not in own:
                is_unbounded = place in (TEXT, PRINTED) or it.kind == "float"
                own.add(
                    it := variable(
                        _NAMES.get(place, "value") + next(names),
                        it.kind,
                        None if is_unbounded else usual_bounds(it.kind),
                    )
                )
            head.stacks[place].append(it)
    return (head.stacks, head.open) != (before.stacks, before.open)


def _results(
    over: Expression, element: Expression, rows: list[tuple[Expression, Expression, Expression]], most: float
) -> dict[Expression, Expression]:
    """Each variable's last value. One that only adds up gets bounds by `most` passes, so that limits fold away."""
    if not rows:
        return {}
    narrowed = {}
    for it, start, following in rows:
        if (growth := _growth(following, it)) is not None:
            bounds = sum_bounds(start.bounds, Bounds(*(most and most * end for end in growth)))
            if bounds.within(*(LIMITS if it.kind == "integer" else (0, LONGEST))):
                narrowed[it] = variable(it.detail, it.kind, bounds)
    variables, starts, wide = zip(*rows, strict=True)
    over, *nexts = (substituted(it, narrowed) for it in (over, *wide))
    loop = Loop(over, element, tuple(narrowed.get(it, it) for it in variables), starts, tuple(nexts))
    return {it: loop.result(place) for place, it in enumerate(variables)}


def _growth(following: Expression, own: Expression) -> Bounds | None:
    """How much one pass can add to an integer or to a length, 0 included. None if it does anything else."""
    operation, operands = following.operation, following.operands
    if following is own and own.kind != "float":
        return Bounds(0, 0)
    if operation is CLAMP:
        return _growth(operands[0], own)
    if operation is CHOICE and (yes := _growth(operands[1], own)) and (no := _growth(operands[2], own)):
        return Bounds(min(yes.low, no.low), max(yes.high, no.high))
    if operation in (ADD, JOIN):
        for one, other in (operands, operands[::-1]):
            if growth := _growth(one, own):
                return sum_bounds(growth, Bounds(min(other.bounds.low, 0), max(other.bounds.high, 0)))
    return None
