"""Push programs to and from text. Neither direction recurses, so nesting has no limit."""

import re
from collections.abc import Iterable

import numpy as np

from ..errors import InputError, TextError, excerpt, unknown
from ..kernels.arrays import Ints
from ..problems.problem import LARGEST_INTEGER
from .instructions import BOOLEAN, CLOSE, INPUT, INTEGER, OPEN, ROW_BITS, ROW_MASK, ROWS, TABLE, token

MAX_TOKENS = 50_000

_WORD = re.compile(r"[()]|[^\s()]+")
_INTEGER = re.compile(r"(-?)0*([0-9]+)")
_INPUT = re.compile(r"in([0-9]{1,6})")
_FIXED = {"(": OPEN, ")": CLOSE, "false": token(BOOLEAN), "true": token(BOOLEAN, 1)} | ROWS


def parse_word(word: str, inputs: int) -> int:
    if word == "in" and not inputs:
        raise InputError("'in' needs an input, and there is none")
    if word in _FIXED:
        return _FIXED[word]
    if number := _INTEGER.fullmatch(word):
        if len(number[2]) > 13 or int(number[2]) > LARGEST_INTEGER:
            raise InputError(f"the integer {excerpt(word)} is beyond ±10^12")
        return token(INTEGER, int(number[1] + number[2]))
    if match := _INPUT.fullmatch(word):
        if not 1 <= int(match[1]) <= inputs:
            raise InputError(f"there is no {word!r}: the problem has {inputs} input(s)")
        return token(INPUT, int(match[1]) - 1)
    raise InputError(unknown("instruction", word, [*ROWS, "true", "false", *(f"in{k + 1}" for k in range(inputs))]))


def parse(text: str, inputs: int) -> Ints:
    tokens: list[int] = []
    open_lines: list[int] = []
    for line, content in enumerate(text.split("\n"), 1):
        for match in _WORD.finditer(content):
            word = match[0]
            if word == ")" and not open_lines:
                raise TextError(line, f"the ')' in column {match.start() + 1} closes nothing")
            if tokens and not open_lines:
                raise TextError(
                    line, f"{excerpt(word)} follows the end of the program; add brackets round both, or a blank line"
                )
            if len(tokens) == MAX_TOKENS:
                raise TextError(line, f"the program has more than the limit of {MAX_TOKENS:,} tokens")
            try:
                tokens.append(parse_word(word, inputs))
            except InputError as error:
                raise TextError(line, str(error)) from None
            if word == "(":
                open_lines.append(line)
            elif word == ")":
                open_lines.pop()
    if open_lines:
        raise TextError(open_lines[-1], "a '(' is never closed")
    if not tokens:
        raise TextError(1, "there is no program")
    return np.array(tokens, np.int64)


def word(code: int) -> str:
    row, value = code & ROW_MASK, code >> ROW_BITS
    if row == INTEGER:
        return str(value)
    if row == BOOLEAN:
        return "true" if value else "false"
    return f"in{value + 1}" if row == INPUT else TABLE[row].name or "()"[row]


def join(words: Iterable[str]) -> str:
    """Canonical spacing: one space between elements, and none just inside a parenthesis."""
    return " ".join(words).replace("( ", "(").replace(" )", ")")


def text(program: Ints) -> str:
    return join(map(word, program.tolist()))
