"""A plain Push interpreter. A program is an int, a name or a tuple of programs. Stacks have their top on the right."""

import operator
from dataclasses import dataclass, field

LARGEST = 10**12
PRINT_LIMIT = 5000
MAX_DEPTH = 200


def parse(text):
    lists = [[]]
    for word in text.replace("(", " ( ").replace(")", " ) ").split():
        if word == "(":
            lists.append([])
        elif word == ")":
            finished = tuple(lists.pop())
            lists[-1].append(finished)
        else:
            lists[-1].append(int(word) if word.lstrip("-").isdigit() else word)
    [[program]] = lists
    return program


def text(program):
    return f"({' '.join(map(text, program))})" if isinstance(program, tuple) else str(program)


def points(program):
    return 1 + sum(map(points, program)) if isinstance(program, tuple) else 1


def depth(program):
    """How many lists the deepest point lies inside."""
    return 1 + max(map(depth, program)) if isinstance(program, tuple) and program else 0


def single_cuts(program):
    """Every program that has one point less, with its contents, or one inner pair of brackets less."""
    if isinstance(program, tuple):
        for index, element in enumerate(program):
            before, after = program[:index], program[index + 1 :]
            yield before + after
            if isinstance(element, tuple):
                yield before + element + after
            yield from ((*before, cut, *after) for cut in single_cuts(element))


def clamp(value):
    return max(-LARGEST, min(LARGEST, value))


def truncated_quotient(b, a):
    return abs(b) // abs(a) * (1 if (b < 0) == (a < 0) else -1)


def shuffles(stack):
    return {
        f"{stack}_pop": (stack, 1, stack, lambda a: []),
        f"{stack}_dup": (stack, 1, stack, lambda a: [a, a]),
        f"{stack}_swap": (stack, 2, stack, lambda b, a: [a, b]),
        f"{stack}_rot": (stack, 3, stack, lambda c, b, a: [b, a, c]),
    }


def binary(source, target, **functions):
    return {f"{source}_{name}": (source, 2, target, lambda b, a, f=f: [f(b, a)]) for name, f in functions.items()}


# name: (stack taken from, how many, stack given to, what is given)
DATA = {
    **shuffles("integer"),
    **shuffles("boolean"),
    **binary("integer", "integer", add=operator.add, sub=operator.sub, mult=operator.mul, min=min, max=max),
    **binary("integer", "integer", div=truncated_quotient, mod=operator.mod),
    **binary("integer", "boolean", eq=operator.eq, lt=operator.lt, lte=operator.le, gt=operator.gt, gte=operator.ge),
    **binary("boolean", "boolean", xor=operator.ne, eq=operator.eq, **{"and": operator.and_, "or": operator.or_}),
    "integer_inc": ("integer", 1, "integer", lambda a: [a + 1]),
    "integer_dec": ("integer", 1, "integer", lambda a: [a - 1]),
    "integer_fromboolean": ("boolean", 1, "integer", lambda p: [int(p)]),
    "boolean_frominteger": ("integer", 1, "boolean", lambda a: [a != 0]),
    "boolean_not": ("boolean", 1, "boolean", lambda p: [not p]),
}
INDEXED = ["integer_yank", "integer_yankdup", "integer_shove"]
BLOCKS = {
    "exec_noop": 0,
    **dict.fromkeys(["exec_pop", "exec_dup", "exec_y", "exec_when", "exec_while", "exec_do*while"], 1),
    **dict.fromkeys(["exec_do*range", "exec_do*count", "exec_do*times"], 1),
    **dict.fromkeys(["exec_swap", "exec_k", "exec_if"], 2),
    **dict.fromkeys(["exec_rot", "exec_s"], 3),
}
DATA_NAMES = [*DATA, *INDEXED, "integer_stackdepth", "integer_flush", "print_integer"]


@dataclass
class State:
    exec: list
    inputs: list
    max_points: int
    integers: list
    booleans: list = field(default_factory=list)
    printed: list = field(default_factory=list)
    steps: int = 0

    def step(self):
        item = self.exec.pop()
        self.steps += 1
        if isinstance(item, tuple):
            self.exec += reversed(item)
        elif isinstance(item, int):
            self.integers.append(item)
        elif item in ("true", "false"):
            self.booleans.append(item == "true")
        elif item in DATA:
            self.data(item)
        elif item in INDEXED:
            self.indexed(item)
        elif item in BLOCKS:
            self.control(item)
        elif item == "integer_stackdepth":
            self.integers.append(len(self.integers))
        elif item == "integer_flush":
            self.integers.clear()
        elif item == "print_integer":
            if self.integers and len("".join(map(str, [*self.printed, self.integers[-1]]))) <= PRINT_LIMIT:
                self.printed.append(self.integers.pop())
        else:
            self.integers.append(self.inputs[int(item.removeprefix("in") or 1) - 1])

    def data(self, name):
        source, count, target, effect = DATA[name]
        stack = self.integers if source == "integer" else self.booleans
        if len(stack) < count or (name in ("integer_div", "integer_mod") and stack[-1] == 0):
            return
        results = effect(*stack[-count:])
        del stack[-count:]
        if target == "integer":
            self.integers += map(clamp, results)
        else:
            self.booleans += results

    def indexed(self, name):
        stack = self.integers
        if len(stack) < 2:
            return
        index = stack.pop()
        position = len(stack) - 1 - max(0, min(index, len(stack) - 1))
        if name == "integer_yank":
            stack.append(stack.pop(position))
        elif name == "integer_yankdup":
            stack.append(stack[position])
        else:
            stack.insert(position, stack.pop())

    def control(self, name):
        if len(self.exec) < BLOCKS[name]:
            return
        taken = [self.exec.pop() for _ in range(BLOCKS[name])]
        then = self.replacement(name, *taken)
        self.exec += reversed(taken if then is None else then)

    def fits(self, program):
        return points(program) <= self.max_points and depth(program) <= MAX_DEPTH

    def replacement(self, name, a=None, b=None, c=None):
        """What replaces the items taken, in running order; None where the instruction does nothing."""
        integers, booleans = self.integers, self.booleans
        match name:
            case "exec_noop" | "exec_pop":
                return []
            case "exec_dup":
                return [a, a]
            case "exec_swap":
                return [b, a]
            case "exec_rot":
                return [c, a, b]
            case "exec_k":
                return [a]
            case "exec_s" if self.fits((b, c)):
                return [a, c, (b, c)]
            case "exec_y" if self.fits(("exec_y", a)):
                return [a, ("exec_y", a)]
            case "exec_if" if booleans:
                return [a] if booleans.pop() else [b]
            case "exec_when" if booleans:
                return [a] if booleans.pop() else []
            case "exec_while":
                return [a, "exec_while", a] if booleans and booleans.pop() else []
            case "exec_do*while":
                return [a, "exec_while", a]
            case "exec_do*range" if len(integers) >= 2:
                end, index = integers.pop(), integers[-1]
                return [a] if index == end else [a, (index + (1 if end > index else -1), end, "exec_do*range", a)]
            case "exec_do*count" if integers and integers[-1] >= 1:
                return [(0, integers.pop() - 1, "exec_do*range", a)]
            case "exec_do*times" if integers and integers[-1] >= 1:
                body = ("integer_pop", *a) if isinstance(a, tuple) else ("integer_pop", a)
                return [(0, integers.pop() - 1, "exec_do*range", body)]
        return None


def run(program, inputs, step_limit, max_points=500, preloaded=0):
    state = State([program], list(inputs), max_points, list(inputs[:preloaded]))
    while state.exec and state.steps < step_limit:
        state.step()
    return state


def top(stack):
    return stack[-1] if stack else None
