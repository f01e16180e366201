"""Finds the inputs and the output in a CSV file, a JSON Lines file or a DataFrame."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ...engine.errors import InputError, excerpt
from ...engine.problems.problem import LARGEST_INTEGER
from ..formats.files import read_text, within
from ..formats.tables import Table, looks_numeric, read_table

if TYPE_CHECKING:
    import pandas as pd

MAX_INPUTS = 100
_INPUT = re.compile(r"(?:(?:train|test)\w*?[ _])?in(?:put|(?=[ _-]?\d))[ _-]?(\d*)", re.IGNORECASE)
_OUTPUT = re.compile(r"(?:(?:train|test)\w*?[ _])?(?:out(?:put)?|expected|target)[ _-]?(\d*)", re.IGNORECASE)
_MATRIX_CORNER = re.compile(r"programs?|name|individual", re.IGNORECASE)
_INDEX = re.compile(r"|unnamed: \d+|index|id|row|#", re.IGNORECASE)
_MATRIX_CASE = re.compile(r"(case|test|error|[ctevx])[ _.-]?\d+", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Sheet:
    """One source of cases. The outputs are still text, as their kind is settled over all the sources together."""

    name: str
    table: Table
    inputs: list[list[int]]
    outputs: list[str]
    output_name: str
    lines: list[int]
    width: int

    def fault(self, row: int, cause: str) -> InputError:
        return InputError(f"{self.name}: line {self.lines[row]}, column {self.output_name}: {cause}")


def _is_json(path: Path) -> bool:
    return path.name.lower().removesuffix(".gz").endswith((".json", ".jsonl", ".ndjson"))


def holds_cases(path: Path) -> bool:
    """Whether a table holds cases, and not an error matrix: it has a header, with no name like those of a matrix."""
    if _is_json(path):
        return True
    names = read_table(path).rows[0]
    if any(_INPUT.fullmatch(name) or _OUTPUT.fullmatch(name) for name in names):
        return True
    if not names[0] and len(names) > 5:
        return False
    return not (_MATRIX_CORNER.fullmatch(names[0]) or looks_numeric(names[-1]) or _MATRIX_CASE.fullmatch(names[-1]))


def read_sheet(path: Path, most: int | None = None) -> Sheet:
    """With `most`, a longer file gives only that many of its cases, drawn with a fixed seed."""
    is_json = _is_json(path)
    table = _json_table(path) if is_json else read_table(path)
    with within(path):
        return _sheet(str(path), table, has_header=is_json or _has_header(table), most=most)


def frame_sheet(name: str, frame: "pd.DataFrame") -> Sheet:
    rows = [[*map(str, frame.columns)], *([*map(_cell, row)] for row in frame.astype(object).to_numpy().tolist())]
    with within(name):
        return _sheet(name, Table(rows, list(range(len(rows)))), has_header=True)


def _cell(value: Any) -> str:
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, list | tuple):
        return f"[{' '.join(map(str, value))}]"
    return "" if not isinstance(value, str) and str(value) in ("None", "nan", "<NA>") else str(value).strip()


def _json_table(path: Path) -> Table:
    text = read_text(path)
    pieces = [(1, text)] if text.lstrip().startswith("[") else enumerate(text.split("\n"), 1)
    names: list[str] = []
    rows, lines = [], []
    for line, piece in pieces:
        try:
            parsed = json.loads(piece) if piece.strip() else []
        except (ValueError, RecursionError) as error:
            raise InputError(f"{path}: line {line}: not valid JSON: {getattr(error, 'msg', error)}") from None
        for case in parsed if isinstance(parsed, list) else [parsed]:
            if not isinstance(case, dict) or (names and case.keys() != set(names)):
                raise InputError(
                    f"{path}: line {line}: each case should be one object, with the same keys as the first"
                )
            names = names or list(case)
            rows.append([_cell(case[name]) for name in names])
            lines.append(line)
    return Table([names, *rows], [1, *lines])


def _has_header(table: Table) -> bool:
    first = table.rows[0]
    if len(first) > 1 and first == [str(number) for number in range(len(first))]:
        raise InputError(f"line {table.lines[0]} could be a case or column numbers; put names such as input1 above it")
    return not (looks_numeric(first[0]) or any(map(looks_numeric, first[1:-1]))) or not first[0]


def _sheet(name: str, table: Table, has_header: bool, most: int | None = None) -> Sheet:
    rows, lines = table.rows[has_header:], table.lines[has_header:]
    names = table.rows[0] if has_header else [str(column + 1) for column in range(max(map(len, rows)))]
    if not names:
        return Sheet(name, table, [], [], "", [], 0)
    if most is not None and len(rows) > most:
        drawn = np.sort(np.random.RandomState(2019).permutation(len(rows))[:most]).tolist()
        rows, lines = [rows[row] for row in drawn], [lines[row] for row in drawn]
    inputs, output = _columns(names)
    values, outputs = [], []
    for row, line in zip(rows, lines, strict=True):
        if len(row) > len(names):
            raise InputError(f"line {line} has {len(row)} cells, but the header has {len(names)}")
        row = row + [""] * (len(names) - len(row))
        values.append([_input(table, row[column], line, names[column]) for column in inputs])
        outputs.append(row[output])
    return Sheet(name, table, values, outputs, excerpt(names[output]), lines, len(inputs))


def _columns(names: list[str]) -> tuple[list[int], int]:
    """Columns named like input1 and output1 if there are any; else the last is the output. An index has no name."""
    named = [column for column, name in enumerate(names) if name and (column or not _INDEX.fullmatch(name))]
    numbered = {column: int(match[1][:9] or 0) for column in named if (match := _INPUT.fullmatch(names[column]))}
    outputs = [column for column in named if _OUTPUT.fullmatch(names[column])]
    if len(outputs) > 1:
        raise InputError(f"column {excerpt(names[outputs[1]])} is a second output, but a program has only one")
    others = [column for column in named if column not in numbered]
    # Without numbered inputs, a `target` that is not last could as well be an input.
    doubtful = outputs and not numbered and outputs != named[-1:] and "out" not in names[outputs[0]].casefold()
    if doubtful or (numbered and not outputs and len(others) > 1):
        raise InputError("it is not clear which column is the output; name the columns input1, input2, … and output1")
    outputs = outputs or others[-1:]
    inputs = sorted(numbered, key=numbered.__getitem__) or [column for column in named if column not in outputs]
    if not inputs or not outputs:
        raise InputError("a case needs a column for each input and one for the output, such as input1,output1")
    if len(inputs) > MAX_INPUTS:
        raise InputError(f"{len(inputs):,} inputs are over the limit of {MAX_INPUTS}")
    return inputs, outputs[0]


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
