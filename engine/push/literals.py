"""Push's literals: their text, and the pool of those that do not fit in a token."""

import re
import threading
from collections.abc import Callable, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

from ..errors import InputError, excerpt
from ..problems.decimals import decimal_of, decimal_value, is_decimal
from ..problems.values import ELEMENTS, LARGEST_INTEGER, LONGEST, TYPES, Packer, checked, too_long
from .instructions import DECIMAL, LITERAL_ROWS, ROW_BITS, ROW_MASK, ROWS, TABLE, row_of, token, user_place, user_token
from .operations import Instruction
from .scalars import tame

if TYPE_CHECKING:  # a change there need not recompile the kernels
    from ..user_instructions import UserInstruction

_ESCAPES = dict(zip('"\\\n\t\r\f\b', '"\\ntrfb', strict=True))
_CHAR_NAMES = dict(zip(" \n\t\r\f\b", ("space", "newline", "tab", "return", "formfeed", "backspace"), strict=True))
_IN_THE_TOKEN: dict[str, Callable[[int], Any]] = {"integer": int, "boolean": bool, "char": chr}
_TYPES = {row: kind for kind, row in LITERAL_ROWS.items()}

MAX_ELEMENTS = 1_000_000
"""In all of one language's distinct strings and vectors."""
STRING = r'"(?:[^"\\]++|\\.)*+"'
_INTEGER = re.compile(r"(-?)(?:0(?=[0-9]))*+([0-9]++)")
_FLOAT = re.compile(r"-?[0-9]+\.[0-9]+([Ee][-+]?[0-9]+)?")
_ELEMENT = re.compile(rf"{STRING}|\S+", re.DOTALL)


def spelled(value: Any, kind: str) -> str:
    """A literal's text, which reads back exactly."""
    if kind == "string":
        return '"' + "".join("\\" + _ESCAPES[it] if it in _ESCAPES else it for it in value) + '"'
    if kind in ELEMENTS:
        return "[" + " ".join(spelled(element, ELEMENTS[kind]) for element in value) + "]"
    if kind == "float":
        digits, _, power = repr(value).partition("e")
        return digits + ".0" * ("." not in digits) + (f"E{int(power)}" if power else "")
    return "\\" + _CHAR_NAMES.get(value, value) if kind == "char" else str(value).lower()


def read_literal(word: str) -> tuple[Any, str] | None:
    """The value and type that a word spells, or None if it is no literal."""
    value: Any
    if word in ("true", "false"):
        value, kind = word == "true", "boolean"
    elif number := _INTEGER.fullmatch(word):
        if len(number[2]) > 13 or int(number[2]) > LARGEST_INTEGER:
            raise InputError(f"the integer {excerpt(word)} is beyond ±10^12")
        value, kind = int(number[1] + number[2]), "integer"
    elif _FLOAT.fullmatch(word):
        value, kind = float(word), "float"
    elif word.startswith("\\"):
        value, kind = next((it for it, name in _CHAR_NAMES.items() if name == word[1:]), word[1:]), "char"
    elif word.startswith('"'):
        if not re.fullmatch(STRING, word, re.DOTALL):
            raise InputError(f"the string {excerpt(word)} is never closed")
        value, kind = re.sub(r"\\(.)", _unescaped, word[1:-1], flags=re.DOTALL), "string"
    elif word.startswith("["):
        value, kind = _read_vector(word)
    else:
        return None
    return checked(value, kind), kind


def _unescaped(escape: re.Match[str]) -> str:
    for character, letter in _ESCAPES.items():
        if letter == escape[1]:
            return character
    raise InputError(f"a string has no escape {escape[0]}; a backslash is written twice")


def _read_vector(word: str) -> tuple[list[Any], str]:
    if not word.endswith("]"):
        raise InputError(f"the vector {excerpt(word)} is never closed")
    if len(words := _ELEMENT.findall(word[1:-1])) > LONGEST:
        raise too_long(words)
    elements = [(not it.startswith("[") and read_literal(it)) or (None, "") for it in words]
    kinds = {f"vector_{kind}" for _, kind in elements} or {"vector_integer"}
    if len(kinds) > 1 or not kinds <= set(TYPES):
        raise InputError(f"{excerpt(word)} should hold only integers, only floats, only booleans or only strings")
    return [value for value, _ in elements], kinds.pop()


@cache
def _instruction_names() -> tuple[list[float], list[float]]:
    """Each row's name as a handle, and the items of those. They start every pool."""
    packer = Packer()
    return [packer.pack(each.name, "string") for each in TABLE], packer.items


class Literals:
    """The strings, vectors and long floats of one language, and its users' instructions. A token holds a place here.

    A scenario's own constants come first, always in the same order, so that its stored genomes keep their sense.
    """

    def __init__(self, users: Sequence[UserInstruction] = ()) -> None:
        self.users = tuple(users)
        self.user_tokens = {each.name: user_token(each.signature, place) for place, each in enumerate(users)}
        self._names: list[float] = []
        self._tokens: dict[tuple[str, str], int] = {}
        self._values: list[Any] = []
        self._elements = 0
        self._packed: list[float] = []
        self._packer = Packer()
        self._lock = threading.Lock()

    def __len__(self) -> int:
        return len(self._values)

    def token(self, value: Any, kind: str) -> int:
        if kind in _IN_THE_TOKEN:
            return token(LITERAL_ROWS[kind], ord(value) if kind == "char" else int(value))
        if kind == "float" and (decimal := decimal_of(value)) is not None:
            return token(DECIMAL, decimal)
        if value == []:
            return token(ROWS["[]"])
        with self._lock:
            if (key := (kind, repr(value))) not in self._tokens:
                self._count_elements(value, kind)
                self._tokens[key] = token(LITERAL_ROWS[kind], len(self._values))
                self._values.append(value)
            return self._tokens[key]

    def _count_elements(self, value: Any, kind: str) -> None:
        count = len(value) + (sum(map(len, value)) if kind == "vector_string" else 0) if kind in ELEMENTS else 0
        if self._elements + count > MAX_ELEMENTS:
            raise InputError(
                f"the programs' strings and vectors are over the limit of {MAX_ELEMENTS:,} elements in all"
            )
        self._elements += count

    def value(self, code: int) -> tuple[Any, str] | None:
        """A token's value and type, if it is a literal's."""
        if code & ROW_MASK == DECIMAL:
            return float(decimal_value(code >> ROW_BITS)), "float"
        if (kind := _TYPES.get(code & ROW_MASK)) is None:
            return None
        return _IN_THE_TOKEN.get(kind, self._values.__getitem__)(code >> ROW_BITS), kind

    def __contains__(self, code: int) -> bool:
        kind, place = _TYPES.get(code & ROW_MASK), code >> ROW_BITS
        if code & ROW_MASK == DECIMAL:
            return is_decimal(place) and abs(decimal_value(place)) <= LARGEST_INTEGER
        if kind in _IN_THE_TOKEN:
            return abs(place) <= LARGEST_INTEGER if kind == "integer" else 0 <= place <= (127 if kind == "char" else 1)
        return 0 <= place < len(self) and self._tokens.get((kind or "", repr(self._values[place]))) == code

    def instruction(self, code: int) -> Instruction:
        row, place = TABLE[int(row_of(code))], user_place(code)
        return row if place < 0 else row._replace(name=self.users[place].name, summary=self.users[place].summary)

    def loops(self) -> list[int]:
        return [each.address(tame) for each in self.users]

    def packed(self) -> tuple[list[float], list[float], list[float]]:
        """Each instruction's name and each literal as kernels hold them, and the items that start the heap."""
        with self._lock:
            if not self._names:
                self._names, self._packer.items = map(list, _instruction_names())
                self._names += [self._packer.pack(each.name, "string") for each in self.users]
            for kind, _ in list(self._tokens)[len(self._packed) :]:
                self._packed.append(self._packer.pack(self._values[len(self._packed)], kind))
            return self._names, list(self._packed), list(self._packer.items)
