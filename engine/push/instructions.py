"""The one table of Push instructions. The parser, instruction sets, the kernel's argument check and help all read it.

A *token* is an instruction's row in the table, with a literal's value above the low byte. The first thirteen integer
instructions and `in` are those of Clojush in 2014; the rest follow Clojush 3.32.
"""

from collections.abc import Iterator
from enum import IntEnum, auto
from typing import NamedTuple

import numpy as np

ROW_BITS = 8
ROW_MASK = 2**ROW_BITS - 1

PRINT_LIMIT = 5000
MAX_DEPTH = 200


class Stack(IntEnum):
    INTEGER = 0
    BOOLEAN = auto()


_LETTERS = dict(zip("ib", Stack, strict=True))


class Op(IntEnum):
    """What an instruction does, whichever stacks it does that on. The effects are in `data_stacks.py`."""

    NONE = auto()
    LIST = auto()
    CONSTANT = auto()
    INPUT = auto()
    CAPTURED = auto()
    # On any stack.
    POP = auto()
    DUP = auto()
    SWAP = auto()
    ROT = auto()
    FLUSH = auto()
    STACKDEPTH = auto()
    YANK = auto()
    YANKDUP = auto()
    SHOVE = auto()
    # On numbers and booleans.
    ADD = auto()
    SUB = auto()
    MULT = auto()
    DIV = auto()
    MOD = auto()
    MIN = auto()
    MAX = auto()
    INC = auto()
    DEC = auto()
    EQ = auto()
    NE = auto()
    LT = auto()
    LTE = auto()
    GT = auto()
    GTE = auto()
    NOT = auto()
    COPY = auto()
    IS_NOT_ZERO = auto()
    PRINT_INTEGER = auto()
    # On the exec stack, in `exec_stack.py`.
    EXEC_POP = auto()
    EXEC_DUP = auto()
    EXEC_SWAP = auto()
    EXEC_ROT = auto()
    EXEC_K = auto()
    EXEC_S = auto()
    EXEC_Y = auto()
    EXEC_IF = auto()
    EXEC_WHEN = auto()
    EXEC_WHILE = auto()
    EXEC_DO_WHILE = auto()
    EXEC_DO_RANGE = auto()
    EXEC_DO_COUNT = auto()
    EXEC_DO_TIMES = auto()


class Question(IntEnum):
    """What an instruction must know about a case before it acts. Cases that answer differently part ways."""

    NONE = 0
    NOT_ZERO = auto()
    POSITIVE = auto()
    ROOM_TO_PRINT = auto()
    TRUE = auto()
    """From here on the answer picks a branch. Before, a no means that the instruction does nothing."""
    UNEQUAL = auto()


class Instruction(NamedTuple):
    name: str
    """Empty for what only the interpreter makes."""
    op: Op
    signature: str
    """The stacks that it takes from and gives to, a letter an item and deepest first: `ii>b` compares two integers."""
    summary: str
    blocks: int = 0
    """Items taken from exec, and so the blocks that it opens in a Plushy genome."""
    question: Question = Question.NONE
    subject: Stack = Stack.INTEGER
    """The stack that it measures, empties or reaches into."""

    @property
    def takes(self) -> list[Stack]:
        return [_LETTERS[letter] for letter in self.signature.partition(">")[0]]

    @property
    def gives(self) -> list[Stack]:
        return [_LETTERS[letter] for letter in self.signature.partition(">")[2]]


def _on_any_stack(letter: str, stack: Stack) -> Iterator[Instruction]:
    noun = stack.name.lower()
    for name, op, signature, summary in (
        ("pop", Op.POP, "T>", "drops the top {}"),
        ("dup", Op.DUP, "T>TT", "copies the top {}"),
        ("swap", Op.SWAP, "TT>TT", "swaps the top two {}s"),
        ("rot", Op.ROT, "TTT>TTT", "brings the third {} to the top"),
        ("eq", Op.EQ, "TT>b", "are the top two {}s equal?"),
        ("flush", Op.FLUSH, ">", "empties the {} stack"),
        ("stackdepth", Op.STACKDEPTH, ">i", "pushes the {} stack's size"),
        ("yank", Op.YANK, "Ti>T", "pops a depth and moves the {} there to the top"),
        ("yankdup", Op.YANKDUP, "Ti>TT", "pops a depth and copies the {} there to the top"),
        ("shove", Op.SHOVE, "Ti>T", "pops a depth and moves the top {} down to it"),
    ):
        yield Instruction(f"{noun}_{name}", op, signature.replace("T", letter), summary.format(noun), subject=stack)


_I, _Q = Instruction, Question
_NAMED = (
    *(each for letter, stack in _LETTERS.items() for each in _on_any_stack(letter, stack)),
    _I("integer_add", Op.ADD, "ii>i", "adds the top two integers"),
    _I("integer_sub", Op.SUB, "ii>i", "takes the top integer from the one under it"),
    _I("integer_mult", Op.MULT, "ii>i", "multiplies the top two integers"),
    _I("integer_div", Op.DIV, "ii>i", "divides by the top integer, unless it is 0", question=_Q.NOT_ZERO),
    _I("integer_mod", Op.MOD, "ii>i", "the remainder by the top integer, unless it is 0", question=_Q.NOT_ZERO),
    _I("integer_min", Op.MIN, "ii>i", "keeps the smaller of the top two integers"),
    _I("integer_max", Op.MAX, "ii>i", "keeps the larger of the top two integers"),
    _I("integer_inc", Op.INC, "i>i", "adds 1 to the top integer"),
    _I("integer_dec", Op.DEC, "i>i", "takes 1 from the top integer"),
    _I("integer_lt", Op.LT, "ii>b", "is the second integer less than the top one?"),
    _I("integer_lte", Op.LTE, "ii>b", "is the second integer at most the top one?"),
    _I("integer_gt", Op.GT, "ii>b", "is the second integer greater than the top one?"),
    _I("integer_gte", Op.GTE, "ii>b", "is the second integer at least the top one?"),
    _I("integer_fromboolean", Op.COPY, "b>i", "turns the top boolean into 1 or 0"),
    _I("boolean_and", Op.MIN, "bb>b", "are the top two booleans both true?"),
    _I("boolean_or", Op.MAX, "bb>b", "is either of the top two booleans true?"),
    _I("boolean_xor", Op.NE, "bb>b", "do the top two booleans differ?"),
    _I("boolean_not", Op.NOT, "b>b", "flips the top boolean"),
    _I("boolean_frominteger", Op.IS_NOT_ZERO, "i>b", "is the top integer other than 0?"),
    _I("print_integer", Op.PRINT_INTEGER, "i>", "prints the top integer", question=_Q.ROOM_TO_PRINT),
    _I("exec_noop", Op.NONE, ">", "does nothing"),
    _I("exec_pop", Op.EXEC_POP, ">", "skips the next item", 1),
    _I("exec_dup", Op.EXEC_DUP, ">", "runs the next item twice", 1),
    _I("exec_swap", Op.EXEC_SWAP, ">", "swaps the next two items", 2),
    _I("exec_rot", Op.EXEC_ROT, ">", "runs the third item first", 3),
    _I("exec_k", Op.EXEC_K, ">", "drops the item after next", 2),
    _I("exec_s", Op.EXEC_S, ">", "turns A B C into A C (B C)", 3),
    _I("exec_y", Op.EXEC_Y, ">", "repeats the next item for ever", 1),
    _I("exec_if", Op.EXEC_IF, "b>", "runs the next item if true, else the one after", 2, _Q.TRUE),
    _I("exec_when", Op.EXEC_WHEN, "b>", "runs the next item only if true", 1, _Q.TRUE),
    _I("exec_while", Op.EXEC_WHILE, ">", "repeats the next item while it pops true", 1, _Q.TRUE),
    _I("exec_do*while", Op.EXEC_DO_WHILE, ">", "runs the next item, then repeats it while it pops true", 1),
    _I("exec_do*range", Op.EXEC_DO_RANGE, "ii>i", "runs the next item for each integer of a range", 1, _Q.UNEQUAL),
    _I("exec_do*count", Op.EXEC_DO_COUNT, "i>", "runs the next item n times, pushing the count", 1, _Q.POSITIVE),
    _I("exec_do*times", Op.EXEC_DO_TIMES, "i>", "runs the next item n times", 1, _Q.POSITIVE),
    # Records store rows by number, so a new instruction goes here, at the end.
)

FAMILIES = {
    family: [f"{family}_{name}" for name in names.split()]
    for family, names in {
        "integer": "add sub mult div mod min max dup swap rot yank yankdup shove pop inc dec eq lt lte gt gte "
        "stackdepth flush fromboolean",
        "boolean": "and or xor eq not pop dup swap rot frominteger",
        "print": "integer",
        "exec": "noop pop dup swap rot k s y if when while do*while do*range do*count do*times",
    }.items()
}
"""They never change, as that would change every run. Their members have the first rows, in this order."""

OPEN, CLOSE, PADDING, LIST, CAPTURED, INTEGER, BOOLEAN, IN, INPUT = range(9)
"""Rows that are not instructions. PADDING is ULTRA's placeholder, and a LIST's value is its first cell on exec.
CAPTURED is an integer that a loop wrote into its code, and that differs between cases."""

_by_name = {each.name: each for each in _NAMED}
TABLE = (
    *[_I("", Op.NONE, ">", "")] * 3,
    _I("", Op.LIST, ">", "opens the list: its first element runs next"),
    _I("", Op.CAPTURED, ">i", "goes on the integer stack"),
    *(_I("", Op.CONSTANT, f">{it}", f"goes on the {stack.name.lower()} stack") for it, stack in _LETTERS.items()),
    _I("in", Op.INPUT, ">i", "pushes the input"),
    _I("", Op.INPUT, ">i", "pushes that input"),
    *(_by_name.pop(name) for names in FAMILIES.values() for name in names),
    _I("", Op.INPUT, ">b", "pushes that input"),
    *_by_name.values(),
)
ROWS = {each.name: row for row, each in enumerate(TABLE) if each.name}
INPUT_ROWS = {each.gives[0].name.lower(): row for row, each in enumerate(TABLE) if each.op == Op.INPUT}
"""What an input's token runs as, by the input's type."""


def token(row: int, value: int = 0) -> int:
    return value << ROW_BITS | row


# The table as kernels read it. An instruction's arguments are a, b and c, and lie some way below their stacks' tops.
OP, QUESTION, BLOCKS, SUBJECT, GIVES_TO, GIVES, GIVES_BELOW, STACK_A, BELOW_A = *range(7), 7, 10


def _numbers(each: Instruction) -> list[int]:
    takes, target = each.takes, (each.gives or [Stack.INTEGER])[0]
    below = [takes[place:].count(stack) for place, stack in enumerate(takes)]
    result = target, len(each.gives), takes.count(target)
    return [each.op, each.question, each.blocks, each.subject, *result, *[*takes, 0, 0, 0][:3], *[*below, 0, 0, 0][:3]]


NUMBERS = np.array([[*_numbers(each), 0, 0, 0] for each in TABLE], np.uint8)
