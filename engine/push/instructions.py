"""The one table of Push instructions. The parser, instruction sets, the kernel's argument check and help all read it.

A *token* is an instruction's row in the table, with a literal's value above the low byte. The first thirteen integer
instructions and `in` are those of Clojush in 2014; the rest follow Clojush 3.32. Users' instructions share a row for
each signature, and above it their tokens hold their place among the scenario's.
"""

from collections.abc import Collection, Iterator
from itertools import product
from typing import Any

import numpy as np

from .operations import LETTERS, Instruction, Op, Question, Stack

ROW_BITS = 8
ROW_MASK = FAR = 2**ROW_BITS - 1
USER_BITS = 24
FAR_MASK = 2 ** (USER_BITS - ROW_BITS) - 1

MAX_DEPTH = 200
SLOTS = 4

_I, _Q = Instruction, Question
_ELEMENTS = dict(zip("sIBFS", "cibfs", strict=True))
_TYPED = "fcsIBFS"


def _name(letter: str) -> str:
    return LETTERS[letter].name.lower()


def _on(letters: str, *templates: Instruction) -> Iterator[Instruction]:
    """Each template for each stack. `{}` is the stack's name, T its letter and E that of its elements."""
    for letter in letters:
        for each in templates:
            yield each._replace(
                name=each.name.format(_name(letter)),
                signature=each.signature.replace("T", letter).replace("E", _ELEMENTS.get(letter, "")),
                summary=each.summary.format(_name(letter).replace("vector_", "") + " vector" * letter.isupper()),
                subject=LETTERS[letter],
            )


def _function(name: str, op: Op, signature: str, summary: str) -> Instruction:
    """An instruction that works out one result for each case, and does nothing where there is none."""
    return _I(name, op, signature, summary, question=_Q.DEFINED)


def _on_sequences(*rows: tuple[str, str, Op, str, str]) -> Iterator[Instruction]:
    """Each row has the instruction's name for vectors, and for strings if that differs."""
    for name, for_strings, *rest in rows:
        yield from _on("s", _function("{}_" + (for_strings or name), *rest))  # type: ignore[arg-type]
        yield from _on("IBFS", _function("{}_" + name, *rest))  # type: ignore[arg-type]


_F = _function
_ANY_STACK = (
    _I("{}_pop", Op.POP, "T>", "drops the top {}"),
    _I("{}_dup", Op.DUP, "T>TT", "copies the top {}"),
    _I("{}_swap", Op.SWAP, "TT>TT", "swaps the top two {}s"),
    _I("{}_rot", Op.ROT, "TTT>TTT", "brings the third {} to the top"),
    _I("{}_flush", Op.FLUSH, ">", "empties the {} stack"),
    _I("{}_stackdepth", Op.STACKDEPTH, ">i", "pushes the {} stack's size"),
    _I("{}_yank", Op.YANK, "Ti>T", "pops a depth and moves the {} there to the top"),
    _I("{}_yankdup", Op.YANKDUP, "Ti>TT", "pops a depth and copies the {} there to the top"),
    _I("{}_shove", Op.SHOVE, "Ti>T", "pops a depth and moves the top {} down to it"),
)
_EQ = _I("{}_eq", Op.EQ, "TT>b", "are the top two {}s equal?")
_ARITHMETIC = (
    _I("{}_add", Op.ADD, "TT>T", "adds the top two {}s"),
    _I("{}_sub", Op.SUB, "TT>T", "takes the top {} from the one under it"),
    _I("{}_mult", Op.MULT, "TT>T", "multiplies the top two {}s"),
    _I("{}_min", Op.MIN, "TT>T", "keeps the smaller of the top two {}s"),
    _I("{}_max", Op.MAX, "TT>T", "keeps the larger of the top two {}s"),
    _I("{}_inc", Op.INC, "T>T", "adds 1 to the top {}"),
    _I("{}_dec", Op.DEC, "T>T", "takes 1 from the top {}"),
    _I("{}_lt", Op.LT, "TT>b", "is the second {} less than the top one?"),
    _I("{}_lte", Op.LTE, "TT>b", "is the second {} at most the top one?"),
    _I("{}_gt", Op.GT, "TT>b", "is the second {} greater than the top one?"),
    _I("{}_gte", Op.GTE, "TT>b", "is the second {} at least the top one?"),
    _I("{}_fromboolean", Op.COPY, "b>T", "turns the top boolean into 1 or 0"),
)

_PLAIN = (
    *_on("ib", *_ANY_STACK, _EQ),
    *_on("i", *_ARITHMETIC),
    _I("integer_div", Op.DIV, "ii>i", "divides by the top integer, unless it is 0", question=_Q.NOT_ZERO),
    _I("integer_mod", Op.MOD, "ii>i", "the remainder by the top integer, unless it is 0", question=_Q.NOT_ZERO),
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
    _I("exec_while", Op.EXEC_WHILE, ">", "repeats the next item while it pops true", 1, _Q.TRUE, Stack.BOOLEAN),
    _I(
        "exec_do*while",
        Op.EXEC_DO_WHILE,
        ">",
        "runs the next item, then repeats it while it pops true",
        1,
        subject=Stack.BOOLEAN,
    ),
    _I("exec_do*range", Op.EXEC_DO_RANGE, "ii>i", "runs the next item for each integer of a range", 1, _Q.UNEQUAL),
    _I("exec_do*count", Op.EXEC_DO_COUNT, "i>", "runs the next item n times, pushing the count", 1, _Q.POSITIVE),
    _I("exec_do*times", Op.EXEC_DO_TIMES, "i>", "runs the next item n times", 1, _Q.POSITIVE),
)
_OF_THE_SUITES = (
    *_on(_TYPED, *_ANY_STACK),
    *_on("fc", _EQ),
    *_on("sIBFS", _EQ._replace(op=Op.SAME, question=_Q.DEFINED)),
    *_on(
        "ib" + _TYPED,
        _I("{}_empty", Op.EMPTY, ">b", "is the {} stack empty?"),
        _I("{}_dup_times", Op.DUP_TIMES, "Ti>T", "pops n and makes n copies of the top {}", question=_Q.COUNT),
        _I("{}_dup_items", Op.DUP_ITEMS, "i>", "pops n and copies the top n {}s", question=_Q.COUNT),
    ),
    *_on("ibfcs", _I("{}_deepdup", Op.DEEPDUP, "Ti>TT", "pops a height and copies the {} there to the top")),
    _I("boolean_invert_first_then_and", Op.GT, "bb>b", "is the top boolean false and the second true?"),
    _I("boolean_invert_second_then_and", Op.LT, "bb>b", "is the top boolean true and the second false?"),
    *_on(
        "if",
        _F("{}_negate", Op.NEGATE, "T>T", "changes the top {}'s sign"),
        _F("{}_abs", Op.ABS, "T>T", "drops the top {}'s sign"),
        _I("{}_fromchar", Op.COPY, "c>T", "the top char's code"),
        _F("char_from{}", Op.TO_CHAR, "T>c", "the char whose code is the top {}, modulo 128"),
    ),
    _F("integer_pow", Op.INTEGER_POW, "ii>i", "raises the second integer to the top one"),
    *_on("f", *_ARITHMETIC),
    _F("float_div", Op.FLOAT_DIV, "ff>f", "divides by the top float, unless it is 0"),
    _F("float_mod", Op.FLOAT_MOD, "ff>f", "the remainder by the top float, unless it is 0"),
    _F("float_pow", Op.FLOAT_POW, "ff>f", "raises the second float to the top one"),
    _F("float_square", Op.SQUARE, "f>f", "squares the top float"),
    _F("float_sqrt", Op.SQRT, "f>f", "the top float's square root"),
    _F("float_floor", Op.FLOOR, "f>f", "rounds the top float down"),
    _F("float_ceiling", Op.CEILING, "f>f", "rounds the top float up"),
    *(
        _F(f"float_{name}", Op[name.upper()], "f>f", f"the {name} of the top float")
        for name in ("sin", "cos", "tan", "arcsin", "arccos", "arctan", "log10", "log2")
    ),
    _F("integer_fromfloat", Op.TRUNCATE, "f>i", "rounds the top float toward 0"),
    _I("float_frominteger", Op.COPY, "i>f", "turns the top integer into a float"),
    _I("boolean_fromfloat", Op.IS_NOT_ZERO, "f>b", "is the top float other than 0?"),
    _F("integer_fromstring", Op.READ_INTEGER, "s>i", "reads the top string, if it is an integer"),
    _F("float_fromstring", Op.READ_FLOAT, "s>f", "reads the top string, if it is a number"),
    *_on("ibfc", _F("string_from{}", Op.TEXT, "T>s", "writes the top {} as a string")),
    _F("char_isletter", Op.IS_LETTER, "c>b", "is the top char a letter?"),
    _F("char_isdigit", Op.IS_DIGIT, "c>b", "is the top char a digit?"),
    _F("char_iswhitespace", Op.IS_WHITESPACE, "c>b", "is the top char a space, a tab or a newline?"),
    _F("char_uppercase", Op.CHAR_UPPERCASE, "c>c", "puts the top char in upper case"),
    _F("char_lowercase", Op.CHAR_LOWERCASE, "c>c", "puts the top char in lower case"),
    _I("char_allfromstring", Op.PUSH_ALL, "s>c*", "pushes each char of the top string", question=_Q.LENGTH),
    _I("string_parse_to_chars", Op.CHARS, "s>s*", "cuts the top string into strings of one char", question=_Q.LENGTH),
    _I("string_split", Op.SPLIT, "s>s*", "cuts the top string into its words", question=_Q.LENGTH),
    _F("string_uppercase", Op.UPPERCASE, "s>s", "puts the top string in upper case"),
    _F("string_lowercase", Op.LOWERCASE, "s>s", "puts the top string in lower case"),
    _F("string_capitalize", Op.CAPITALIZE, "s>s", "puts only the top string's first char in upper case"),
    _F("string_includes", Op.INCLUDES, "ss>b", "does the top string occur in the second?"),
    _F("string_indexof", Op.FIND, "ss>i", "where the top string first occurs in the second, if it does"),
    _F("string_replace", Op.SUBSTITUTE, "sss>s", "in the third string, puts the top one for each second one"),
    _F(
        "string_replacefirst",
        Op.SUBSTITUTE_FIRST,
        "sss>s",
        "in the third string, puts the top one for the second, once",
    ),
    *_on_sequences(
        ("concat", "", Op.CONCAT, "TT>T", "joins the top two {}s"),
        ("conj", "conjchar", Op.CONJ, "TE>T", "adds an element to the end of the top {}"),
        ("take", "", Op.TAKE, "Ti>T", "keeps the first n elements of the top {}"),
        ("subvec", "substring", Op.SUBVEC, "Tii>T", "keeps the top {} between two positions"),
        ("first", "", Op.FIRST, "T>E", "the top {}'s first element, if it has any"),
        ("last", "", Op.LAST, "T>E", "the top {}'s last element, if it has any"),
        ("nth", "", Op.NTH, "Ti>E", "the top {}'s element at a position, if it has any"),
        ("rest", "", Op.REST, "T>T", "drops the top {}'s first element"),
        ("butlast", "", Op.BUTLAST, "T>T", "drops the top {}'s last element"),
        ("length", "", Op.LENGTH, "T>i", "the top {}'s length"),
        ("reverse", "", Op.REVERSE, "T>T", "reverses the top {}"),
        ("sort", "", Op.SORT, "T>T", "sorts the top {}"),
        ("emptyvector", "emptystring", Op.IS_EMPTY, "T>b", "is the top {} without elements?"),
        ("contains", "containschar", Op.CONTAINS, "TE>b", "is an element in the top {}?"),
        ("indexof", "indexofchar", Op.INDEXOF, "TE>i", "an element's first position in the top {}, or -1"),
        ("occurrencesof", "occurrencesofchar", Op.OCCURRENCES, "TE>i", "counts an element in the top {}"),
        ("set", "setchar", Op.SET, "TEi>T", "puts an element at a position of the top {}"),
        ("replace", "replacechar", Op.REPLACE, "TEE>T", "replaces one element by another, all through the top {}"),
        ("replacefirst", "replacefirstchar", Op.REPLACE_FIRST, "TEE>T", "replaces one element of the top {}, once"),
        ("remove", "removechar", Op.REMOVE, "TE>T", "removes an element, all through the top {}"),
    ),
    *_on(
        "IBFS",
        _I("{}_pushall", Op.PUSH_ALL, "T>E*", "pushes each element of the top {}", question=_Q.LENGTH),
        _I("exec_do*{}", Op.EXEC_ITERATE, "T>E*", "runs the next item for each element", 1, _Q.SEVERAL_ELEMENTS),
    ),
    _I("exec_string_iterate", Op.EXEC_ITERATE, "s>c*", "runs the next item for each char", 1, _Q.SEVERAL_ELEMENTS),
    _I("exec_flush", Op.EXEC_FLUSH, ">", "ends the run"),
    _I("exec_empty", Op.EXEC_EMPTY, ">b", "is nothing left to run?"),
    _I("exec_stackdepth", Op.EXEC_STACKDEPTH, ">i", "counts the items left to run"),
    _F("exec_eq", Op.EXEC_EQ, ">b", "skips the next two items: are they equal?"),
    _I("exec_yank", Op.EXEC_YANK, "i>", "pops a depth and runs the item there first", 0, _Q.COUNT),
    _I("exec_shove", Op.EXEC_SHOVE, "i>", "pops a depth and moves the next item down to it", 1, _Q.COUNT),
    _I("exec_yankdup", Op.EXEC_YANKDUP, "i>", "pops a depth and runs a copy of the item there", 0, _Q.COUNT),
    _I("exec_deepdup", Op.EXEC_DEEPDUP, "i>", "pops a height and runs a copy of the item there", 0, _Q.COUNT),
    _I("exec_dup_times", Op.EXEC_DUP_TIMES, "i>", "pops n and makes n copies of the next item", 1, _Q.COUNT),
    _I("exec_dup_items", Op.EXEC_DUP_ITEMS, "i>", "pops n and copies the next n items", 0, _Q.COUNT),
    *_on("b" + _TYPED, _F("print_{}", Op.PRINT, "T>", "prints the top {}")),
    _I("print_exec", Op.EXEC_PRINT, ">", "prints the next item instead of running it", 1, _Q.DEFINED),
    _F("print_newline", Op.NEWLINE, ">", "prints a newline"),
)
_PRINT_INTEGER_TEXT = _F("", Op.PRINT, "i>", "is `print_integer` where there is a printed text")
_USERS_SIGNATURES = sorted(
    (f"{''.join(takes)}>{gives}" for count in range(4) for *takes, gives in product("ibf", repeat=count + 1)),
    key=lambda signature: "f" in signature,
)
_BY_NAME_ONLY = (
    _F("string_bowling_atoi", Op.BOWLING, "c>i", "the pins that the top char stands for, if it is a score"),
    *(
        each
        for slot in range(SLOTS)
        for each in _on(
            "ib" + _TYPED,
            _I(f"output_{{}}{slot + 1}", Op.OUTPUT, "T>T", f"makes the top {{}} output {slot + 1}", slot=slot),
        )
    ),
    _F("float_pdiv", Op.PDIV, "ff>f", "divides by the top float, and gives 1 if that is 0"),
    _F("float_exp", Op.EXP, "f>f", "raises e to the top float"),
    _F("float_ln", Op.LN, "f>f", "the natural logarithm of the top float's magnitude, or 0 for 0"),
    _F(
        "float_times10",
        Op.TIMES_TEN,
        "fi>f",
        "multiplies the top float by 10 to the top integer, beyond the usual limits",
    ),
    _PRINT_INTEGER_TEXT,
    *(_I("", Op.NONE, signature, "", question=_Q.HAS_RESULT) for signature in _USERS_SIGNATURES),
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

_by_name = {each.name: each for each in _PLAIN}
_CAPTURED, _INPUT = _I("", Op.CAPTURED, ">T", "goes on the {} stack"), _I("", Op.INPUT, ">T", "pushes that input")
_plain_rows = (
    *[_I("", Op.NONE, ">", "")] * 3,
    _I("", Op.LIST, ">", "opens the list: its first element runs next"),
    *_on("i", _CAPTURED),
    *_on("ib", _CAPTURED._replace(op=Op.CONSTANT)),
    *_on("i", _INPUT._replace(name="in", summary="pushes the input"), _INPUT),
    *(_by_name.pop(name) for names in FAMILIES.values() for name in names),
    *_on("b", _INPUT),
    *_by_name.values(),
)
PLAIN_ROWS = len(_plain_rows)
_rows = (
    *_plain_rows,
    *_on("f", _CAPTURED._replace(op=Op.DECIMAL)),
    *_on("c", _CAPTURED._replace(op=Op.CONSTANT)),
    *_on("fsIBFS", _CAPTURED._replace(op=Op.LITERAL)),
    *_on("sIBFS", _CAPTURED),
    *_on("fcs", _INPUT),
    *_on("IBFS", _INPUT._replace(op=Op.VECTOR_INPUT, question=_Q.ANY_ELEMENTS)),
    _I("[]", Op.EMPTY_VECTOR, ">", "goes on all four vector stacks"),
    *_OF_THE_SUITES,
    *_BY_NAME_ONLY,
)
TABLE = (*_rows[:FAR], _I("", Op.FAR, ">", ""), *_rows[FAR:])
ROWS = {each.name: row for row, each in enumerate(TABLE) if each.name}
PRINT_INTEGER_TEXT = TABLE.index(_PRINT_INTEGER_TEXT)
USER_ROWS = {each.signature: row for row, each in enumerate(TABLE) if each.question == _Q.HAS_RESULT}
FIRST_USER_ROW, FIRST_TYPED_USER_ROW = USER_ROWS[">i"], USER_ROWS[">f"]


def _rows_by_type(*ops: Op) -> dict[str, int]:
    return {each.gives[0].name.lower(): row for row, each in enumerate(TABLE) if each.op in ops}


INPUT_ROWS = _rows_by_type(Op.INPUT, Op.VECTOR_INPUT)
"""What an input's token runs as, by the input's type."""
LITERAL_ROWS = _rows_by_type(Op.CONSTANT, Op.LITERAL)
DECIMAL = _rows_by_type(Op.DECIMAL)["float"]
"""A float that is short enough to lie in its token."""
CAPTURED_ROWS = _rows_by_type(Op.CAPTURED)


def token(row: int, value: int = 0) -> int:
    return value << ROW_BITS | row if row < FAR else row << ROW_BITS | FAR


def user_token(signature: str, place: int) -> int:
    return place + 1 << USER_BITS | token(USER_ROWS[signature])


def user_place(code: Any) -> Any:
    """The place of a user's instruction, or -1 for any other token."""
    return (code >> USER_BITS) - 1 if code & ROW_MASK == FAR else -1


def row_of(code: Any) -> Any:
    return code >> ROW_BITS & FAR_MASK if code & ROW_MASK == FAR else code & ROW_MASK


def are_plain(codes: Any) -> bool:
    rows = map(row_of, codes.tolist())
    return all(row < PLAIN_ROWS or FIRST_USER_ROW <= row < FIRST_TYPED_USER_ROW for row in rows)


def instruction_set(types: Collection[str]) -> list[str]:
    """That of some stacks, and perhaps `print`. Like the families, it never changes."""
    names = {each.name for each in (*_PLAIN, *_OF_THE_SUITES) if each.types <= set(types)}
    return [name for name in ROWS if name in names]


# The table as kernels read it. An instruction's arguments are a, b and c, and lie some way below their stacks' tops.
OP, QUESTION, BLOCKS, SUBJECT, GIVES_TO, GIVES_BELOW, SLOT, STACK_A, BELOW_A = *range(8), 10


def _numbers(each: Instruction) -> list[int]:
    takes, target = each.takes, (each.gives or [Stack.INTEGER])[0]
    subject = (takes or [Stack.INTEGER])[0] if each.subject is None else each.subject
    below = [takes[place:].count(stack) for place, stack in enumerate(takes)]
    arguments = *[*takes, 0, 0, 0][:3], *[*below, 0, 0, 0][:3]
    return [each.op, each.question, each.blocks, subject, target, takes.count(target), each.slot, *arguments]


def _growth(each: Instruction) -> list[int]:
    gives = [] if each.signature.endswith("*") else each.gives
    return [gives.count(stack) - each.takes.count(stack) for stack in Stack]


NUMBERS = np.array([[*_numbers(each), 0, 0, 0] for each in TABLE], np.uint8)
GROWTH = np.array(list(map(_growth, TABLE)), np.int8)
"""How each row changes the depth of each stack, as far as its signature tells."""
