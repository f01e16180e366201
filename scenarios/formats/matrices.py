"""Error matrices in files: a row a program and a column a case, with or without names for either."""

import csv
import io
import math
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...engine.arrays import Array
from ...engine.errors import InputError, excerpt
from ...engine.evaluation import plain
from .files import within
from .tables import Table, as_text, looks_numeric, read_table

_NOT_FINITE = dict.fromkeys(["na", "nan", "-nan", "n/a", "#n/a", "#num!", "#div/0!", "#value!", "<na>"], math.nan) | {
    sign + word: math.inf for sign in ("", "+", "-") for word in ("inf", "infinity", "∞")
}
_TOTAL = re.compile(r"(total|sum|mean|average)s?([ _]errors?)?", re.IGNORECASE)
_NAME_HEADINGS = {"program", "programs", "name", "id", "individual", "index", "row", "unnamed: 0"}


@dataclass(frozen=True, eq=False)
class Matrix:
    errors: Array
    programs: list[str]
    cases: list[str]

    @classmethod
    def of(cls, errors: Array) -> "Matrix":
        rows, columns = errors.shape
        return cls(errors, [str(row) for row in range(rows)], [f"case {column}" for column in range(columns)])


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
            titled = bool(heading) and (not heading[0] or heading[0].casefold() in _NAME_HEADINGS)
            names = titled or not any(_is_value(row[0]) for row in rows)
            if not (names or header) and width > 1 and _counts_up([row[0] for row in rows], least=3):
                raise InputError("the first column could be an index or a case; say which with --names or --no-names")
        if width <= names:
            raise InputError("there is no column of errors")
        if total := next((name for name in (*heading[names:], rows[-1][0]) if _TOTAL.fullmatch(name)), None):
            raise InputError(f"{excerpt(total)} would count as a case or a program; take that column or row out")
        values = []
        for row, line in zip(rows, lines, strict=True):
            # pandas writes NaN as an empty cell, so a row may end in empty cells.
            if len(row) > width or table.written[line] < width:
                raise InputError(f"line {line} has {len(row)} cell(s), but other lines have {width}")
            values.append(_values(table, row[names:] + [""] * (width - len(row)), line))
    matrix = Matrix.of(np.array(values))
    programs = [row[0] for row in rows] if names else matrix.programs
    return Matrix(matrix.errors, programs, heading[names:] or matrix.cases)


def _is_value(cell: str) -> bool:
    return not cell or looks_numeric(cell) or cell.casefold() in _NOT_FINITE


def _has_header(table: Table) -> bool:
    (corner, *cells), *others = table.rows
    if corner.casefold() in _NAME_HEADINGS or (not corner and _counts_up(cells, least=1)):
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
    from_zero = cells == [str(number) for number in range(len(cells))]
    from_one = cells == [str(number + 1) for number in range(len(cells))] and (least == 1 or len(cells) > 3)
    return len(cells) >= least and (from_zero or from_one)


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
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["program", *map(as_text, matrix.cases)])
    for name, row in zip(matrix.programs, matrix.errors.tolist(), strict=True):
        writer.writerow([as_text(name), *map(plain, row)])
    return text.getvalue()
