"""A plain Push interpreter. Stacks have their top on the right."""

from dataclasses import dataclass, field

from .push_data import DATA, LONGEST
from .push_values import ELEMENTS, EMPTY_VECTOR, STACKS, Literal, literal, printed_text, typed
from .push_values import parse as parse
from .push_values import text as text

MAX_DEPTH = 200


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


ITERATORS = {f"exec_do*{stack}": stack for stack in ELEMENTS} | {"exec_string_iterate": "string"}
# name: how many items it takes from exec
CONTROL = {
    "exec_noop": 0,
    **dict.fromkeys(["exec_pop", "exec_dup", "exec_y", "exec_when", "exec_while", "exec_do*while"], 1),
    **dict.fromkeys(["exec_do*range", "exec_do*count", "exec_do*times", *ITERATORS], 1),
    **dict.fromkeys(["exec_swap", "exec_k", "exec_if", "exec_eq"], 2),
    **dict.fromkeys(["exec_rot", "exec_s"], 3),
}
BLOCKS = CONTROL | {"exec_eq": 0, "exec_shove": 1, "exec_dup_times": 1, "print_exec": 1}
INDEXED = ["yank", "yankdup", "shove", "deepdup", "dup_times", "dup_items"]
WHOLE_STACK = {
    f"{stack}_{word}": (stack, word)
    for stack in ["exec", *STACKS]
    for word in [*INDEXED, "flush", "empty", "stackdepth"]
    if word != "deepdup" or stack not in ELEMENTS
}
PRINTS = {f"print_{stack}": stack for stack in ["exec", *STACKS]}
SLOTS = {f"output_{stack}{slot + 1}": (stack, slot) for stack in STACKS for slot in range(4)}
OF_SINGLE_PROBLEMS = [*SLOTS, "string_bowling_atoi", "float_pdiv", "float_exp", "float_ln", "float_times10"]
NAMES = [*DATA, *CONTROL, *WHOLE_STACK, *PRINTS, "print_newline", *SLOTS]


def stacks_used(name):
    """The types that a problem must list to have an instruction."""
    if name in DATA:
        return {*DATA[name].takes, DATA[name].gives}
    if name in WHOLE_STACK:
        stack, word = WHOLE_STACK[name]
        return {stack, {"flush": stack, "empty": "boolean"}.get(word, "integer")}
    if name in ITERATORS:
        return {"exec", ITERATORS[name], ELEMENTS.get(ITERATORS[name], "char")}
    if name in ("exec_if", "exec_when", "exec_while", "exec_do*while", "exec_eq"):
        return {"exec", "boolean"}
    if name in CONTROL:
        return {"exec", "integer" if "do*" in name else "exec"}
    return {SLOTS[name][0]} if name in SLOTS else {"print", PRINTS.get(name, "print")}


def instruction_set(types):
    return [name for name in NAMES if name not in OF_SINGLE_PROBLEMS and stacks_used(name) <= set(types)]


@dataclass
class State:
    exec: list
    inputs: list
    """As literals."""
    max_points: int
    stacks: dict = field(default_factory=lambda: {stack: [] for stack in STACKS})
    printed: list = field(default_factory=list)
    text: str = ""
    slots: list = field(default_factory=lambda: [None] * 4)
    steps: int = 0

    @property
    def integers(self):
        return self.stacks["integer"]

    @property
    def booleans(self):
        return self.stacks["boolean"]

    def stack(self, name):
        return self.exec if name == "exec" else self.stacks[name]

    def step(self):
        item = self.exec.pop()
        self.steps += 1
        if isinstance(item, tuple):
            self.exec += reversed(item)
        elif isinstance(item, int | Literal) or item in ("true", "false"):
            self.push(item)
        elif item in DATA:
            self.data(*DATA[item])
        elif item in WHOLE_STACK:
            self.whole_stack(*WHOLE_STACK[item])
        elif item in CONTROL:
            self.control(item)
        elif item in PRINTS:
            self.print_top(PRINTS[item])
        elif item == "print_newline":
            self.write("\n")
        elif item in SLOTS:
            stack, slot = SLOTS[item]
            if self.stacks[stack]:
                self.slots[slot] = self.stacks[stack][-1]
        else:
            self.push(self.inputs[int(item.removeprefix("in") or 1) - 1])

    def push(self, atom):
        stack, value = typed(atom)
        for name in ELEMENTS if atom == EMPTY_VECTOR else [stack]:
            self.stacks[name].append(value)

    def data(self, takes, gives, effect):
        if any(len(self.stacks[stack]) < takes.count(stack) for stack in takes):
            return
        results = effect(*(self.stacks[stack][-takes[index:].count(stack)] for index, stack in enumerate(takes)))
        if results is not None:
            for stack in takes:
                self.stacks[stack].pop()
            self.stacks[gives] += results

    def whole_stack(self, name, word):
        stack = self.stack(name)
        if word == "flush":
            stack.clear()
        elif word == "empty":
            self.booleans.append(not stack)
        elif word == "stackdepth":
            self.integers.append(len(stack))
        elif self.integers and (word == "dup_items" or len(stack) > (name == "integer")):
            self.indexed(word, self.integers.pop(), stack)

    def indexed(self, word, n, stack):
        size = len(stack)
        k = max(0, min(n, size - 1))
        match word:
            case "yank":
                stack.append(stack.pop(-1 - k))
            case "yankdup":
                stack.append(stack[-1 - k])
            case "shove":
                stack.insert(size - 1 - k, stack.pop())
            case "deepdup":
                stack.append(stack[k])
            case "dup_times":
                stack += [stack.pop()] * min(n, self.max_points - size + 1)
            case "dup_items":
                stack += stack[size - max(0, min(n, size, self.max_points - size)) :]

    def write(self, more):
        fits = len(self.text + more) <= LONGEST
        self.text += more if fits else ""
        return fits

    def print_top(self, name):
        stack = self.stack(name)
        if stack and self.write(printed_text(stack[-1] if name == "exec" else literal(name, stack[-1]))):
            value = stack.pop()
            self.printed += [value] if name == "integer" else []

    def control(self, name):
        if len(self.exec) < CONTROL[name]:
            return
        taken = [self.exec.pop() for _ in range(CONTROL[name])]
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
            case "exec_eq":
                booleans.append(a == b)
                return []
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
            case _ if name in ITERATORS and self.stacks[stack := ITERATORS[name]]:
                sequence = self.stacks[stack].pop()
                self.stacks[ELEMENTS.get(stack, "char")] += sequence[:1]
                return [a, literal(stack, sequence[1:]), name, a] if len(sequence) > 1 else [a] * len(sequence)
        return None


def run(program, inputs, step_limit, max_points=500, preloaded=0, input_types=None):
    types = input_types or ["integer"] * len(inputs)
    state = State([program], [literal(*pair) for pair in zip(types, inputs, strict=True)], max_points)
    for atom in state.inputs[:preloaded]:
        state.push(atom)
    while state.exec and state.steps < step_limit:
        state.step()
    return state


def top(stack):
    return stack[-1] if stack else None
