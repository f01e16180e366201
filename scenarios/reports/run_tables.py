"""Reads a table of runs, ours or anybody's, into a DataFrame with the columns that a report knows."""

import math
import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import pandas as pd

from ...engine.errors import InputError, excerpt
from ..arguments import tidy_name
from ..cases.numbers import BOOLEANS
from ..formats.files import within
from ..formats.headings import counts_from, is_unnamed
from ..formats.tables import Table, as_text, read_table
from ..records.study_table import COLUMNS, DIVERSITY, FLAGS, SCORES, SURVIVAL

FURTHER = "+"
"""Starts the name of a column that a report does not know, so that no heading can clash with ours."""

_ALIASES = {
    "solved": (
        *("success", "successful", "succeeded", "is_success", "is_successful", "is_solved", "was_solved"),
        *("solution_found", "found_solution", "has_solution"),
    ),
    "generalised": ("generalized", "generalises", "generalizes", "is_generalised", "is_generalized"),
    "condition": ("treatment", "condition_name", "treatment_name"),
    "problem": ("problem_name", "benchmark"),
    "method": ("selection_method", "selection"),
    "sampling": ("scheme", "sampling_scheme"),
}
"""In order of preference."""
NAMING = ("experiment", "problem", "method", "sampling", "condition")
TEXTS = (*NAMING, "seed", "fingerprint")
COUNTS = ("generation", "last_generation", "evaluations", "budget", "replicate", "population", "cases")
NUMBERS = (*COUNTS, "rate", "pass_rate", "mean_size", "best_error", "seconds", *SCORES, *DIVERSITY, *SURVIVAL.values())
SPECIALIST_COLUMNS = ("population", "cases", "rate", "pass_rate", *SURVIVAL.values())
_SCHEMES = {"standard": "all", "full": "all", "downsampled": "down-sampled"}
_MISSING = {"", "na", "n/a", "#n/a", "nan", "<na>", "null", "none", "-", "–", "—"}
_BRIEF_TRUTHS = {"t": True, "yes": True, "y": True, "f": False, "no": False, "n": False}
_TRUTHS = {word: float(truth) for word, truth in (BOOLEANS | _BRIEF_TRUTHS).items()}
_ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d+")
"""How a spreadsheet saves a long number."""
_NEVER_NEGATIVE = (*COUNTS, "mrca_depth", "evolutionary_distinctiveness")
"""In these, a negative number stands for "none", as in the published runs."""


def plain(heading: str) -> str:
    """The same for `solution_found`, `SolutionFound`, R's `solution.found` and `Solution found?`."""
    return re.sub(r"[\s._-]+", "", heading.casefold()).rstrip("?")


def spellings(name: str) -> list[str]:
    return [plain(each) for each in (name, *_ALIASES.get(name, ()))]


def positions_of(name: str, headings: Sequence[str]) -> list[int]:
    """The columns that could be the one named, with the best first. The name itself rules out its aliases."""
    plains, found = list(map(plain, headings)), []
    for spelling in spellings(name):
        if plains.count(spelling) > 1:
            raise InputError(f"the column `{name}` is there twice")
        if spelling in plains:
            found.append(plains.index(spelling))
            if spelling == plain(name):
                break
    return found


def _column_names(headings: Sequence[str], kind: str) -> list[str]:
    """Our name for each column that a study of this kind has, and a further one for every other."""
    used = [name for name in COLUMNS[kind] if name != "program"]  # elsewhere, that may well be a setting
    known = {position: name for name in used for position in positions_of(name, headings)[:1]}
    names: list[str] = []
    for position, heading in enumerate(headings):
        further = FURTHER + (heading or f"column {position + 1}")
        names.append(known.get(position) or (f"{further} (column {position + 1})" if further in names else further))
    return names


def read_runs(path: Path) -> pd.DataFrame:
    table = read_table(path)
    with within(path):
        return runs_from(table)


def runs_from(table: Table) -> pd.DataFrame:
    """Every known column is there: text is "" and numbers are NaN where the table has none. Flags are 0 or 1.

    Any other column that has values is kept as text, under a name that starts with FURTHER.
    """
    header = next((index for index, row in enumerate(table.rows[:20]) if _is_header(row)), None)
    if header is None:
        raise InputError(f"line {table.lines[0]}: a table of runs needs a header with the column `solved`")
    headings = [_text("", cell, table) for cell in table.rows[header]]
    body = [
        (line, row)
        for line, row in zip(table.lines[header + 1 :], table.rows[header + 1 :], strict=True)
        if row != table.rows[header]  # files joined end to end repeat their header
    ]
    if not body:
        raise InputError("the table has no runs")
    if any(len(row) > len(headings) for _, row in body) and counts_from(1, [row[0] for _, row in body]):
        headings.insert(0, "")  # R numbers the rows, under no heading
    with within(f"line {table.lines[header]}"):
        names = _column_names(headings, "evolution" if positions_of("solved", headings) else "specialists")
    needed = SPECIALIST_COLUMNS if "solved" not in names else ("solved",)
    for line, row in body:
        if len(row) > len(names):
            raise InputError(f"line {line}: it has {len(row)} cells, but the header has {len(names)}")

    def read(name: str, position: int) -> list[Any]:
        cells = [row[position] if position < len(row) else "" for _, row in body]
        first_lines = {cell: line for cell, (line, _) in zip(reversed(cells), reversed(body), strict=True)}
        grouping = name in NAMING and any(cells)
        values = _parsed(name, first_lines, table, required=name in needed or grouping)
        if name in ("experiment", "problem"):  # one name, in whatever letter case
            firsts = {value.casefold(): value for value in reversed(values.values())}
            values = {cell: firsts[value.casefold()] for cell, value in values.items()}
        return [values[cell] for cell in cells]

    known = (*TEXTS, *NUMBERS, *FLAGS)
    columns = {name: read(name, names.index(name) if name in names else len(names)) for name in known}
    if "solved" in names and not any(columns[name][0] for name in ("condition", "method", "sampling")):
        raise InputError("the table needs a column `condition`, `method` or `sampling` that says what is compared")
    for name in FLAGS:
        for first, other in pairwise(positions_of(name, headings)):
            if not pd.Series(read(name, other)).equals(pd.Series(columns[name])):
                both = f"{excerpt(headings[first])} and {excerpt(headings[other])}"
                raise InputError(f"the columns {both} differ, and either could mean `{name}`; rename one to that")
    further = {name: read(name, position) for position, name in enumerate(names) if name not in known}
    for name, heading in zip(names, headings, strict=True):
        if name in further and any(further[name]) and not _is_row_numbers(heading, further[name]):
            columns[name] = further[name]
    return pd.DataFrame(columns)


def is_specialist_study(runs: pd.DataFrame) -> bool:
    return bool(runs["solved"].isna().all())


def condition_columns(runs: pd.DataFrame) -> list[str]:
    """Runs that agree in these are of one condition."""
    return list(SPECIALIST_COLUMNS[:4]) if is_specialist_study(runs) else [*NAMING, "rate"]


def _is_row_numbers(heading: str, cells: Sequence[str]) -> bool:
    return (not heading or is_unnamed(heading)) and (counts_from(0, cells) or counts_from(1, cells))


def _is_header(row: Sequence[str]) -> bool:
    names = set(map(plain, row))
    return not names.isdisjoint(spellings("solved")) or names >= set(map(plain, SPECIALIST_COLUMNS))


def _parsed(name: str, first_lines: Mapping[str, int], table: Table, required: bool) -> dict[str, Any]:
    is_text = name in TEXTS or name.startswith(FURTHER)
    parse: Callable[[str, str, Table], Any] = _text if is_text else _flag if name in FLAGS else _number
    values: dict[str, Any] = {}
    for cell, line in sorted(first_lines.items(), key=lambda item: item[1]):
        with within(f"line {line}: {name}"):
            missing = not cell if is_text else cell.casefold() in _MISSING
            if missing and required:
                raise InputError("every run needs a value here")
            values[cell] = ("" if is_text else math.nan) if missing else parse(name, cell, table)
    return values


def _text(name: str, cell: str, table: Table) -> str:
    text = unicodedata.normalize("NFC", " ".join((cell[1:] if cell == as_text(cell[1:]) else cell).split()))
    if name == "seed" and (text.casefold() in _MISSING or _ROUNDED.fullmatch(text)):
        return ""  # it does not tell runs apart, so it must not make them repeats
    if name == "seed" or name.startswith(FURTHER):
        return re.sub(r"^(-?\d+)\.0$", r"\1", text)  # pandas writes 5 as 5.0 in a column with gaps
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
