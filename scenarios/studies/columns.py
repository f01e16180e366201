"""The columns of a table of runs."""

import json
from collections.abc import Sequence
from typing import Any

from ..formats.tables import as_text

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

_PUBLISHED = ("experiment", "problem", "method", "sampling", "rate", "solved", "generation", "evaluations", *DIVERSITY)
_IDENTITY = ("condition", "replicate", "seed")
COLUMNS = {
    "evolution": (
        *_PUBLISHED,
        *_IDENTITY,
        *("mean_size", "best_error", "seconds", "last_generation", "generalised", "budget", "fingerprint"),
    ),
    "specialists": (
        *("experiment", "population", "cases", "pass_rate", "rate"),
        *SURVIVAL.values(),
        *_IDENTITY,
        "seconds",
    ),
}


def runs_cells(rows: Sequence[dict[str, Any]], kind: str) -> list[list[str]]:
    """A header and the rows: the kind's columns, and then the varied keys."""
    names = list(dict.fromkeys([*COLUMNS[kind], *(name for row in rows for name in row)]))
    return [list(map(as_text, names)), *([_cell(name, row.get(name, "")) for name in names] for row in rows)]


def _cell(name: str, value: Any) -> str:
    if isinstance(value, float) and name in DIVERSITY:
        return f"{value:.7g}"
    return as_text(value) if isinstance(value, str) else json.dumps(value) if isinstance(value, list) else str(value)
