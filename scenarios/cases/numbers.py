"""One cell as an integer, a float or a boolean."""

import re
import sys

from ...engine.errors import InputError, excerpt
from ...engine.problems.values import LARGEST_INTEGER
from ..formats.tables import Table
from .labels import is_missing, typing_key

OTHER_TYPE = "problem.types gives the column another type"

BOOLEANS = dict.fromkeys(["true", "wahr", "vrai", "verdadero", "vero", "waar"], True) | dict.fromkeys(
    ["false", "falsch", "faux", "falso", "onwaar"], False
)
_ROUNDED = re.compile(r"-?\d[.,]\d{2,5}E\+1[12]")
"""How a spreadsheet saves a long number that it has cut to fit its cell."""


def is_boolean(cell: str) -> bool:
    return typing_key(cell) in BOOLEANS


def boolean_from(cell: str, stated: bool) -> bool:
    """0 and 1 count only where the settings have `stated` the type."""
    if (value := (BOOLEANS | {"1": True, "0": False} if stated else BOOLEANS).get(typing_key(cell))) is None:
        raise InputError(f"{excerpt(cell)} is neither true nor false" if cell else "the cell is empty")
    return value


def integer_from(table: Table, cell: str, whole: bool = False) -> int:
    value = _number(table, cell, "an integer", whole)
    if value % 1:
        raise InputError(f"{excerpt(cell)} is not an integer; {OTHER_TYPE}")
    if isinstance(value, float) and _ROUNDED.fullmatch(cell):
        raise InputError(f"{excerpt(cell)} may have lost digits in a spreadsheet; save the number in full")
    return int(value)


def float_from(table: Table, cell: str) -> float:
    return _number(table, cell, "a number", False) + 0.0


def real_from(table: Table, cell: str) -> float:
    """A float of any size, as a regression or a classification has them."""
    if not cell:
        raise InputError(f"the cell is empty{' or NaN' * bool(table.stated)}; fill it in, or take the row out")
    value = _any_number(table, cell, "a number", False)
    if abs(value) > sys.float_info.max:
        raise InputError(f"{excerpt(cell)} is too large for a float")
    return value + 0.0


def _number(table: Table, cell: str, wanted: str, whole: bool) -> int | float:
    if abs(value := _any_number(table, cell, wanted, whole)) > LARGEST_INTEGER:
        raise InputError(
            f"{excerpt(cell)} is beyond the limit of ±10^12; {OTHER_TYPE}, and a regression or a classification "
            "(problem.task) has no limit"
        )
    return value


def _any_number(table: Table, cell: str, wanted: str, whole: bool) -> int | float:
    value = int(cell) if len(cell) < 20 and cell.removeprefix("-").isdecimal() else table.number(cell, whole)
    if value is None:
        if not cell:
            raise InputError(f"the cell is empty{' or NaN' * bool(table.stated)}, but must hold {wanted}; {OTHER_TYPE}")
        if is_missing(cell):
            raise InputError(f"{excerpt(cell)} stands for a missing value; fill it in, or take the row out")
        raise InputError(
            f"{excerpt(cell)} is not {wanted}; {OTHER_TYPE}, and problem.input_columns and problem.output_columns "
            "choose other columns"
        )
    return value
