"""The instructions of linear programs: which registers each selects, reads and writes."""

from enum import IntEnum, auto
from typing import NamedTuple

import numpy as np

# Where the banks lie among a path's registers. Inputs and constants follow the submission.
WORKING, OUTPUT, INPUT, GLOBAL, SUBMISSION = 0, 16, 32, 48, 64
FIXED = SUBMISSION + 1
MAX_CALLS = 128


class Op(IntEnum):
    """The kernels tell the groups apart by their first and last members, so a new one goes between those."""

    # Numbers from numbers.
    ADD = 0
    SUB = auto()
    MULT = auto()
    DIV = auto()
    MOD = auto()
    EQUAL = auto()
    UNEQUAL = auto()
    LESS = auto()
    AT_MOST = auto()
    GREATER = auto()
    AT_LEAST = auto()
    FLOOR = auto()
    NOT = auto()
    INC = auto()
    DEC = auto()
    SQUARE = auto()
    SQRT = auto()
    SIN = auto()
    COS = auto()
    LOG = auto()
    EXP = auto()
    MIN = auto()
    MAX = auto()
    USERS_1 = auto()
    """A user's function of so many numbers."""
    USERS_2 = auto()
    USERS_3 = auto()
    DIVISOR = auto()
    WHOLE_DIVISOR = auto()
    LENGTH = auto()
    HAS_ELEMENT = auto()
    # Numbers from anything.
    PASS_NUMBER = auto()
    IS_NUMBER = auto()
    IS_VECTOR = auto()
    SAME = auto()
    DIFFERENT = auto()
    # Numbers from a vector.
    GET = auto()
    FRONT = auto()
    BACK = auto()
    INDEX_OF = auto()
    OCCURRENCES = auto()
    # Vectors.
    MAKE_VECTOR = auto()
    SET = auto()
    APPEND = auto()
    POP = auto()
    REMOVE = auto()
    REPLACE_ALL = auto()
    REVERSE = auto()
    SWAP_IF_LESS = auto()
    # No new value.
    MOVE = auto()
    SWAP = auto()
    SUBMIT_ITEM = auto()
    IF = auto()
    IF_NOT = auto()
    WHILE = auto()
    COUNTDOWN = auto()
    FOREACH = auto()
    CLOSE = auto()
    BREAK = auto()
    CALL = auto()
    ROUTINE = auto()
    RETURN = auto()
    MODULE = auto()
    # Not instructions: the errors of a submission, and a hash of a value's numbers.
    ERRORS = auto()
    CONTENTS = auto()
    # Fit lines, which the machine never sees.
    POWER = auto()
    CENTRE = auto()
    WEIGHT = auto()
    OFFSET = auto()
    OUTPUT_POWER = auto()


class Instruction(NamedTuple):
    name: str
    op: Op
    tags: str
    """A letter for each tag used: it selects among Numbers, Vectors, * all registers, or Modules."""
    effect: str
    """In words, with {a}, {b} and {c} for what the tags select."""
    writes: str = ""
    """The tag whose register is written; with none, a move writes `target` itself."""
    source: int = WORKING
    target: int = WORKING
    place: int = 0
    """Among the scenario's users' instructions."""

    @property
    def is_fit(self) -> bool:
        """Whether its line holds a number, {a}, in place of tags. `source` is then its input or its score."""
        return self.op >= Op.POWER


def _binary(name: str, op: Op, symbol: str) -> Instruction:
    return Instruction(name, op, "NN*", f"{{c}} = {{a}} {symbol} {{b}}", "c")


def users_instruction(name: str, arguments: int, place: int) -> Instruction:
    """It writes the register after its arguments. A line has no fourth tag, so with three it writes the first."""
    op, writes = Op(Op.USERS_1 + max(arguments - 1, 0)), "abca"[arguments]
    effect = f"{{{writes}}} = {name}({', '.join(f'{{{letter}}}' for letter in 'abc'[:arguments])})"
    return Instruction(name, op, ("N" * arguments + "*")[:3], effect, writes, place=place)


# Records store instructions by number, so a new one goes at the end.
GENERAL = (
    _binary("Add", Op.ADD, "+"),
    _binary("Sub", Op.SUB, "-"),
    _binary("Mult", Op.MULT, "×"),
    _binary("Div", Op.DIV, "/"),
    _binary("Mod", Op.MOD, "mod"),
    _binary("TestNumEqu", Op.EQUAL, "=="),
    _binary("TestNumNEqu", Op.UNEQUAL, "!="),
    _binary("TestNumLess", Op.LESS, "<"),
    _binary("TestNumLessTEqu", Op.AT_MOST, "<="),
    _binary("TestNumGreater", Op.GREATER, ">"),
    _binary("TestNumGreaterTEqu", Op.AT_LEAST, ">="),
    Instruction("Floor", Op.FLOOR, "N", "{a} = floor({a})", "a"),
    Instruction("Not", Op.NOT, "N", "{a} = not {a}", "a"),
    Instruction("Inc", Op.INC, "N", "{a} = {a} + 1", "a"),
    Instruction("Dec", Op.DEC, "N", "{a} = {a} - 1", "a"),
    Instruction("CopyMem", Op.MOVE, "**", "{b} = {a}", "b"),
    Instruction("SwapMem", Op.SWAP, "**", "swap {a} and {b}"),
    Instruction("Input", Op.MOVE, "**", "{b} = the caller's {a}", "b", source=INPUT),
    Instruction("Output", Op.MOVE, "**", "the caller's {b} = {a}, on return", "b", target=OUTPUT),
    Instruction("CommitGlobal", Op.MOVE, "**", "global {b} = {a}", "b", target=GLOBAL),
    Instruction("PullGlobal", Op.MOVE, "**", "{b} = global {a}", "b", source=GLOBAL),
    Instruction("TestMemEqu", Op.SAME, "***", "{c} = {a} == {b}", "c"),
    Instruction("TestMemNEqu", Op.DIFFERENT, "***", "{c} = {a} != {b}", "c"),
    Instruction("If", Op.IF, "*", "if {a} is not 0"),
    Instruction("IfNot", Op.IF_NOT, "*", "if {a} is 0"),
    Instruction("While", Op.WHILE, "*", "while {a} is not 0"),
    Instruction("Countdown", Op.COUNTDOWN, "*", "while {a} is not 0, taking 1 from it"),
    Instruction("Foreach", Op.FOREACH, "*V", "for each {a} in {b}"),
    Instruction("Close", Op.CLOSE, "", "end the innermost block"),
    Instruction("Break", Op.BREAK, "", "leave the innermost block"),
    Instruction("Call", Op.CALL, "M", "call {a}, with fresh registers"),
    Instruction("Routine", Op.ROUTINE, "M", "run {a} on these registers"),
    Instruction("Return", Op.RETURN, "", "end this call or routine"),
    Instruction("ModuleDef", Op.MODULE, "M", "{a} starts here"),
    Instruction("MakeVector", Op.MAKE_VECTOR, "***", "{c} = [{a} .. {b}]", "c"),
    Instruction("VecGet", Op.GET, "VN*", "{c} = {a}[{b}]", "c"),
    Instruction("VecSet", Op.SET, "VNN", "{a}[{b}] = {c}", "a"),
    Instruction("VecLen", Op.LENGTH, "V*", "{b} = length of {a}", "b"),
    Instruction("VecAppend", Op.APPEND, "VN", "append {b} to {a}", "a"),
    Instruction("VecPop", Op.POP, "V*", "{b} = pop from {a}", "b"),
    Instruction("VecRemove", Op.REMOVE, "VN", "remove {a}[{b}]", "a"),
    Instruction("VecReplaceAll", Op.REPLACE_ALL, "VNN", "in {a}, replace {b} by {c}", "a"),
    Instruction("VecIndexOf", Op.INDEX_OF, "VN*", "{c} = index of {b} in {a}", "c"),
    Instruction("VecOccurrencesOf", Op.OCCURRENCES, "VN*", "{c} = count of {b} in {a}", "c"),
    Instruction("VecReverse", Op.REVERSE, "V", "reverse {a}", "a"),
    Instruction("VecSwapIfLess", Op.SWAP_IF_LESS, "VNN", "swap {a}[{b}] and {a}[{c}] if the first is less", "a"),
    Instruction("VecGetFront", Op.FRONT, "V*", "{b} = first of {a}", "b"),
    Instruction("VecGetBack", Op.BACK, "V*", "{b} = last of {a}", "b"),
    Instruction("IsNum", Op.IS_NUMBER, "**", "{b} = {a} is a number", "b"),
    Instruction("IsVec", Op.IS_VECTOR, "**", "{b} = {a} is a vector", "b"),
    Instruction("Square", Op.SQUARE, "N*", "{b} = {a}²", "b"),
    Instruction("Sqrt", Op.SQRT, "N*", "{b} = sqrt |{a}|", "b"),
    Instruction("Sin", Op.SIN, "N*", "{b} = sin {a}", "b"),
    Instruction("Cos", Op.COS, "N*", "{b} = cos {a}", "b"),
    Instruction("Log", Op.LOG, "N*", "{b} = ln |{a}|", "b"),
    Instruction("Exp", Op.EXP, "N*", "{b} = exp {a}", "b"),
    Instruction("Min", Op.MIN, "NN*", "{c} = min({a}, {b})", "c"),
    Instruction("Max", Op.MAX, "NN*", "{c} = max({a}, {b})", "c"),
)
MODULE_LINE, FIRST_OWN = 33, 50
"""The numbers of ModuleDef, and of a problem's first load. Any further general instructions follow its submits."""
FAMILIES = {
    "core": GENERAL[: MODULE_LINE + 1],
    "vector": GENERAL[MODULE_LINE + 1 : FIRST_OWN],
    "real": GENERAL[FIRST_OWN : FIRST_OWN + 8],
}
"""The first two are the paper's. They never grow, as that would change every run."""

_GUARDS = {Op.DIV: Op.DIVISOR, Op.MOD: Op.WHOLE_DIVISOR, Op.GET: Op.HAS_ELEMENT} | dict.fromkeys(
    (Op.FRONT, Op.BACK, Op.POP), Op.LENGTH
)
GUARDS = np.array([_GUARDS.get(op, 0) for op in Op], np.uint8)
"""For instructions that may do nothing: the operation that is not 0 when they act."""

_OPERANDS = {
    1: (Op.FLOOR, Op.NOT, Op.INC, Op.DEC, Op.LENGTH, Op.POP, Op.REVERSE, Op.USERS_1, *range(Op.SQUARE, Op.MIN)),
    3: (Op.DIV, Op.MOD, Op.GET, Op.SET, Op.REPLACE_ALL, Op.SWAP_IF_LESS, Op.USERS_3),
}
_MASKS = {1: 2**32 - 1, 2: 2**48 - 1, 3: -1}
OPERAND_MASKS = np.array([_MASKS[next((count for count, ops in _OPERANDS.items() if op in ops), 2)] for op in Op])
"""Which of a node's operands its value depends on. One that may stay as it was depends on what it overwrites."""
