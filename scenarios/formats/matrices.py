"""Error matrices in files: a row a program and a column a case, with or without names for either."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...engine.arrays import Array
from ...engine.errors import InputError, excerpt
from ...engine.evaluation import plain
from .files import within
from .headings import counts_from, heads_index, heads_programs, is_unnamed
from .tables import Table, as_text, csv_text, looks_numeric, read_table

_NOT_FINITE = dict.fromkeys(["na", "nan", "-nan", "n/a", "#n/a", "#num!", "#div/0!", "#value!", "<na>"], math.nan) | {
    sign + word: math.inf for sign in ("", "+", "-") for word in ("inf", "infinity", "∞")
}
_TOTAL = re.compile(r"(total|sum|mean|average)s?([ _]errors?)?", re.IGNORECASE)
_CASE = re.compile(r"(case|test|error|[ctevx])[ _.-]?\d+", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Matrix:
    errors: Array
    programs: list[str]
    cases: list[str]

    @classmethod
    def of(cls, errors: Array) -> "Matrix":
        rows, columns = errors.shape
        return cls(errors, [str(row) for row in range(rows)], [f"case {column}" for column in range(columns)])


def starts_matrix(row: Sequence[str]) -> bool:
    """Whether a table's first row is a program's errors, or a header such as matrices have."""
    wide_with_index = not row[0] and len(row) > 5
    return bool(wide_with_index or heads_programs(row[0]) or looks_numeric(row[-1]) or _CASE.fullmatch(row[-1]))


def read_matrix(path: Path, header: bool | None = None, names: bool | None = None) -> Matrix:
    """`header` and `names` say whether the first row and the first column are names. By default the file shows it."""
    table = read_table(path)
    with within(path):
        header = _has_header(table) if header is None else header
        rows, lines = table.rows[header:], table.lines[header:]
        if not rows:
            raise InputError("there is a header, but no program")
        heading, width = table.rows[0] if header else [], max(map(len, rows))
        if header and len(heading) == width - 1 and all(len(row) == width for row in rows) and names is not False:
            heading = ["", *heading]  # R leaves the corner out
        width = len(heading) or width
        if names is None:
            titled = bool(heading) and (not heading[0] or _heads_names(heading[0]))
            names = titled or not any(_is_value(row[0]) for row in rows)
            if not (names or header) and width > 1 and _counts_up([row[0] for row in rows], least=3):
                raise InputError("the first column could be an index or a case; say which with --names or --no-names")
        if width <= names:
            raise InputError("there is no column of errors")
        if total := next((name for name in (*heading[names:], rows[-1][0]) if _TOTAL.fullmatch(name)), None):
            raise InputError(f"{excerpt(total)} would count as a case or a program; take that column or row out")
        if index := next(filter(is_unnamed, heading[1:]), None):
            raise InputError(f"{excerpt(index)} looks like a second index, but would count as a case; take it out")
        if not names:
            _refuse_empty_rows(table, width)
        values = []
        for row, line, written in zip(rows, lines, table.written[header:], strict=True):
            # pandas writes NaN as an empty cell, so a row may end in empty cells.
            if len(row) > width or written < width:
                raise InputError(f"line {line} has {len(row)} cell(s), but other lines have {width}")
            values.append(_values(table, [*row[names:], *[""] * (width - len(row))], line))
    matrix = Matrix.of(np.array(values))
    programs = [row[0] for row in rows] if names else matrix.programs
    return Matrix(matrix.errors, programs, list(heading[names:]) or matrix.cases)


def _refuse_empty_rows(table: Table, width: int) -> None:
    """pandas writes a program of all NaN as a spreadsheet writes a gap, and only a name tells them apart."""
    for line, written in table.gaps.items():
        if table.lines[0] < line < table.lines[-1] and written >= width:
            raise InputError(
                f"line {line} has only empty cells, and could be a gap or a program; take it out, or fill it with NA"
            )


def _heads_names(cell: str) -> bool:
    return heads_index(cell) or heads_programs(cell)


def _is_value(cell: str) -> bool:
    return not cell or looks_numeric(cell) or cell.casefold() in _NOT_FINITE


def _has_header(table: Table) -> bool:
    (corner, *cells), *others = table.rows
    if _heads_names(corner) or (not corner and _counts_up(cells, least=1)):
        return True
    if not any(map(_is_value, cells or [corner])):
        return True
    named = not _is_value(corner) and not any(_is_value(row[0]) for row in others)
    figures = cells if named else [corner, *cells]
    if _counts_up(figures) or not all(map(_is_value, figures)):
        raise InputError(
            f"line {table.lines[0]} ({', '.join(figures[:3])[:40]}, …) could be a header or a program's errors; "
            "say which with --header or --no-header, or name the columns"
        )
    return False


def _counts_up(cells: list[str], least: int = 2) -> bool:
    return len(cells) >= least and (counts_from(0, cells) or (counts_from(1, cells) and (least == 1 or len(cells) > 3)))


def _values(table: Table, cells: list[str], line: int) -> list[float]:
    values: list[float] = []
    with within(f"line {line}"):
        for cell in cells:
            value = int(cell) if len(cell) < 19 and cell.isdecimal() else table.number(cell)
            if value is None and (value := _NOT_FINITE.get(cell.casefold() or "nan")) is None:
                raise InputError(f"{excerpt(cell)} is not a number")
            values.append(value if abs(value) < 2**63 else float(str(value)))
    return values


def matrix_text(matrix: Matrix) -> str:
    programs = zip(matrix.programs, matrix.errors.tolist(), strict=True)
    rows = ([as_text(name), *map(plain, errors)] for name, errors in programs)
    return csv_text([["program", *map(as_text, matrix.cases)]]) + csv_text(rows)
