"""Error matrices in files: a row a program and a column a case, with or without names for either."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from ...engine.columns import column_name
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
_TOTAL = re.compile(r"(grand |sub ?)?(total|sum|mean|average|avg|all|overall)s?( errors?)?")
_NO_NAME = re.compile(r"true|false|none|null|", re.IGNORECASE)
_CASE_WORD = r"(?:tc|tests?|cases?|testcase|errors?|err)"
_CASE_STEM = re.compile(rf"(?:.* )?{_CASE_WORD}(?: .*)?")
_CASE = re.compile(rf"(?:(?:.* )?{_CASE_WORD}|[ctevx]) ?\d+")
_BOOKKEEPING = re.compile(
    r"(?:.* )?(?:generation|gen|location|size|length|depth|fitness|total|sum|mean|average|parents?|rank|age|seed|run)"
    r"\d*(?: .*)?"
)
_NAME_THEM = "name the cases' columns with --column"
_NUMBERS = "errors must be numbers, with 0 for a pass"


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
    def of(cls, errors: Array, width: int = 1) -> Matrix:
        """`width` is how many columns each case has."""
        rows, columns = errors.shape
        names = [f"case {column_name(column, width)}" for column in range(columns)]
        return cls(errors, [str(row) for row in range(rows)], names)


EXAMPLE = Matrix(
    np.array([[1, 1, 1, 1], [0, 0, 3, 3], [0, 2, 0, 4], [2, 0, 0, 5], [2, 2, 2, 2], [9, 9, 9, 0]]),
    list("ABCDEF"),
    [f"case {number}" for number in range(4)],
)
"""A has the best total and is best on no case. F has the worst total, and is the only one to pass case 3."""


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
    named = first not in chosen and (_holds_names(columns, header, bool(cases)) if names is None else names)
    if named and not others:
        raise InputError(f"{path}: there is no column of errors")
    chosen = chosen or _case_columns(others if named else columns, first if names is False else None)
    errors = np.array([column.read(partial(_error, table)) for column in chosen]).T.copy()
    matrix = Matrix.of(errors)
    if not cases:
        _refuse_totals(errors, chosen)
    if named and (total := next((name for name in first.cells if _TOTAL.fullmatch(tidy_heading(name))), None)):
        raise first.fault(f"{excerpt(total)} would count as a program; take that row out, or rename it", total)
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


def _holds_names(columns: list[Column], header: bool, cases_are_named: bool) -> bool:
    first, families = columns[0], _families(columns)
    is_numbered = any(first in family for family in families.values())
    if _is_text(first):
        if is_numbered and not cases_are_named:
            raise first.fault(f"is numbered like a case, but holds words; {_NUMBERS}. If they are names, add --names")
        return not all(map(_NO_NAME.fullmatch, first.cells))
    titled = first.is_named_as_index or heads_programs(first.heading)
    if (titled and first.is_distinct) or cases_are_named:
        return titled
    is_explained = is_numbered or _describes(first) or any(map(_is_numbered_case, columns))
    counts = _counts_up(first.cells, least=3) or (header and len(first.cells) > 2 and counts_from(1, first.cells))
    if titled or (counts and len(columns) > 1 and not is_explained):
        raise first.fault("could be an index or a case; say which with --names or --no-names")
    return False


def _families(columns: list[Column]) -> dict[str, list[Column]]:
    return {stem: family for stem, family in numbered_families(columns).items() if len(family) > 1}


def _is_numbered_case(column: Column) -> bool:
    return any(map(_CASE_STEM.fullmatch, numbered_families([column])))


def _describes(column: Column) -> bool:
    """Whether it seems to say something about the programs other than an error."""
    is_index = heads_index(column.heading) and column.is_distinct
    return bool(_BOOKKEEPING.fullmatch(column.key)) or is_index or _is_text(column)


def _case_columns(columns: list[Column], surely_case: Column | None) -> list[Column]:
    """All of them, unless some are numbered as cases are. Then the rest describe the programs."""
    if all(map(_is_text, columns)):
        return columns  # no choice among them would help, so their cells are refused
    families = [
        family
        for family in _families(columns).values()
        if _is_numbered_case(family[0]) or len(family) == len(columns) or not all(map(_describes, family))
    ]
    if len(families) > 1:
        raise families[1][0].fault(f"and {families[0][0]} each start a set of cases; {_NAME_THEM}")
    members = set(families[0] if families else ())
    others = [column for column in columns if column not in members]
    described = list(filter(_describes, others))
    if families:
        likely = _is_numbered_case(model := families[0][0])
        unclear = [column for column in others if column not in described]
        for column in unclear:
            if re.search(rf"{_CASE_WORD}|\d$", column.heading.casefold()) if likely else column is not surely_case:
                raise column.fault(f"is not numbered like {model}, but may be a case too; {_NAME_THEM}")
        if likely or not unclear:
            return [column for column in columns if column in members]
    if described:
        what = "looks like a second index" if is_unnamed(described[0].heading) else "does not look like a case"
        why = f" ({_NUMBERS})" * _is_text(described[0])
        raise described[0].fault(f"{what}{why}, but would count as one; take it out, or {_NAME_THEM}")
    return columns


def _refuse_totals(errors: Array, cases: list[Column]) -> None:
    """Whatever they are called."""
    # Our own exports must be read, whatever chance does.
    is_export = all(re.fullmatch(r"case \d+[a-zA-Z]?", column.heading) for column in cases)
    if not (is_export or all(map(_is_numbered_case, cases))) and (places := _summaries_among(errors)):
        raise cases[places[0]].fault(f"is the sum or mean of other columns, but would count as a case; {_NAME_THEM}")
    if len(errors) > 3 and not is_export and (ends := {0, len(errors) - 1}.intersection(_summaries_among(errors.T))):
        raise InputError(
            f"{cases[0].source}: line {cases[0].lines[max(ends)]} is the sum or mean of the others, but would count as "
            f"a program; take it out, or {_NAME_THEM}"
        )


def _summaries_among(errors: Array) -> list[int]:
    """The columns that are the sum or the mean of those before, after or around them, and hardly so by chance."""
    values = errors[np.isfinite(errors).all(axis=1)].astype(np.float64)
    if len(values) < 2:
        return []
    found = np.zeros(values.shape[1], bool)
    with np.errstate(all="ignore"):
        terms = values, values**2, values != 0, np.ones_like(values[:1])
        for sums, squares, filled, counts in zip(*map(_sums_beside, terms), strict=True):
            means = sums / counts
            varied = len(values) > 3 and (squares / counts - means**2 > 0.001 + 1e-5 * means**2).any(axis=0)
            is_sum = np.isclose(values, sums, rtol=1e-4, atol=0).all(axis=0)
            is_mean = np.isclose(values, means, rtol=1e-3, atol=0.005).all(axis=0)
            found |= (is_sum | (is_mean & varied)) & (filled > 1).any(axis=0)
    return [int(place) for place in np.flatnonzero(found)]


def _sums_beside(values: Array) -> Iterator[Array]:
    """For each cell, the sum of its row before it, after it, and on both sides."""
    before, around = values.cumsum(axis=1) - values, values.sum(axis=1, keepdims=True) - values
    yield from (before, around - before, around)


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
        raise InputError(f"{excerpt(cell)} is not a number; {_NUMBERS}")
    return value if abs(value) < 2**63 else float(str(value))


def matrix_text(matrix: Matrix) -> str:
    programs = zip(matrix.programs, matrix.errors.tolist(), strict=True)
    rows = ([as_text(name), *map(as_number, errors)] for name, errors in programs)
    return csv_text([["program", *map(as_text, matrix.cases)]]) + csv_text(rows)
