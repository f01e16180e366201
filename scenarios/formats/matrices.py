"""Error matrices in files: a row a program and a column a case, with or without names for either."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from ...engine.errors import InputError, excerpt
from ...engine.evaluation import as_number
from ...engine.kernels.arrays import Array
from .columns import Column, columns_of, numbered_families, picked
from .files import within
from .headings import counts_from, heads_index, heads_programs, is_unnamed, tidy_heading
from .tables import Table, as_text, csv_text, looks_numeric, read_table

_NOT_FINITE = dict.fromkeys(["na", "nan", "-nan", "n/a", "#n/a", "#num!", "#div/0!", "#value!", "<na>"], math.nan) | {
    sign + word: math.inf for sign in ("", "+", "-") for word in ("inf", "infinity", "∞")
}
_TOTAL = re.compile(r"(total|sum|mean|average)s?( errors?)?")
_CASE_WORD = r"(?:tc|tests?|cases?|testcase|errors?|err)"
_CASE_STEM = re.compile(rf"(?:.* )?{_CASE_WORD}(?: .*)?")
_CASE = re.compile(rf"(?:(?:.* )?{_CASE_WORD}|[ctevx]) ?\d+")
_BOOKKEEPING = re.compile(
    r"(?:.* )?(?:generation|gen|location|size|length|depth|fitness|total|sum|mean|average|parents?|rank|age|seed|run)"
    r"(?: .*)?"
)
_NAME_THEM = "name the cases' columns with --column"


@dataclass(frozen=True, eq=False)
class Matrix:
    errors: Array
    programs: list[str]
    cases: list[str]
    ignored: Sequence[str] = ()
    """The columns of its file that are neither cases nor the programs' names."""

    @property
    def notes(self) -> list[str]:
        return [f"Not counted as cases: {', '.join(self.ignored)}."] if self.ignored else []

    @classmethod
    def of(cls, errors: Array) -> "Matrix":
        rows, columns = errors.shape
        return cls(errors, [str(row) for row in range(rows)], [f"case {column}" for column in range(columns)])


def starts_matrix(row: Sequence[str]) -> bool:
    """Whether a table's first row is a program's errors, or a header such as matrices have."""
    keys = [tidy_heading(cell) for cell in row]
    numbered = sum(bool(_CASE.fullmatch(key) and _CASE_STEM.fullmatch(key.rstrip("0123456789 "))) for key in keys)
    wide_with_index = not row[0] and len(row) > 5
    return bool(
        wide_with_index or numbered > 1 or heads_programs(row[0]) or looks_numeric(row[-1]) or _CASE.fullmatch(keys[-1])
    )


def read_matrix(path: Path, header: bool | None = None, names: bool | None = None, cases: Sequence[str] = ()) -> Matrix:
    """`header` and `names` say whether the first row and column are names, and `cases` which columns are cases.

    By default the file must show it.
    """
    table = read_table(path)
    with within(path):
        header = _has_header(table) if header is None else header
        if len(table.rows) == header:
            raise InputError("there is a header, but no program")
        width = len(table.rows[0]) if header else max(map(len, table.rows))
        # pandas writes NaN as an empty cell, so a row may end in empty cells.
        for row, line, written in zip(table.rows, table.lines, table.written, strict=True):
            if written < width:
                raise InputError(f"line {line} has {len(row)} cell(s), but other lines have {width}")
    first, *others = columns = columns_of(str(path), table, header)
    chosen = picked(columns, cases, "--column")
    named = first not in chosen and (_holds_names(first, header, bool(others), bool(cases)) if names is None else names)
    if named and not others:
        raise InputError(f"{path}: there is no column of errors")
    chosen = chosen or _case_columns(others if named else columns)
    errors = np.array([column.read(partial(_error, table)) for column in chosen]).T.copy()
    matrix = Matrix.of(errors)
    if not cases:
        _refuse_totals(errors, chosen, first if named else None)
    if not named:
        _refuse_empty_rows(path, table, width)
    taken = {*chosen, first} if named else set(chosen)
    ignored = [column.name for column in columns if column not in taken]
    headings = [column.name for column in chosen] if header else matrix.cases
    return Matrix(errors, list(first.cells) if named else matrix.programs, headings, ignored)


def _has_header(table: Table) -> bool:
    (corner, *cells), *others = table.start
    if heads_index(corner) or heads_programs(corner) or (not corner and _counts_up(cells, least=1)):
        return True
    if not any(map(_is_value, filter(None, cells or [corner]))) and any(cells or [corner]):
        return True
    named = not _is_value(corner) and not any(_is_value(row[0]) for row in others)
    figures = cells if named else [corner, *cells]
    if _counts_up(figures) or not all(map(_is_value, figures)):
        raise InputError(
            f"line {table.lines[0]} ({', '.join(figures[:3])[:40]}, …) could be a header or a program's errors; "
            "say which with --header or --no-header, or name the columns"
        )
    return False


def _holds_names(first: Column, header: bool, has_others: bool, cases_are_named: bool) -> bool:
    if _is_text(first):
        return True
    titled = first.is_named_as_index or heads_programs(first.heading)
    if (titled and first.is_distinct) or cases_are_named:
        return titled
    if titled or (has_others and not header and _counts_up(first.cells, least=3)):
        raise first.fault("could be an index or a case; say which with --names or --no-names")
    return False


def _case_columns(columns: list[Column]) -> list[Column]:
    """All of them, unless some are numbered as cases are. Then the rest describe the programs."""
    families = {stem: family for stem, family in numbered_families(columns).items() if len(family) > 1}
    likely = [family for stem, family in families.items() if _CASE_STEM.fullmatch(stem)]
    if len(likely) > 1:
        raise likely[1][0].fault(f"and {likely[0][0]} each start a set of cases; {_NAME_THEM}")
    by_size: list[list[Column]] = sorted(families.values(), key=len, reverse=True)
    members = set((likely or by_size or [[]])[0])
    others = [column for column in columns if column not in members]
    described = [
        it
        for it in others
        if _BOOKKEEPING.fullmatch(it.key) or (heads_index(it.heading) and it.is_distinct) or _is_text(it)
    ]
    unclear = sorted(set(others).difference(described), key=lambda column: column.place)
    if likely and (stray := next((column for column in unclear if re.search(_CASE_WORD, column.key)), None)):
        raise stray.fault(f"is not numbered like {likely[0][0]}, but may be a case too; {_NAME_THEM}")
    if likely or (members and not unclear):
        return [column for column in columns if column in members]
    if described:
        what = "looks like a second index" if is_unnamed(described[0].heading) else "does not look like a case"
        raise described[0].fault(f"{what}, but would count as one; take it out, or {_NAME_THEM}")
    return columns


def _refuse_totals(errors: Array, cases: list[Column], names: Column | None) -> None:
    """Whatever they are called."""
    if names and _TOTAL.fullmatch(tidy_heading(names.cells[-1])):
        raise names.fault(f"{excerpt(names.cells[-1])} would count as a program; take that row out", names.cells[-1])
    if all(_CASE_STEM.fullmatch(column.key.rstrip("0123456789 ")) for column in cases):
        return
    if (place := _summary_among(errors)) is not None:
        raise cases[place].fault(f"is the sum or mean of the others, but would count as a case; {_NAME_THEM}")
    if len(errors) > 3 and _summary_among(errors.T) == len(errors) - 1:
        raise InputError(
            f"{cases[0].source}: line {cases[0].lines[-1]} is the sum or mean of the others, but would count as a "
            f"program; take it out, or {_NAME_THEM}"
        )


def _summary_among(errors: Array) -> int | None:
    """The column that is the sum or the mean of all the others, where chance would hardly make it so."""
    values = errors[np.isfinite(errors).all(axis=1)].astype(np.float64)
    if len(values) < 2 or (np.count_nonzero(values, axis=1) < 3).all():
        return None
    others = values.sum(axis=1, keepdims=True) - values
    is_sum = np.isclose(values, others, rtol=1e-4, atol=0).all(axis=0)
    is_mean = np.isclose(values, others / (values.shape[1] - 1), rtol=1e-3, atol=0.005).all(axis=0)
    varied = len(values) > 3 and np.ptp(values, axis=1).max() > 0.1
    found = np.flatnonzero(is_sum | (is_mean & varied))
    return int(found[-1]) if len(found) else None


def _refuse_empty_rows(path: Path, table: Table, width: int) -> None:
    """pandas writes a program of all NaN as a spreadsheet writes a gap, and only a name tells them apart."""
    for line, written in table.gaps.items():
        if table.lines[0] < line < table.lines[-1] and written >= width:
            cause = "could be a gap or a program; take it out, or fill it with NA"
            raise InputError(f"{path}: line {line} has only empty cells, and {cause}")


def _is_value(cell: str) -> bool:
    return not cell or looks_numeric(cell) or cell.casefold() in _NOT_FINITE


def _is_text(column: Column) -> bool:
    return any(column.cells) and not any(map(_is_value, filter(None, column.cells)))


def _counts_up(cells: Sequence[str], least: int = 2) -> bool:
    return len(cells) >= least and (counts_from(0, cells) or (counts_from(1, cells) and (least == 1 or len(cells) > 3)))


def _error(table: Table, cell: str) -> float:
    value = int(cell) if len(cell) < 19 and cell.isdecimal() else table.number(cell)
    if value is None and (value := _NOT_FINITE.get(cell.casefold() or "nan")) is None:
        raise InputError(f"{excerpt(cell)} is not a number")
    return value if abs(value) < 2**63 else float(str(value))


def matrix_text(matrix: Matrix) -> str:
    programs = zip(matrix.programs, matrix.errors.tolist(), strict=True)
    rows = ([as_text(name), *map(as_number, errors)] for name, errors in programs)
    return csv_text([["program", *map(as_text, matrix.cases)]]) + csv_text(rows)
