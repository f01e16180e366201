"""The inputs that a program is asked about, which need no answers: a file, a DataFrame, an array or rows."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np

from ...engine.errors import InputError, excerpt
from ...engine.kernels.arrays import Array
from ...engine.problems.problem import Cases, Problem
from ..formats.columns import Column, columns_of
from ..formats.files import within
from ..formats.headings import comparable, counts_from
from ..formats.objects import frame_table, is_json, read_json_table
from ..formats.rows import END
from ..formats.tables import ANY_TABLE, Table, looks_numeric, table_in, table_text
from ..formats.verbatim import verbatim_table
from .labels import is_missing, typing_key
from .numbers import OTHER_TYPE, is_boolean
from .roles import numbered_names
from .values import TEXTS, array_of, cases_of, kind_to_read

_NO_HEADING = re.compile(r"column \d+")
_ROWS_AT_ONCE, _CHARACTERS_AT_ONCE = 10_000, 2_000_000
"""Plain values take several times the memory of arrays."""


@dataclass(frozen=True)
class NewInputs:
    blocks: Iterator[Array]
    """Some rows at a time, as `Cases.inputs` holds them."""
    notes: Sequence[str] = ()
    """What was assumed, or may not have been meant."""


def new_inputs(problem: Problem, names: Sequence[str], given: Any) -> NewInputs:
    """`names` are those of the problem's inputs, and then of its outputs."""
    if isinstance(given, str | Path):
        return _from_table(problem, names, str(given), *_read(problem, names, Path(given)))
    if not hasattr(given, "columns"):
        return NewInputs(_from_rows(problem, given))
    if (numbers := _numbers_in(problem, names, given)) is not None:
        return NewInputs(_from_rows(problem, numbers))
    with within("inputs"):
        table = frame_table(given)
    is_unnamed = counts_from(0, table.start[0]) and not {*table.start[0]} >= {*names[: problem.input_count]}
    return _from_table(problem, names, "inputs", table, True, is_unnamed)


def _numbers_in(problem: Problem, names: Sequence[str], frame: Any) -> Array | None:
    """The inputs, where they need no checks. That spares making text of them, which takes ten times as long."""
    if hasattr(frame, "iloc") and frame.index.names == [None]:
        with suppress(InputError):  # reading in earnest says why
            columns = _by_name(problem, names, "", columns_of("", frame_table(frame.iloc[:0]), True))
            if _are_reals(problem, numbers := frame.iloc[:, [column.place for column in columns]].to_numpy()):
                return np.asarray(numbers)
    return None


def _are_reals(problem: Problem, rows: Any) -> bool:
    """Whether it is an array of finite numbers, and the problem takes any."""
    takes_any = problem.is_fitted and {*problem.input_types} == {"float"}
    is_array = isinstance(rows, np.ndarray) and rows.dtype.kind in "fiu" and rows.shape[1:] == (problem.input_count,)
    return takes_any and is_array and bool(np.isfinite(rows).all())


def _from_rows(problem: Problem, rows: Any) -> Iterator[Array]:
    if not hasattr(rows, "__len__") or getattr(rows, "ndim", 2) != 2 or isinstance(rows, dict | set):
        raise InputError(f"inputs: give a list of rows, an array with two axes or a DataFrame, not {excerpt(rows)}")
    for first in range(0, len(rows), _ROWS_AT_ONCE):
        block = rows[first : first + _ROWS_AT_ONCE]
        try:
            yield cases_in(problem, block).inputs
        except InputError:
            for place in range(len(block)):
                with within(f"inputs: row {first + place + 1}"):
                    cases_in(problem, block[place : place + 1])
            raise


def cases_in(problem: Problem, rows: Any) -> Cases:
    """Rows or an array, as cases that have no answers yet."""
    if _are_reals(problem, rows):
        return Cases((rows.astype(np.float64) + 0.0).astype(object), [])
    if hasattr(rows, "tolist"):
        # An array has one type, so beside floats its integers are floats too.
        has_floats, rows = rows.dtype.kind == "f" and rows.ndim == 2, rows.tolist()
        rows = [[int(it) if it.is_integer() else it for it in row] for row in rows] if has_floats else rows
    return Cases.of(rows, [], problem.input_types, problem.is_fitted)


def _read(problem: Problem, names: Sequence[str], path: Path) -> tuple[Table, bool]:
    """The table, and whether its first row is a header."""
    if is_json(path):
        return read_json_table(path), True
    types = problem.input_types
    text, separator = table_text(path, ANY_TABLE)
    if len(types) == 1:  # a file of one column has no separator, and a blank in a cell is none
        heading = text.lstrip().partition("\n")[0].strip().strip('"')
        if _mentions(problem, names, [heading]) or (separator == " " and types[0].startswith("vector")):
            separator = ","
    verbatim = not (problem.is_fitted or {*types}.isdisjoint(TEXTS))
    table = table_in(path, text, separator, verbatim, ANY_TABLE)
    with within(path):
        headed = _is_header(problem, names, table.start[0])
    if verbatim:
        table = verbatim_table(path, text, table, headed, {*types} <= {*TEXTS})
    elif table.doubt:
        raise InputError(table.doubt)
    return table, headed


def _namings(problem: Problem, names: Sequence[str]) -> tuple[Sequence[str], ...]:
    """The inputs answer to their own names, and to input1, input2 and so on."""
    return names[: problem.input_count], numbered_names(problem.input_count, 0)


def _mentions(problem: Problem, names: Sequence[str], row: Sequence[str]) -> bool:
    form = comparable(names, row)
    wanted = {form(name) for naming in _namings(problem, names) for name in naming if not looks_numeric(name)}
    return not wanted.isdisjoint(map(form, row))


def _is_header(problem: Problem, names: Sequence[str], row: Sequence[str]) -> bool:
    """Any row may be a header, unless it has a value such as the inputs hold. So strings alone need one."""
    if _mentions(problem, names, row):
        return True
    if {*row} >= {*names[: problem.input_count]}:  # names that are numbers
        if problem.input_count == 1:
            raise InputError(f"the first row's {names[0]} could be a value or a name; put the name input1 above")
        return True
    has_value = any(looks_numeric(cell) or is_boolean(cell) or cell.startswith(("[", "(")) for cell in row)
    return not has_value or {*problem.input_types} <= {*TEXTS}


def _from_table(
    problem: Problem, names: Sequence[str], source: str, table: Table, headed: bool, is_unnamed: bool = False
) -> NewInputs:
    if not (table.lines and table.start[0]):
        raise InputError(f"{source}: there are no columns")
    columns, notes = columns_of(source, table, headed), list[str]()
    if headed and not is_unnamed:
        inputs = _by_name(problem, names, source, columns)
    else:
        inputs = _by_place(problem, names, source, columns)
        notes.append(f"{source} has no header, so its inputs were taken as {', '.join(names[: len(inputs)])}.")
    if not (lines := inputs[0].lines):
        return NewInputs(iter(()))
    notes += _skipped_rows(inputs[0], len(columns))
    kinds = [kind_to_read(problem, kind, []) for kind in problem.input_types]
    for place in (place for place, kind in enumerate(kinds) if kind == "category"):
        inputs[place] = _categories(inputs[place], {*problem.training.inputs[:, place]}, notes)
    try:
        arrays = [array_of(column, kind, stated=True) for column, kind in zip(inputs, kinds, strict=True)]
    except InputError as error:  # no setting can help, as the program's types are settled
        raise InputError(str(error).partition(f"; {OTHER_TYPE}")[0]) from None
    rows = min(_ROWS_AT_ONCE, 1 + _CHARACTERS_AT_ONCE * len(lines) // sum(len(it.text) for it in inputs))
    parts = (slice(first, first + rows) for first in range(0, len(lines), rows))
    return NewInputs((cases_of(problem, [it[part] for it in arrays], []).inputs for part in parts), notes)


def _by_name(problem: Problem, names: Sequence[str], source: str, columns: Sequence[Column]) -> list[Column]:
    form = comparable(names, [column.name for column in columns])
    keys, namings = [form(column.name) for column in columns], _namings(problem, names)
    wanted = max(namings, key=lambda naming: sum(form(name) in keys for name in naming))
    if missing := [name for name in wanted if form(name) not in keys]:
        has = excerpt(", ".join(column.name for column in columns))
        raise InputError(f"{source}: there is no column named {' or '.join(map(excerpt, missing))}; it has {has}")
    for name in wanted:
        if keys.count(form(name)) > 1:
            raise columns[keys.index(form(name))].fault("is there twice")
    return [columns[keys.index(form(name))] for name in wanted]


def _by_place(problem: Problem, names: Sequence[str], source: str, columns: list[Column]) -> list[Column]:
    """It must hold just the inputs, or be laid out as the cases were where those had no header either."""
    inputs, by_name = names[: problem.input_count], {column.name: column for column in columns}
    if all(map(_NO_HEADING.fullmatch, names)) and {*inputs} <= by_name.keys() <= {*names}:
        return [by_name[name] for name in inputs]
    if len(columns) != len(inputs):
        header = ",".join(numbered_names(len(inputs), 0) if _NO_HEADING.fullmatch(inputs[0]) else inputs)
        raise InputError(
            f"{source}: it has no header and {len(columns)} column(s), but the program takes {len(inputs)} input(s); "
            f"name them in a header: {header}"
        )
    return columns


def _skipped_rows(column: Column, width: int) -> list[str]:
    """An empty row between others gets no output. In a single column it cannot be told from a missing cell."""
    lines, table = column.lines, column.table
    between = sorted({line for line in table.gaps if table.lines[0] < line < lines[-1]}.difference(lines))
    if width == 1 and not (table.is_verbatim or between) and lines[-1] - lines[0] >= len(lines):
        between = sorted({*range(lines[0], lines[-1])}.difference(lines))
    if between and width == 1:
        raise InputError(f"{column.source}: line {between[0]}, {column}: there is no value; fill it in, or take it out")
    return [f"{len(between):,} empty row(s) get no output, first line {between[0]}."] if between else []


def _categories(column: Column, trained: set[str], notes: list[str]) -> Column:
    """Each spelled as in the training rows, whatever its letter case. One that those lack is noted."""
    by_key = {key: list(alike) for key, alike in groupby(sorted(trained, key=typing_key), typing_key)}
    spellings, unseen = {}, []
    for cell in (cell for cell in dict.fromkeys(column.cells) if cell not in trained):
        if not cell or is_missing(cell):
            raise column.fault("the value is missing; fill it in, or take the row out", cell)
        if len(alike := by_key.get(typing_key(cell), [])) == 1:
            spellings[cell] = alike[0]
        else:
            unseen.append(cell)
    if unseen:
        others = f" The same goes for {len(unseen) - 1:,} other value(s)." * (len(unseen) > 1)
        cause = f"no training row has {excerpt(unseen[0])}, so its output is a guess.{others}"
        notes.append(str(column.fault(cause, unseen[0])))
    return replace(column, text=END.join(map(spellings.get, column.cells, column.cells, strict=True)) + END)
