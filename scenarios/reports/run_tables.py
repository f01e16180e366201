"""Reads a table of runs, ours or anybody's, into a DataFrame with the columns that a report knows."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from ...engine.errors import InputError, excerpt
from ..formats.files import within
from ..formats.headings import counts_from
from ..formats.tables import Table, as_text, read_table
from ..schema.base import tidy_name
from ..studies.columns import DIVERSITY, SURVIVAL

TEXTS = ("experiment", "problem", "method", "sampling", "condition", "seed")
COUNTS = ("generation", "last_generation", "evaluations", "budget", "replicate", "population", "cases")
NUMBERS = (*COUNTS, "rate", "pass_rate", "mean_size", "best_error", "seconds", *DIVERSITY, *SURVIVAL.values())
FLAGS = ("solved", "generalised")
SPECIALIST_COLUMNS = ("population", "cases", "rate", "pass_rate", *SURVIVAL.values())

_ALIASES = {"treatment": "condition", "success": "solved", "generalized": "generalised", "scheme": "sampling"}
_SCHEMES = {"standard": "all", "full": "all", "downsampled": "down-sampled"}
_MISSING = {"", "na", "n/a", "#n/a", "nan", "<na>", "null", "none", "-", "–", "—"}
_TRUTHS = dict.fromkeys(["true", "t", "yes", "y", "wahr", "vrai", "verdadero", "vero", "waar"], 1.0) | dict.fromkeys(
    ["false", "f", "no", "n", "falsch", "faux", "falso", "onwaar"], 0.0
)
_NEVER_NEGATIVE = (*COUNTS, "mrca_depth", "evolutionary_distinctiveness")
"""In these, a negative number stands for "none", as in the published runs."""


def read_runs(path: Path) -> pd.DataFrame:
    table = read_table(path)
    with within(path):
        return runs_from(table)


def runs_from(table: Table) -> pd.DataFrame:
    """Every known column is there: text is "" and numbers are NaN where the table has none. Flags are 0 or 1."""
    header = next((index for index, row in enumerate(table.rows[:20]) if _is_header(row)), None)
    if header is None:
        raise InputError(f"line {table.lines[0]}: a table of runs needs a header with the column `solved`")
    names = [_column_name(cell) for cell in table.rows[header]]
    body = [
        (line, row)
        for line, row in zip(table.lines[header + 1 :], table.rows[header + 1 :], strict=True)
        if row != table.rows[header]  # files joined end to end repeat their header
    ]
    if not body:
        raise InputError("the table has no runs")
    if any(len(row) > len(names) for _, row in body) and counts_from(1, [row[0] for _, row in body]):
        names.insert(0, "")  # R numbers the rows, under no heading
    needed = SPECIALIST_COLUMNS if "solved" not in names else ("solved",)
    if "solved" in names and not {"condition", "method", "sampling"} & set(names):
        raise InputError("the table needs a column `condition`, `method` or `sampling`, to say what is compared")
    for line, row in body:
        if len(row) > len(names):
            raise InputError(f"line {line}: it has {len(row)} cells, but the header has {len(names)}")

    columns: dict[str, Any] = {}
    for name in (*TEXTS, *NUMBERS, *FLAGS):
        if names.count(name) > 1:
            raise InputError(f"line {table.lines[header]}: the column `{name}` is there twice")
        position = names.index(name) if name in names else len(names)
        cells = [row[position] if position < len(row) else "" for _, row in body]
        first_lines = {cell: line for cell, (line, _) in zip(reversed(cells), reversed(body), strict=True)}
        grouping = name in TEXTS[:5] and any(cells)
        values = _parsed(name, first_lines, table, required=name in needed or grouping)
        if name in ("experiment", "problem"):  # one name, in whatever letter case
            spellings = {value.casefold(): value for value in reversed(values.values())}
            values = {cell: spellings[value.casefold()] for cell, value in values.items()}
        columns[name] = [values[cell] for cell in cells]
    return pd.DataFrame(columns)


def _column_name(cell: str) -> str:
    name = re.sub(r"[\s-]+", "_", cell.casefold())
    return _ALIASES.get(name, name)


def _is_header(row: Sequence[str]) -> bool:
    names = set(map(_column_name, row))
    return "solved" in names or names >= set(SPECIALIST_COLUMNS)


def _parsed(name: str, first_lines: Mapping[str, int], table: Table, required: bool) -> dict[str, Any]:
    parse: Callable[[str, str, Table], Any] = _text if name in TEXTS else _flag if name in FLAGS else _number
    values: dict[str, Any] = {}
    for cell, line in sorted(first_lines.items(), key=lambda item: item[1]):
        with within(f"line {line}: {name}"):
            missing = not cell if name in TEXTS else cell.casefold() in _MISSING
            if missing and required:
                raise InputError("every run needs a value here")
            values[cell] = ("" if name in TEXTS else math.nan) if missing else parse(name, cell, table)
    return values


def _text(name: str, cell: str, table: Table) -> str:
    text = " ".join((cell[1:] if cell == as_text(cell[1:]) else cell).split())
    if name == "sampling":
        return str(_SCHEMES.get(tidy_name(text), tidy_name(text)))
    return text.casefold() if name == "method" else text


def _flag(name: str, cell: str, table: Table) -> float:
    value = _TRUTHS[cell.casefold()] if cell.casefold() in _TRUTHS else table.number(cell)
    if value not in (0, 1):
        raise InputError(f"should be true or false, not {excerpt(cell)}")
    return float(value or 0)


def _number(name: str, cell: str, table: Table) -> float:
    if cell.casefold().lstrip("+") in ("inf", "infinity"):
        return math.nan
    percent = cell.endswith("%")
    value = table.number(cell.removesuffix("%").strip())
    if value is None or abs(value) > 1e300:
        raise InputError(f"should be a number, not {excerpt(cell)}")
    number = round(value / 100, 12) if percent else float(value)
    if name in ("rate", "pass_rate", *SURVIVAL.values()) and not 0 <= number <= 1:
        raise InputError(f"should be from 0 to 1, or a percentage such as 10%, not {excerpt(cell)}")
    return math.nan if number < 0 and name in _NEVER_NEGATIVE else number
