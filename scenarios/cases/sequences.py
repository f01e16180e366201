"""Columns of strings, vectors and printed lists.

Each cell is checked, but stays text, as most of a long file is not used. Equal vectors get one spelling, so that
repeats can be found without reading them.
"""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from ...engine.errors import InputError, excerpt
from ...engine.problems.values import ELEMENTS, LONGEST, too_long
from ..formats.columns import Column
from ..formats.rows import ABSENT, END, NUL
from ..formats.tables import Table
from .numbers import OTHER_TYPE, boolean_from, float_from, integer_from

BETWEEN_ITEMS = re.compile(r"(?:\\n|\\r|[\s,;|])+")
PLAIN_LIST = re.compile(r"\[?+(?:-?[0-9]{1,12}+(?:(?:\\n|, |[\n ,])-?[0-9]{1,12}+)*+)?+\]?+")
LEADING_ZERO = re.compile(r"0(?<![\d.+]0)\d")

_DIGITS = re.compile(r"-?[0-9]+")
_SPELLINGS = {
    "integer": r"(?:-?[1-9][0-9]{0,11}+|0)",
    "float": r"(?!-0\.0\b|-?0\.0000)-?(?:[1-9][0-9]{0,11}+|0)\.(?:[0-9]{1,20}+(?<!0)|0)",
    "boolean": "(?:true|false)",
    "string": rf'"(?:[ !#-\[\]-~]|\\["\\nt]){{0,{LONGEST}}}+"',
}
"""As JSON writes them."""
_QUOTED = re.compile(r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'""", re.DOTALL)
_SINGLY_QUOTED = {"\\'": "'", '"': '\\"'}


def strings_of(column: Column, kind: str) -> Sequence[str]:
    column, count = column.verbatim, "" if kind == "char" else f"{{0,{LONGEST}}}+"
    return column.respelled(rf"[\x01-\x7f]{count}", partial(_string, kind)).cells


def _string(kind: str, cell: str) -> str:
    if cell == ABSENT:
        advice = "pandas keeps NA and empty strings with keep_default_na=False"
        raise InputError(f"the value is null or NaN, but must be a string; {advice}")
    if NUL in cell:
        raise InputError("a string cannot hold the character NUL")
    if not cell.isascii():
        odd = next(character for character in cell if not character.isascii())
        raise InputError(f"{excerpt(cell)} has {odd!r}, but Push's strings are ASCII")
    if kind == "char" and len(cell) != 1:
        raise InputError(f"{excerpt(cell)} is not one character; {OTHER_TYPE}")
    if len(cell) > LONGEST:
        raise too_long(cell)
    return cell


def vectors_of(column: Column, kind: str) -> Sequence[str]:
    """`vector_from` reads one."""
    element = _SPELLINGS[ELEMENTS[kind]]
    pattern = rf"\[(?:{element}(?: {element}){{0,{LONGEST - 1}}}+)?+\]"
    if kind != "vector_string" and "," in column.text and column.table.separator == ",":
        column = replace(column, text=column.text.replace(", ", " ").replace(",", " "))
    return column.respelled(pattern, partial(_vector, column.table, ELEMENTS[kind])).cells


def _vector(table: Table, kind: str, cell: str) -> str:
    if not cell:
        raise InputError("the cell is empty; write [] for an empty vector")
    if cell.startswith(("[", "(")) != cell.endswith(("]", ")")):
        raise InputError(f"{excerpt(cell)} lacks a bracket")
    if any(bracket in _QUOTED.sub("", cell)[1:-1] for bracket in "[({"):
        raise InputError(f"{excerpt(cell)} is nested, but a vector holds only numbers, booleans or strings")
    elements: list[Any]
    if kind == "string":
        elements = [_string(kind, it) for it in _strings_in(cell)]
    elif kind == "boolean":
        elements = [boolean_from(it, stated=True) for it in items_of(cell)]
    else:
        if table.separator != "," and re.search(r"\d,\d", cell) and re.search(r"[\s;]", cell):
            raise InputError(f"{excerpt(cell)} could have decimal commas; write its numbers with points")
        elements = list(map(partial(integer_from if kind == "integer" else float_from, table), items_of(cell)))
    if len(elements) > LONGEST:
        raise too_long(elements)
    return json.dumps(elements, separators=(" ", ":"))


def _strings_in(cell: str) -> list[str]:
    """With escapes as in JSON, between either kind of quote."""
    if not re.fullmatch(r"[\[(][\s,]*[\])]", _QUOTED.sub("", cell)):
        raise InputError(f'{excerpt(cell)} is not a vector of strings, such as ["a" "b"]; {OTHER_TYPE}')
    inner = (re.sub(r'\\.|"', lambda it: _SINGLY_QUOTED.get(it[0], it[0]), it[1:-1]) for it in _QUOTED.findall(cell))
    try:
        return [json.loads(f'"{text}"', strict=False) for text in inner]
    except ValueError:
        raise InputError(f"{excerpt(cell)} has a backslash that starts no escape; write it twice") from None


def vector_from(kind: str, text: str) -> Any:
    return json.loads(f"[{','.join(_QUOTED.findall(text))}]" if kind == "vector_string" else text.replace(" ", ","))


def items_of(cell: str) -> list[str]:
    return [item for item in BETWEEN_ITEMS.split(cell.strip("[]()")) if item]


def lists_of(column: Column) -> Sequence[str]:
    """`list_from` reads one."""
    return column.respelled(
        PLAIN_LIST.pattern, lambda cell: [integer_from(column.table, it) for it in items_of(cell)]
    ).cells


def list_from(text: str) -> list[int]:
    return list(map(int, _DIGITS.findall(text)))


def refuse_missing_lists(column: Column, other_remedy: str = "") -> None:
    """Where lists have brackets, an empty one would have them too."""
    if ("[" in column.text or "(" in column.text) and END * 2 in END + column.text:
        raise column.fault(f"the output is missing; write [] for an empty list{other_remedy}", "")


def refuse_leading_zeros(column: Column, other_remedy: str) -> None:
    if LEADING_ZERO.search(column.text):
        cell = next(filter(LEADING_ZERO.search, column.cells))
        cause = "has an item with a leading zero, which may be part of a longer number; save numbers in plain digits"
        raise column.fault(f"{excerpt(cell)} {cause}{other_remedy}", cell)
