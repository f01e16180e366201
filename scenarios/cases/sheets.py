"""Reads the cases in a CSV file, a JSON Lines file or a DataFrame."""

import re
from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from ...engine.arrays import Ints
from ...engine.errors import InputError, excerpt
from ...engine.problems.problem import LARGEST_INTEGER
from ..formats.files import within
from ..formats.objects import frame_table, is_json, read_json_table
from ..formats.tables import ANY_TABLE, Limit, Table, read_table
from ..schema.common import MAX_ERRORS, too_many_errors
from .columns import MAX_INPUTS, has_header, inputs_and_output, numbered_names
from .sources import is_copy

if TYPE_CHECKING:
    import pandas as pd

Row = TypeVar("Row")

LARGEST_FILE = Limit(cells=8_000_000, rows=1_500_000)
"""What can be read and recorded in 2 GB. A stored copy may join several files, so it has the limit of any table."""


@dataclass(frozen=True, eq=False)
class Sheet:
    """One source of cases. The outputs are still text, as their kind is settled over all the sources together."""

    name: str
    table: Table
    inputs: Ints
    outputs: list[str]
    output_name: str
    lines: list[int]
    columns: list[str]
    """The names of the inputs and then of the output, where there is a header."""

    @property
    def width(self) -> int:
        return int(self.inputs.shape[1])

    @property
    def headings(self) -> list[str]:
        return self.columns or [str(column + 1) for column in range(self.width + 1)]

    def fault(self, row: int, cause: str) -> InputError:
        return InputError(f"{self.name}: line {self.lines[row]}, column {self.output_name}: {cause}")


def read_sheet(path: Path, most: int | None = None, population: int | None = None) -> Sheet:
    """With `most`, a long file gives only so many cases. With the `population` that trains on it all, it is refused."""
    limit = ANY_TABLE if is_copy(path) else LARGEST_FILE
    if population:
        limit = limit._replace(room=MAX_ERRORS // population, reason=too_many_errors(population))
    start = (read_json_table if is_json(path) else read_table)(path, 1, limit)
    with within(path):
        if len(names := _names(start, is_json(path) or has_header(start))) > MAX_INPUTS:
            inputs_and_output(names)  # too many inputs are refused before a long file is read
    pick = partial(_draw, most=most) if most else None
    table = read_json_table(path, None, limit, pick) if is_json(path) else read_table(path, None, limit)
    with within(path):
        return _sheet(str(path), table, is_json(path) or has_header(table), most)


def frame_sheet(name: str, frame: "pd.DataFrame") -> Sheet:
    with within(name):
        return _sheet(name, frame_table(frame), headed=True)


def _draw(rows: Sequence[Row], most: int) -> list[Row]:
    """At most so many, in their order, drawn with a fixed seed."""
    if len(rows) <= most:
        return list(rows)
    return [rows[row] for row in np.sort(np.random.RandomState(2019).permutation(len(rows))[:most]).tolist()]


def _names(table: Table, headed: bool) -> list[str]:
    return list(table.rows[0]) if headed else numbered_names(table)


def _sheet(name: str, table: Table, headed: bool, most: int | None = None) -> Sheet:
    rows, lines = table.rows[headed:], table.lines[headed:]
    names = _names(table, headed)
    if not names:
        return Sheet(name, table, np.empty((0, 0), np.int64), [], "", [], [])
    if most is not None:
        drawn = _draw(range(len(rows)), most)
        rows, lines = [rows[row] for row in drawn], [lines[row] for row in drawn]
    inputs, output = inputs_and_output(names)
    values, outputs = array("q"), []
    # Most rows hold plain integers within the limit, and one match settles that far faster than a call for each cell.
    plain = re.compile("\n".join(["-?[0-9]{1,12}"] * len(inputs)))
    for row, line in zip(rows, lines, strict=True):
        if len(row) > len(names):
            raise InputError(f"line {line} has {len(row)} cells, but the header has {len(names)}")
        row = [*row, *[""] * (len(names) - len(row))]
        cells = [row[column] for column in inputs]
        if plain.fullmatch("\n".join(cells)):
            values.extend(map(int, cells))
        else:
            values.extend([_input(table, row[column], line, names[column]) for column in inputs])
        outputs.append(row[output])
    columns = [names[column] for column in (*inputs, output)] if headed else []
    return Sheet(
        name, table, np.array(values).reshape(-1, len(inputs)), outputs, excerpt(names[output]), lines, columns
    )


def _input(table: Table, cell: str, line: int, column: str) -> int:
    try:
        return whole_number(table, cell)
    except InputError as error:
        raise InputError(f"line {line}, column {excerpt(column)}: {error}") from None


def whole_number(table: Table, cell: str) -> int:
    value = int(cell) if len(cell) < 20 and cell.removeprefix("-").isdecimal() else table.number(cell)
    if value is None:
        if not cell:
            raise InputError("the cell is empty, but must hold an integer; empty strings are not supported")
        needs = "lists as inputs" if cell.startswith("[") else "strings"
        raise InputError(f"{excerpt(cell)} is not an integer, and {needs} are not supported")
    if abs(value) > LARGEST_INTEGER:
        raise InputError(f"{excerpt(cell)} is beyond the limit of ±10^12")
    if value % 1:
        raise InputError(f"{excerpt(cell)} is not an integer, and real numbers are not supported")
    return int(value)
