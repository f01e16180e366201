"""A plain machine for tag-based linear programs. A register holds a float or a tuple of floats."""

import math
import operator
import sys
from dataclasses import dataclass, field
from functools import cache, reduce
from typing import NamedTuple

REGISTER_TAGS = [sum(1 << j for j in range(16) if (r & j).bit_count() % 2 == 0) for r in range(16)]
MAX_CALLS = 128

ARITHMETIC = {
    "Add": operator.add,
    "Sub": operator.sub,
    "Mult": operator.mul,
    "TestNumEqu": operator.eq,
    "TestNumNEqu": operator.ne,
    "TestNumLess": operator.lt,
    "TestNumLessTEqu": operator.le,
    "TestNumGreater": operator.gt,
    "TestNumGreaterTEqu": operator.ge,
}
UNARY = {
    "Square": lambda x: x * x,
    "Sqrt": lambda x: math.sqrt(abs(x)),
    "Sin": lambda x: math.sin(x) if math.isfinite(x) else math.nan,
    "Cos": lambda x: math.cos(x) if math.isfinite(x) else math.nan,
    "Log": lambda x: math.log(abs(x)) if x else 0.0,
    "Exp": lambda x: math.inf if x > math.log(sys.float_info.max) else math.exp(x),
}
LOOPS = ["While", "Countdown", "Foreach"]
OPENERS = ["If", "IfNot", *LOOPS]

# What each tag may select: N a number, V a vector, * any register.
CORE = {
    **dict.fromkeys([*ARITHMETIC, "Div", "Mod"], "NN*"),
    **dict.fromkeys(["Floor", "Not", "Inc", "Dec"], "N"),
    **dict.fromkeys(["CopyMem", "SwapMem", "Input", "Output", "CommitGlobal", "PullGlobal"], "**"),
    **dict.fromkeys(["TestMemEqu", "TestMemNEqu"], "***"),
    **dict.fromkeys(["If", "IfNot", "While", "Countdown"], "*"),
    "Foreach": "*V",
    **dict.fromkeys(["Close", "Break", "Call", "Routine", "Return", "ModuleDef"], ""),
}
VECTOR = {
    "MakeVector": "***",
    **dict.fromkeys(["VecGet", "VecIndexOf", "VecOccurrencesOf"], "VN*"),
    **dict.fromkeys(["VecSet", "VecReplaceAll", "VecSwapIfLess"], "VNN"),
    **dict.fromkeys(["VecLen", "VecPop", "VecGetFront", "VecGetBack"], "V*"),
    **dict.fromkeys(["VecAppend", "VecRemove"], "VN"),
    "VecReverse": "V",
    **dict.fromkeys(["IsNum", "IsVec"], "**"),
}
REAL = {**dict.fromkeys(UNARY, "N*"), "Min": "NN*", "Max": "NN*"}
KINDS = CORE | VECTOR | REAL | {"SubmitNum": "N"}


class Task(NamedTuple):
    loads: list
    submits: list
    preloaded: int
    has_vectors: bool = True
    max_lines: int = 64
    step_limit: int = 64

    @property
    def names(self):
        return [*CORE, *(VECTOR if self.has_vectors else ()), *self.loads, *self.submits]


TASKS = {
    "smallest": Task([f"LoadNum{k}" for k in "1234"], ["SubmitNum"], 4),
    "median": Task([f"LoadNum{k}" for k in "123"], ["SubmitNum"], 3),
    "grade": Task([*(f"LoadThresh{k}" for k in "ABCD"), "LoadGrade"], [f"Submit_{k}" for k in "ABCDF"], 4),
    "for-loop-index": Task(["LoadStart", "LoadStop", "LoadStep"], ["SubmitNum"], 3, False, 128, 256),
}


class Line(NamedTuple):
    name: str
    tags: tuple


def parse(text):
    return [Line(name, tuple(int(tag, 2) for tag in tags)) for name, *tags in map(str.split, text.splitlines())]


def text(program):
    return "\n".join(" ".join([line.name, *(f"{tag:016b}" for tag in line.tags)]) for line in program)


def by_nearness(tag, tags):
    """Sorting is stable, so the lowest index wins a tie."""
    return sorted(range(len(tags)), key=lambda index: (tags[index] ^ tag).bit_count())


@cache
def registers_by_nearness(tag):
    return by_nearness(tag, REGISTER_TAGS)


def select(tag, kind, bank):
    wanted = {"N": float, "V": tuple, "*": object}[kind]
    return next((index for index in registers_by_nearness(tag) if isinstance(bank[index], wanted)), None)


def modules(program):
    """Each module's tag, and the line numbers of its body."""
    starts = [number for number, line in enumerate(program) if line.name == "ModuleDef"]
    if not starts:
        return [0], [list(range(len(program)))]
    bodies = [list(range(start + 1, end)) for start, end in zip(starts, [*starts[1:], len(program)], strict=True)]
    bodies[-1] += range(starts[0])
    return [program[start].tags[0] for start in starts], bodies


def block_exit(program, body, opener):
    if body[opener] == len(program) - 1:
        return opener + 1
    scanned = list(range(opener + 1, len(body)))
    if all(line.name != "ModuleDef" for line in program):
        scanned += range(opener)
    depth = 1
    for index in scanned:
        name = program[body[index]].name
        depth += (name in OPENERS) - (name == "Close")
        if depth == 0:
            return index + 1
    return len(body)


def int32(number):
    return int(number) if math.isfinite(number) and -(2**31) <= int(number) < 2**31 else -(2**31)


def index_in(vector, number):
    return int(number) if math.isfinite(number) and 0 <= int(number) < len(vector) else None


def equal(first, second):
    """Python's own comparison of tuples would let a NaN equal itself."""
    if isinstance(first, tuple) and isinstance(second, tuple):
        return len(first) == len(second) and all(map(operator.eq, first, second, strict=False))
    return first == second


def compute(name, bank, a=None, b=None, c=None):
    """What an instruction on the working bank writes, as {register: value}, in order."""
    A, B, C = (None if register is None else bank[register] for register in (a, b, c))
    match name:
        case _ if name in ARITHMETIC:
            return {c: ARITHMETIC[name](A, B)}
        case _ if name in UNARY:
            return {b: UNARY[name](A)}
        case "Min" | "Max":
            return {c: (min if name == "Min" else max)(A, B)}
        case "Div":
            return {c: A / B} if B != 0 else {}
        case "Mod":
            return {c: int(math.fmod(int32(A), int32(B)))} if int32(B) else {}
        case "Floor":
            return {a: math.floor(A) if math.isfinite(A) else A}
        case "Not":
            return {a: A == 0}
        case "Inc" | "Dec":
            return {a: A + 1 if name == "Inc" else A - 1}
        case "CopyMem":
            return {b: A}
        case "SwapMem":
            return {a: B, b: A}
        case "TestMemEqu" | "TestMemNEqu":
            return {c: equal(A, B) == (name == "TestMemEqu")}
        case "MakeVector":
            return {c: tuple(value for value in bank[min(a, b) : b + 1] if isinstance(value, float))}
        case "VecGet":
            return {} if (i := index_in(A, B)) is None else {c: A[i]}
        case "VecSet":
            return {} if (i := index_in(A, B)) is None else {a: (*A[:i], C, *A[i + 1 :])}
        case "VecLen":
            return {b: len(A)}
        case "VecAppend":
            return {a: (*A, B)}
        case "VecPop":
            return {a: A[:-1], b: A[-1]} if A else {}
        case "VecRemove":
            return {} if (i := index_in(A, B)) is None else {a: A[:i] + A[i + 1 :]}
        case "VecReplaceAll":
            return {a: tuple(C if element == B else element for element in A)}
        case "VecIndexOf":
            return {c: next((i for i, element in enumerate(A) if element == B), len(A))}
        case "VecOccurrencesOf":
            return {c: sum(element == B for element in A)}
        case "VecReverse":
            return {a: A[::-1]}
        case "VecSwapIfLess":
            i, j, swapped = index_in(A, B), index_in(A, C), list(A)
            if i is not None and j is not None and A[i] < A[j]:
                swapped[i], swapped[j] = A[j], A[i]
            return {a: tuple(swapped)}
        case "VecGetFront" | "VecGetBack":
            return {b: A[0 if name == "VecGetFront" else -1]} if A else {}
        case "IsNum" | "IsVec":
            return {b: isinstance(A, float) == (name == "IsNum")}
    raise ValueError(name)


@dataclass
class Activation:
    body: list
    is_call: bool
    working: list
    input: list
    output: dict
    cursor: int = 0
    blocks: list = field(default_factory=list)
    """Each open block's opener and pass number."""
    next_pass: int = 0


class Machine:
    def __init__(self, program, task, inputs):
        self.program, self.task, self.inputs = program, task, [float(value) for value in inputs]
        self.module_tags, self.bodies = modules(program)
        self.globals, self.submitted = [0.0] * 16, []
        self.terms = [0.0] * len(program)
        """What each line has submitted in all, as a fitted problem counts it."""
        working = (self.inputs[: task.preloaded] + [0.0] * 16)[:16]
        self.stack = [Activation(self.body(0), True, working, [0.0] * 16, {})]

    def body(self, tag):
        return self.bodies[by_nearness(tag, self.module_tags)[0]]

    def settle(self):
        while self.stack and self.stack[-1].cursor == len(self.stack[-1].body):
            if self.stack[-1].blocks:
                self.close(self.stack[-1])
            else:
                self.end()

    def close(self, top):
        opener, number = top.blocks.pop()
        if self.program[top.body[opener]].name in LOOPS:
            top.cursor, top.next_pass = opener, number + 1

    def end(self):
        ended = self.stack.pop()
        if ended.is_call and self.stack:
            for register, value in ended.output.items():
                self.stack[-1].working[register] = value

    def open(self, top, name, number, a, b=None):
        value = top.working[a]
        if name == "Foreach":
            enters = b is not None and number < len(top.working[b])
            if enters:
                top.working[a] = top.working[b][number]
        else:
            enters = isinstance(value, float) and (value == 0) == (name == "IfNot")
            if enters and name == "Countdown":
                top.working[a] = value - 1
        if enters:
            top.blocks.append((top.cursor - 1, number))
        else:
            top.cursor = block_exit(self.program, top.body, top.cursor - 1)

    def step(self):
        top = self.stack[-1]
        name, tags = self.program[line := top.body[top.cursor]]
        number, top.next_pass, top.cursor = top.next_pass, 0, top.cursor + 1
        working = top.working
        kinds = KINDS.get(name, "*")
        chosen = [select(tag, kind, working) for tag, kind in zip(tags, kinds, strict=False)]
        a, b = [*chosen, None, None][:2]
        match name:
            case _ if name in OPENERS:
                self.open(top, name, number, a, b)
            case _ if None in chosen:
                pass
            case "Close":
                if top.blocks:
                    self.close(top)
            case "Break":
                if top.blocks:
                    top.cursor = block_exit(self.program, top.body, top.blocks.pop()[0])
            case "Call":
                if sum(activation.is_call for activation in self.stack) < MAX_CALLS:
                    self.stack.append(Activation(self.body(tags[0]), True, [0.0] * 16, list(working), {}))
            case "Routine":
                self.stack.append(Activation(self.body(tags[0]), False, working, top.input, top.output))
            case "Return":
                self.end()
            case "Input":
                working[b] = top.input[a]
            case "Output":
                top.output[b] = working[a]
            case "CommitGlobal":
                self.globals[b] = working[a]
            case "PullGlobal":
                working[b] = self.globals[a]
            case _ if name in self.task.loads:
                working[a] = self.inputs[self.task.loads.index(name)]
            case _ if name in self.task.submits:
                self.submitted.append(int32(working[a]) if name == "SubmitNum" else name[-1])
                if name == "SubmitNum" and not math.isnan(working[a]):
                    self.terms[line] += max(-1e12, min(1e12, working[a]))
            case _:
                for register, value in compute(name, working, *chosen).items():
                    working[register] = value if isinstance(value, tuple) else float(value)


def finished(machine, step_limit):
    for _ in range(step_limit):
        machine.settle()
        if not machine.stack:
            break
        machine.step()
    return machine


def submissions(program, task, inputs, step_limit):
    return finished(Machine(program, task, inputs), step_limit).submitted


def fitted_output(source, inputs, step_limit, labels=()):
    """For a text that may have fit lines, and has no constants."""
    code, said, weights, last_submit = [], {}, [], None
    for line in source.splitlines():
        name, *rest = line.split()
        if len(rest) == 3:
            last_submit = len(code) if name == "SubmitNum" else last_submit
            code += parse(line)
        elif name.startswith(("Weight", "Offset")):
            weights.append((name[:6], name[7:], float(rest[0]), last_submit))
        else:
            said[name] = float(rest[0])
    inputs = [x * 10.0 ** said.get(f"Power{k}", 0) - said.get(f"Centre{k}", 0) for k, x in enumerate(inputs, 1)]
    machine = Machine(code, Task([f"LoadNum{k + 1}" for k in range(len(inputs))], ["SubmitNum"], 0), inputs)
    machine.stack[0].working = (inputs * 16)[:16]
    terms, scores = finished(machine, step_limit).terms, dict.fromkeys(labels or [""], 0.0)
    for kind, label, number, line in weights:
        scores[label] += number if kind == "Offset" else 0.0 if line is None else number * terms[line]
    plain = reduce(operator.add, terms, 0.0)
    if labels:
        return max(scores, key=scores.get) if weights else labels[math.floor(plain) % len(labels)]
    output = (scores[""] if weights else plain) * 10.0 ** said.get("OutputPower", 0)
    return max(-sys.float_info.max, min(sys.float_info.max, output))


def run(program, problem, inputs, step_limit=None):
    task = TASKS[problem]
    submitted = submissions(program, task, inputs, step_limit or task.step_limit)
    if not submitted:
        return None
    return submitted if problem == "for-loop-index" else submitted[-1]
