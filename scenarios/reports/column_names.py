"""What each heading of a table of runs stands for."""

import re
from collections.abc import Sequence

from ...engine.errors import InputError
from ..records.study_table import COLUMNS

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


def column_names(headings: Sequence[str], kind: str) -> list[str]:
    """Our name for each column that a study of this kind has, and a further one for every other."""
    known = {position: name for name in COLUMNS[kind] for position in positions_of(name, headings)[:1]}
    names: list[str] = []
    for position, heading in enumerate(headings):
        further = FURTHER + (heading or f"column {position + 1}")
        names.append(known.get(position) or (f"{further} (column {position + 1})" if further in names else further))
    return names
