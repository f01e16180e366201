"""The Push instruction set: names and stack effects. A token is its opcode, with a literal's value above the low byte.

The first thirteen integer instructions and `in` are those of Clojush in 2014; the rest follow Clojush 3.32.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

OP_BITS = 8
OP_MASK = 2**OP_BITS - 1
PRINT_LIMIT = 5000
MAX_DEPTH = 200


class Op(IntEnum):
    """Records store these numbers, so new ones go at the end."""

    OPEN = 0
    CLOSE = 1
    PADDING = 2
    """ULTRA's placeholder."""
    LIST = 3
    """A list on the exec stack; the value is its first cell."""
    CAPTURED = 4
    """An integer literal that a loop wrote, and that differs between cases; the value is its row."""
    INTEGER = 5
    BOOLEAN = 6
    IN = 7
    INPUT = 8
    INTEGER_ADD = 9
    INTEGER_SUB = 10
    INTEGER_MULT = 11
    INTEGER_DIV = 12
    INTEGER_MOD = 13
    INTEGER_MIN = 14
    INTEGER_MAX = 15
    INTEGER_DUP = 16
    INTEGER_SWAP = 17
    INTEGER_ROT = 18
    INTEGER_YANK = 19
    INTEGER_YANKDUP = 20
    INTEGER_SHOVE = 21
    INTEGER_POP = 22
    INTEGER_INC = 23
    INTEGER_DEC = 24
    INTEGER_EQ = 25
    INTEGER_LT = 26
    INTEGER_LTE = 27
    INTEGER_GT = 28
    INTEGER_GTE = 29
    INTEGER_STACKDEPTH = 30
    INTEGER_FLUSH = 31
    INTEGER_FROMBOOLEAN = 32
    BOOLEAN_AND = 33
    BOOLEAN_OR = 34
    BOOLEAN_XOR = 35
    BOOLEAN_EQ = 36
    BOOLEAN_NOT = 37
    BOOLEAN_POP = 38
    BOOLEAN_DUP = 39
    BOOLEAN_SWAP = 40
    BOOLEAN_ROT = 41
    BOOLEAN_FROMINTEGER = 42
    PRINT_INTEGER = 43
    EXEC_NOOP = 44
    EXEC_POP = 45
    EXEC_DUP = 46
    EXEC_SWAP = 47
    EXEC_ROT = 48
    EXEC_K = 49
    EXEC_S = 50
    EXEC_Y = 51
    EXEC_IF = 52
    EXEC_WHEN = 53
    EXEC_WHILE = 54
    EXEC_DO_WHILE = 55
    EXEC_DO_RANGE = 56
    EXEC_DO_COUNT = 57
    EXEC_DO_TIMES = 58
    BOOLEAN_INPUT = 59
    """What INPUT becomes as it runs, if its input is a boolean."""


class Question(IntEnum):
    """What an instruction must know about a case before it acts. Cases that answer differently part ways."""

    NONE = 0
    NOT_ZERO = 1
    POSITIVE = 2
    ROOM_TO_PRINT = 3
    TRUE = 4
    """From here on the answer picks a branch. Before, a no means that the instruction does nothing."""
    UNEQUAL = 5


class Effect(NamedTuple):
    """How many items an instruction takes and gives on each stack."""

    summary: str
    integers: tuple[int, int] = (0, 0)
    booleans: tuple[int, int] = (0, 0)
    blocks: int = 0
    """Items taken from exec, and so the blocks that it opens in a Plushy genome."""
    question: Question = Question.NONE


EFFECTS = {
    Op.LIST: Effect("opens the list: its first element runs next"),
    Op.CAPTURED: Effect("goes on the integer stack", (0, 1)),
    Op.INTEGER: Effect("goes on the integer stack", (0, 1)),
    Op.BOOLEAN: Effect("goes on the boolean stack", booleans=(0, 1)),
    Op.IN: Effect("pushes the input", (0, 1)),
    Op.INPUT: Effect("pushes that input", (0, 1)),
    Op.BOOLEAN_INPUT: Effect("pushes that input", booleans=(0, 1)),
    Op.INTEGER_ADD: Effect("adds the top two integers", (2, 1)),
    Op.INTEGER_SUB: Effect("takes the top integer from the one under it", (2, 1)),
    Op.INTEGER_MULT: Effect("multiplies the top two integers", (2, 1)),
    Op.INTEGER_DIV: Effect("divides by the top integer, unless it is 0", (2, 1), question=Question.NOT_ZERO),
    Op.INTEGER_MOD: Effect("the remainder by the top integer, unless it is 0", (2, 1), question=Question.NOT_ZERO),
    Op.INTEGER_MIN: Effect("keeps the smaller of the top two integers", (2, 1)),
    Op.INTEGER_MAX: Effect("keeps the larger of the top two integers", (2, 1)),
    Op.INTEGER_DUP: Effect("copies the top integer", (1, 2)),
    Op.INTEGER_SWAP: Effect("swaps the top two integers", (2, 2)),
    Op.INTEGER_ROT: Effect("brings the third integer to the top", (3, 3)),
    Op.INTEGER_YANK: Effect("pops a depth and moves the integer there to the top", (2, 1)),
    Op.INTEGER_YANKDUP: Effect("pops a depth and copies the integer there to the top", (2, 2)),
    Op.INTEGER_SHOVE: Effect("pops a depth and moves the top integer down to it", (2, 1)),
    Op.INTEGER_POP: Effect("drops the top integer", (1, 0)),
    Op.INTEGER_INC: Effect("adds 1 to the top integer", (1, 1)),
    Op.INTEGER_DEC: Effect("takes 1 from the top integer", (1, 1)),
    Op.INTEGER_EQ: Effect("are the top two integers equal?", (2, 0), (0, 1)),
    Op.INTEGER_LT: Effect("is the second integer less than the top one?", (2, 0), (0, 1)),
    Op.INTEGER_LTE: Effect("is the second integer at most the top one?", (2, 0), (0, 1)),
    Op.INTEGER_GT: Effect("is the second integer greater than the top one?", (2, 0), (0, 1)),
    Op.INTEGER_GTE: Effect("is the second integer at least the top one?", (2, 0), (0, 1)),
    Op.INTEGER_STACKDEPTH: Effect("pushes the integer stack's size", (0, 1)),
    Op.INTEGER_FLUSH: Effect("empties the integer stack"),
    Op.INTEGER_FROMBOOLEAN: Effect("turns the top boolean into 1 or 0", (0, 1), (1, 0)),
    Op.BOOLEAN_AND: Effect("are the top two booleans both true?", booleans=(2, 1)),
    Op.BOOLEAN_OR: Effect("is either of the top two booleans true?", booleans=(2, 1)),
    Op.BOOLEAN_XOR: Effect("do the top two booleans differ?", booleans=(2, 1)),
    Op.BOOLEAN_EQ: Effect("do the top two booleans agree?", booleans=(2, 1)),
    Op.BOOLEAN_NOT: Effect("flips the top boolean", booleans=(1, 1)),
    Op.BOOLEAN_POP: Effect("drops the top boolean", booleans=(1, 0)),
    Op.BOOLEAN_DUP: Effect("copies the top boolean", booleans=(1, 2)),
    Op.BOOLEAN_SWAP: Effect("swaps the top two booleans", booleans=(2, 2)),
    Op.BOOLEAN_ROT: Effect("brings the third boolean to the top", booleans=(3, 3)),
    Op.BOOLEAN_FROMINTEGER: Effect("is the top integer other than 0?", (1, 0), (0, 1)),
    Op.PRINT_INTEGER: Effect("prints the top integer", (1, 0), question=Question.ROOM_TO_PRINT),
    Op.EXEC_NOOP: Effect("does nothing"),
    Op.EXEC_POP: Effect("skips the next item", blocks=1),
    Op.EXEC_DUP: Effect("runs the next item twice", blocks=1),
    Op.EXEC_SWAP: Effect("swaps the next two items", blocks=2),
    Op.EXEC_ROT: Effect("runs the third item first", blocks=3),
    Op.EXEC_K: Effect("drops the item after next", blocks=2),
    Op.EXEC_S: Effect("turns A B C into A C (B C)", blocks=3),
    Op.EXEC_Y: Effect("repeats the next item for ever", blocks=1),
    Op.EXEC_IF: Effect("runs the next item if true, else the one after", (0, 0), (1, 0), 2, Question.TRUE),
    Op.EXEC_WHEN: Effect("runs the next item only if true", (0, 0), (1, 0), 1, Question.TRUE),
    Op.EXEC_WHILE: Effect("repeats the next item while it pops true", blocks=1, question=Question.TRUE),
    Op.EXEC_DO_WHILE: Effect("runs the next item, then repeats it while it pops true", blocks=1),
    Op.EXEC_DO_RANGE: Effect("runs the next item for each integer of a range", (2, 1), (0, 0), 1, Question.UNEQUAL),
    Op.EXEC_DO_COUNT: Effect("runs the next item n times, pushing the count", (1, 0), (0, 0), 1, Question.POSITIVE),
    Op.EXEC_DO_TIMES: Effect("runs the next item n times", (1, 0), (0, 0), 1, Question.POSITIVE),
}

NAMES = {
    op: op.name.lower().replace("exec_do_", "exec_do*") for op in Op if Op.INTEGER_ADD <= op < Op.BOOLEAN_INPUT
} | {Op.IN: "in"}
OPS = {name: op for op, name in NAMES.items()}
FAMILIES = {
    family: [name for name, op in OPS.items() if name.startswith(f"{family}_") and op <= Op.EXEC_DO_TIMES]
    for family in ("integer", "boolean", "exec", "print")
}
"""They never grow, as that would change every run."""

_effects = [EFFECTS.get(op, Effect("")) for op in Op]
INTEGERS_TAKEN = np.array([effect.integers[0] for effect in _effects], np.int8)
BOOLEANS_TAKEN = np.array([effect.booleans[0] for effect in _effects], np.int8)
INTEGERS_GAINED = np.array([effect.integers[1] - effect.integers[0] for effect in _effects], np.int8)
BOOLEANS_GAINED = np.array([effect.booleans[1] - effect.booleans[0] for effect in _effects], np.int8)
BLOCKS = np.array([effect.blocks for effect in _effects], np.int8)
IS_EXEC = np.array([op.name.startswith("EXEC_") for op in Op])
QUESTIONS = np.array([effect.question for effect in _effects], np.int8)

OPEN, CLOSE, PADDING = int(Op.OPEN), int(Op.CLOSE), int(Op.PADDING)


def token(op: Op, value: int = 0) -> int:
    return value << OP_BITS | op
