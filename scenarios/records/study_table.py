"""A study's `runs.csv`: its columns, and its rows as they are written and as a spreadsheet may have saved them."""

import json
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from ...engine.errors import InputError, excerpt
from ..formats.tables import Table, as_text
from ..scores import SCORE_KEYS

DIVERSITY = (
    "phenotypic_diversity",
    "unique_phenotypes",
    "genotypic_diversity",
    "mrca_changes",
    "mrca_depth",
    "mean_pairwise_distance",
    "phylogenetic_diversity",
    "evolutionary_distinctiveness",
)
SURVIVAL = {"all": "survival_all", "down-sampled": "survival_down_sampled", "cohort": "survival_cohort"}
"""The specialist's survival under each scheme."""

FLAGS = ("solved", "generalised", "generalised_simplified")
SCORES = tuple(key for keys in SCORE_KEYS.values() for key in keys)
"""A table has only those that some run has."""

_PUBLISHED = ("experiment", "problem", "method", "sampling", "rate", "solved", "generation", "evaluations", *DIVERSITY)
_IDENTITY = ("condition", "replicate", "seed")
COLUMNS = {
    "evolution": (
        *_PUBLISHED,
        *_IDENTITY,
        *("mean_size", "best_error", "seconds", "last_generation", *FLAGS[1:], *SCORES, "budget"),
        *("program", "fingerprint"),
    ),
    "specialists": (
        *("experiment", "population", "cases", "pass_rate", "rate"),
        *SURVIVAL.values(),
        *_IDENTITY,
        "seconds",
    ),
}
_TEXT = ("experiment", "problem", "method", "sampling", "condition", "program", "fingerprint")
_TRUTHS = {"true": True, "false": False}


def runs_cells(rows: Sequence[dict[str, Any]], kind: str) -> list[list[str]]:
    """A header and the rows: the kind's columns, and then the varied keys."""
    filled = dict.fromkeys(name for row in rows for name in row)
    names = [name for name in dict.fromkeys([*COLUMNS[kind], *filled]) if name in filled or name not in SCORES]
    return [list(map(as_text, names)), *([_cell(name, row.get(name, "")) for name in names] for row in rows)]


def _cell(name: str, value: Any) -> str:
    if isinstance(value, float) and name in DIVERSITY:
        return f"{value:.7g}"
    return as_text(value) if isinstance(value, str) else json.dumps(value) if isinstance(value, list) else str(value)


def run_cells(table: Table, kind: str, conditions: Collection[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """The line and the filled cells of each row that is a whole run of one of the conditions."""
    names = {as_text(name).strip(): name for name in conditions}
    for line, row in zip(table.lines[1:], table.rows[1:], strict=True):
        cells = {name: cell for name, cell in zip(table.rows[0], row, strict=False) if name and cell}
        if cells.get("condition") in names and cells.get("replicate", "").isdecimal() and COLUMNS[kind][-1] in cells:
            yield line, cells | {"condition": names[cells["condition"]]}


def row_of(cells: dict[str, str], table: Table, kind: str) -> dict[str, Any]:
    """A varied key's value stays text, as it is only ever written out again."""

    def value(name: str, cell: str) -> Any:
        if name in _TEXT or name not in COLUMNS[kind]:
            return cell
        found = _TRUTHS.get(cell.lower()) if name in FLAGS else table.number(cell)
        if found is None:
            raise InputError(f"{name} cannot be {excerpt(cell)}")
        return found

    return {name: value(name, cell) for name, cell in cells.items()}
