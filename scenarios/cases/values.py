"""Settles what kind of value a column of cases holds, and reads it."""

import re
from collections.abc import Sequence
from functools import partial
from itertools import chain, filterfalse
from typing import cast

import numpy as np

from ...engine.errors import InputError, excerpt
from ...engine.kernels.arrays import Ints
from ...engine.problems.problem import LARGEST_INTEGER, OutputKind
from ...engine.problems.values import ValueType
from ..formats.columns import PLAIN_INTEGER, Column
from ..formats.rows import END
from ..formats.tables import Table, looks_numeric
from .labels import is_missing, label_of, typing_key

_BOOLEANS = dict.fromkeys(["true", "wahr", "vrai", "verdadero", "vero", "waar"], True) | dict.fromkeys(
    ["false", "falsch", "faux", "falso", "onwaar"], False
)
_BETWEEN_ITEMS = re.compile(r"(?:\\n|\\r|[\s,;|])+")
_PLAIN = re.compile(PLAIN_INTEGER)
_PLAIN_LIST = re.compile(r"\[?+(?:-?[0-9]{1,12}+(?:(?:\\n|, |[\n ,])-?[0-9]{1,12}+)*+)?+\]?+")
_SURELY_LIST = re.compile(r"\[|\n|\\n")
_WHOLE = re.compile(r"-?\d+,00?")
_OTHER_COLUMNS = "problem.input_columns and problem.output_columns choose other columns"
_DIGITS = re.compile(r"-?[0-9]+")
_ONE_NUMBER = re.compile(r"[-+−]?(?:[1-9]\d{0,2}(?:[,.\s]\d{3})+|\d+)(?:[.,]\d+(?:e[-+]?\d+)?)?|\(\d+\)", re.IGNORECASE)
_LEADING_ZERO = re.compile(r"0(?<![\d.+]0)\d")
_ROUNDED = re.compile(r"-?\d[.,]\d{2,5}E\+1[12]")
"""How a spreadsheet saves a long number that it has cut to fit its cell."""


def is_boolean(cell: str) -> bool:
    return typing_key(cell) in _BOOLEANS


def input_type(column: Column) -> ValueType:
    return "boolean" if is_boolean(column.start[0]) else "integer"


def output_kind(columns: Sequence[Column]) -> OutputKind:
    if all(column.plain_integers is not None for column in columns):
        return "integer"
    if any(_SURELY_LIST.search("|".join(it.start)) for it in columns) and all(
        it.all_match(_PLAIN_LIST.pattern) for it in columns
    ):
        return "list"
    cells = dict.fromkeys(chain.from_iterable(column.cells for column in columns))

    def fault(cell: str, cause: str) -> InputError:
        return next(column for column in columns if cell in column.cells).fault(cause, cell)

    filled = [cell for cell in cells if cell]
    words = [cell for cell in filterfalse(_PLAIN_LIST.fullmatch, filled) if not all(map(looks_numeric, _items(cell)))]
    if words and len(words) < len(filled):
        cause = 'stands among numbers; for labels, set problem.output = "label"'
        raise fault(words[0], f"{excerpt(words[0])} {'is a missing answer' if is_missing(words[0]) else cause}")
    if words and all(is_boolean(word) or is_missing(word) for word in words) and any(map(is_boolean, words)):
        return "boolean"
    if words and len({*map(typing_key, words)}) > max(sum(len(column.lines) for column in columns) / 2, 5):
        raise fault(words[0], "this is free text, not a few labels, and strings are not supported")
    if words:
        return "label"
    lists = [cell for cell in filterfalse(_PLAIN.fullmatch, filled) if cell[0] in "[(" or _BETWEEN_ITEMS.search(cell)]
    if all(it.table.separator != "," for it in columns) and all(map(_WHOLE.fullmatch, lists)):
        lists = []
    stray = 3 * len(lists) <= len(filled) and not any(map(_SURELY_LIST.search, lists))
    if lists and (stray or all(map(_ONE_NUMBER.fullmatch, lists))):
        cause = 'could be a number or a list; say which with problem.output = "integer" or "list"'
        raise fault(lists[0], f"{excerpt(lists[0])} {cause}. Real numbers are not supported")
    if not lists and "" in cells:
        raise fault("", 'the output is missing; if the outputs are lists, set problem.output = "list"')
    return "list" if lists else "integer"


def numbers_of(column: Column, kind: str, labels: Sequence[str] = (), stated: bool = False) -> Ints:
    """Integers, booleans as 0 and 1, or labels by their place. `stated` says that the settings gave the kind."""
    if kind == "integer":
        return cast(Ints, column.respelled(PLAIN_INTEGER, partial(_integer, column.table, whole=stated)).plain_integers)
    return np.array(
        column.read(partial(_boolean, stated) if kind == "boolean" else partial(label_of, labels)), np.int64
    )


def refuse_missing_lists(column: Column, other_remedy: str = "") -> None:
    """Where lists have brackets, an empty one would have them too."""
    if ("[" in column.text or "(" in column.text) and END * 2 in END + column.text:
        raise column.fault(f"the output is missing; write [] for an empty list{other_remedy}", "")


def refuse_doubtful_lists(column: Column) -> None:
    """For where the settings do not say that the outputs are lists."""
    refuse_missing_lists(column, remedy := ', or set problem.output = "list"')
    if _LEADING_ZERO.search(column.text):
        cell = next(filter(_LEADING_ZERO.search, column.cells))
        cause = "has an item with a leading zero, which may be part of a longer number; save numbers in plain digits"
        raise column.fault(f"{excerpt(cell)} {cause}{remedy}", cell)


def lists_of(column: Column) -> Sequence[str]:
    """Each cell, checked but still text, as most of a long file is not used. `list_from` reads one."""
    return column.respelled(_PLAIN_LIST.pattern, lambda cell: [_integer(column.table, it) for it in _items(cell)]).cells


def list_from(text: str) -> list[int]:
    return list(map(int, _DIGITS.findall(text)))


def _items(cell: str) -> list[str]:
    return [item for item in _BETWEEN_ITEMS.split(cell.strip("[]()")) if item]


def _boolean(stated: bool, cell: str) -> bool:
    if (value := (_BOOLEANS | {"1": True, "0": False} if stated else _BOOLEANS).get(typing_key(cell))) is None:
        raise InputError(f"{excerpt(cell)} is neither true nor false" if cell else "the cell is empty")
    return value


def _integer(table: Table, cell: str, whole: bool = False) -> int:
    value = int(cell) if len(cell) < 20 and cell.removeprefix("-").isdecimal() else table.number(cell, whole)
    if value is None:
        if not cell:
            raise InputError("the cell is empty, but must hold an integer; empty strings are not supported")
        if is_missing(cell):
            raise InputError(f"{excerpt(cell)} stands for a missing value; fill it in, or take the row out")
        needs = "lists as inputs" if cell.startswith("[") else "strings"
        raise InputError(f"{excerpt(cell)} is not an integer, and {needs} are not supported; {_OTHER_COLUMNS}")
    if abs(value) > LARGEST_INTEGER:
        raise InputError(f"{excerpt(cell)} is beyond the limit of ±10^12")
    if value % 1:
        raise InputError(f"{excerpt(cell)} is not an integer, and real numbers are not supported")
    if isinstance(value, float) and _ROUNDED.fullmatch(cell):
        raise InputError(f"{excerpt(cell)} may have lost digits in a spreadsheet; save the number in full")
    return int(value)
