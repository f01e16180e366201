"""The words in which the table of instructions is written: stacks, operations and questions."""

from enum import IntEnum, auto
from typing import NamedTuple


class Stack(IntEnum):
    """The data stacks, in the order of the types. *Plain* Push has only the first two."""

    INTEGER = 0
    BOOLEAN = auto()
    FLOAT = auto()
    CHAR = auto()
    STRING = auto()
    VECTOR_INTEGER = auto()
    VECTOR_BOOLEAN = auto()
    VECTOR_FLOAT = auto()
    VECTOR_STRING = auto()


LETTERS = dict(zip("ibfcsIBFS", Stack, strict=True))


class Op(IntEnum):
    """What an instruction does, whichever stacks it does that on.

    The kernels tell the groups apart by their first and last members, so a new one goes between those.
    """

    # In `data_stacks.py`.
    NONE = auto()
    LIST = auto()
    CONSTANT = auto()
    INPUT = auto()
    CAPTURED = auto()
    POP = auto()
    DUP = auto()
    SWAP = auto()
    ROT = auto()
    FLUSH = auto()
    STACKDEPTH = auto()
    YANK = auto()
    YANKDUP = auto()
    SHOVE = auto()
    ADD = auto()
    SUB = auto()
    MULT = auto()
    DIV = auto()
    MOD = auto()
    INC = auto()
    DEC = auto()
    COPY = auto()
    MIN = auto()
    MAX = auto()
    EQ = auto()
    NE = auto()
    LT = auto()
    LTE = auto()
    GT = auto()
    GTE = auto()
    NOT = auto()
    IS_NOT_ZERO = auto()
    PRINT_INTEGER = auto()
    # In `typed_stacks.py`.
    LITERAL = auto()
    DECIMAL = auto()
    EMPTY = auto()
    DEEPDUP = auto()
    OUTPUT = auto()
    EMPTY_VECTOR = auto()
    VECTOR_INPUT = auto()
    DUP_TIMES = auto()
    DUP_ITEMS = auto()
    # On numbers, in `scalars.py`.
    NEGATE = auto()
    ABS = auto()
    INTEGER_POW = auto()
    FLOAT_DIV = auto()
    FLOAT_MOD = auto()
    FLOAT_POW = auto()
    SQUARE = auto()
    SQRT = auto()
    FLOOR = auto()
    CEILING = auto()
    TRUNCATE = auto()
    SIN = auto()
    COS = auto()
    TAN = auto()
    ARCSIN = auto()
    ARCCOS = auto()
    ARCTAN = auto()
    PDIV = auto()
    EXP = auto()
    LN = auto()
    TIMES_TEN = auto()
    LOG10 = auto()
    LOG2 = auto()
    # On chars, in `scalars.py`.
    TO_CHAR = auto()
    IS_LETTER = auto()
    IS_DIGIT = auto()
    IS_WHITESPACE = auto()
    CHAR_UPPERCASE = auto()
    CHAR_LOWERCASE = auto()
    BOWLING = auto()
    # In `sequences.look`.
    PUSH_ALL = auto()
    LENGTH = auto()
    IS_EMPTY = auto()
    FIRST = auto()
    LAST = auto()
    NTH = auto()
    TAKE = auto()
    SUBVEC = auto()
    REST = auto()
    BUTLAST = auto()
    SAME = auto()
    CONTAINS = auto()
    INDEXOF = auto()
    OCCURRENCES = auto()
    INCLUDES = auto()
    FIND = auto()
    READ_INTEGER = auto()
    READ_FLOAT = auto()
    # In `sequences.make`.
    CONCAT = auto()
    CONJ = auto()
    SET = auto()
    SORT = auto()
    REVERSE = auto()
    REPLACE = auto()
    REPLACE_FIRST = auto()
    REMOVE = auto()
    UPPERCASE = auto()
    LOWERCASE = auto()
    CAPITALIZE = auto()
    CHARS = auto()
    SPLIT = auto()
    SUBSTITUTE = auto()
    SUBSTITUTE_FIRST = auto()
    # In `printing.py`.
    TEXT = auto()
    PRINT = auto()
    NEWLINE = auto()
    # In `exec_stack.py`.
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
    # In `exec_items.py`.
    EXEC_FLUSH = auto()
    EXEC_EMPTY = auto()
    EXEC_STACKDEPTH = auto()
    EXEC_EQ = auto()
    EXEC_PRINT = auto()
    EXEC_ITERATE = auto()
    EXEC_YANK = auto()
    EXEC_SHOVE = auto()
    EXEC_YANKDUP = auto()
    EXEC_DEEPDUP = auto()
    EXEC_DUP_TIMES = auto()
    EXEC_DUP_ITEMS = auto()
    FAR = auto()
    """The instruction's row is in the token's value."""


class Question(IntEnum):
    """What an instruction must know about a case before it acts. Cases that answer differently part ways."""

    NONE = 0
    NOT_ZERO = auto()
    POSITIVE = auto()
    ROOM_TO_PRINT = auto()
    HAS_RESULT = auto()
    """A user's function answers this, and writes its result as it does so."""
    TRUE = auto()
    """From here on the answer picks a branch. Before, a no means that the instruction does nothing."""
    UNEQUAL = auto()
    DEFINED = auto()
    """From here on the question is about a result, which is NaN where the instruction does nothing."""
    ANY_ELEMENTS = auto()
    SEVERAL_ELEMENTS = auto()
    LENGTH = auto()
    COUNT = auto()


class Instruction(NamedTuple):
    name: str
    """Empty for a literal, an input and what only the interpreter makes."""
    op: Op
    signature: str
    """The stacks that it takes from and gives to, a letter an item and deepest first: `ii>b` compares two integers.

    A star stands for any number of items.
    """
    summary: str
    blocks: int = 0
    """Items taken from exec, and so the blocks that it opens in a Plushy genome."""
    question: Question = Question.NONE
    subject: Stack | None = None
    """The stack that it measures, empties or reaches into. By default, that of its first argument."""
    slot: int = 0

    @property
    def takes(self) -> list[Stack]:
        return [LETTERS[letter] for letter in self.signature.partition(">")[0]]

    @property
    def gives(self) -> list[Stack]:
        return [LETTERS[letter] for letter in self.signature.partition(">")[2].rstrip("*")]

    @property
    def types(self) -> set[str]:
        """A problem that lists all of these has the instruction, as in Clojush."""
        stacks = {stack.name.lower() for stack in (*self.takes, *self.gives, self.subject) if stack is not None}
        return stacks | {"exec", "print"} & set(self.name.split("_"))
