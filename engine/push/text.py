"""Push programs to and from text. Neither direction recurses, so nesting has no limit."""

import re
from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from ..errors import InputError, TextError, excerpt
from ..kernels.arrays import Ints
from ..language import check_length
from ..user_instructions import not_chosen
from .instructions import CLOSE, INPUT, OPEN, ROW_BITS, ROW_MASK, ROWS, token
from .literals import STRING, Literals, read_literal, spelled
from .suggestions import unknown_instruction

MAX_TOKENS = 50_000

_COMMENT = r"[;#][^\n]*"
# A string or a vector that is never closed runs to the end, so that it is refused as one.
_WORD = re.compile(
    rf'[()]|(?P<comment>{_COMMENT})|\\.[A-Za-z]*|{STRING}|".*|\[(?:{STRING}|{_COMMENT}|[^\]"])*+\]?|[^\s()";#\[]+',
    re.DOTALL,
)
_STRING_OR_COMMENT = re.compile(f"({STRING})|{_COMMENT}", re.DOTALL)
_INPUT = re.compile(r"in([0-9]{1,6})")
_FIXED = {"(": OPEN, ")": CLOSE} | {name: token(row) for name, row in ROWS.items()}


def parse_word(word: str, inputs: int, literals: Literals | None = None) -> int:
    if word == "in" and not inputs:
        raise InputError("'in' needs an input, and there is none")
    if word in _FIXED:
        return _FIXED[word]
    literals = Literals() if literals is None else literals
    if word in literals.user_tokens:
        return literals.user_tokens[word]
    if literal := read_literal(word):
        return literals.token(*literal)
    if match := _INPUT.fullmatch(word):
        if not 1 <= int(match[1]) <= inputs:
            raise InputError(f"there is no {word!r}: the problem has {inputs} input(s)")
        return token(INPUT, int(match[1]) - 1)
    known = [*ROWS, *literals.user_tokens, "true", "false", *(f"in{k + 1}" for k in range(inputs))]
    raise InputError(not_chosen(word) or unknown_instruction(word, known))


def words_in(text: str) -> set[str]:
    return {match[0] for match in _WORD.finditer(text)}


def parse(text: str, inputs: int, literals: Literals | None = None) -> Ints:
    """Floats, strings and vectors are put in `literals`."""
    check_length(text)
    literals = Literals() if literals is None else literals
    tokens: list[int] = []
    opened: list[int] = []

    def refused(place: int, cause: str) -> TextError:
        return TextError(text.count("\n", 0, place) + 1, cause)

    for match in _WORD.finditer(text):
        word, place = match[0], match.start()
        if match["comment"]:
            continue
        if word.startswith("["):
            word = _STRING_OR_COMMENT.sub(r"\1", word)
        if word == ")" and not opened:
            raise refused(place, f"the ')' in column {place - text.rfind(chr(10), 0, place)} closes nothing")
        if tokens and not opened:
            cause = "follows the end of the program; add brackets round both, or a blank line"
            raise refused(place, f"{excerpt(word)} {cause}")
        if len(tokens) == MAX_TOKENS:
            raise refused(place, f"the program has more than the limit of {MAX_TOKENS:,} tokens")
        try:
            tokens.append(parse_word(word, inputs, literals))
        except InputError as error:
            raise refused(place, str(error)) from None
        if word == "(":
            opened.append(place)
        elif word == ")":
            opened.pop()
    if opened:
        raise refused(opened[-1], "a '(' is never closed")
    if not tokens:
        raise TextError(1, "there is no program")
    return np.array(tokens, np.int64)


def word(code: int, literals: Literals) -> str:
    if code & ROW_MASK == INPUT:
        return f"in{(code >> ROW_BITS) + 1}"
    literal = literals.value(code)
    return spelled(*literal) if literal else literals.instruction(code).name or "()"[code]


def join(words: Iterable[str]) -> str:
    """Canonical spacing: one space between elements, and none just inside a parenthesis."""
    return "".join(word if before == "(" or word == ")" else f" {word}" for before, word in pairwise(("(", *words)))


def text(program: Ints, literals: Literals | None = None) -> str:
    literals = Literals() if literals is None else literals
    return join(word(code, literals) for code in program.tolist())
