"""How each condition of a study stands, with whatever runs have finished. The figures are those of its report.

SciPy and pandas take a second to load, so they wait until there is a run to sum up.
"""

import math
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

import numpy as np

from ..records.study_folder import Row
from ..records.study_table import SURVIVAL
from ..scores import SCORE_KEYS, SCORE_NAMES
from .counts import counts_of
from .replicates import EvolutionTrial
from .study import Condition, Study

Unit = Literal["share", "regression", "classification", "evaluations"]


class Standing(NamedTuple):
    condition: Condition
    rows: Sequence[Row]
    """Its finished runs, by replicate."""
    measure: str
    """What `value` is, in a few words."""
    unit: Unit
    value: float = math.nan
    low: float = math.nan
    high: float = math.nan
    """The ends of a 95% interval. NaN where there are too few runs."""
    successes: int | None = None
    """The runs that a share counts, or an effort study's solutions."""


def standings(study: Study, rows: Iterable[Row], earlier: Iterable[Standing] = ()) -> list[Standing]:
    """Those of `earlier` whose runs are the same are not worked out again."""
    grouped: dict[str, list[Row]] = {condition.name: [] for condition in study.conditions}
    for row in sorted(rows, key=lambda row: row["replicate"]):
        grouped.get(row["condition"], []).append(row)
    known = {it.condition: it for it in earlier if it.rows == grouped.get(it.condition.name)}
    return [known.get(each) or _standing(study, each, grouped[each.name]) for each in study.conditions]


def _standing(study: Study, condition: Condition, rows: Sequence[Row]) -> Standing:
    if not isinstance(condition.trial, EvolutionTrial):
        return Standing(condition, rows, "median cohort survival", "share", *_median(rows, SURVIVAL["cohort"]))
    if study.effort:
        solved = sum(row["solved"] for row in rows)
        effort = _effort(rows, study.effort.cheapest) if len(rows) >= condition.replicates else (math.nan,) * 3
        return Standing(condition, rows, "median evals", "evaluations", *effort, successes=solved)
    problem = condition.trial.scenario.problem
    is_held_out = bool(len(problem.validation))
    if problem.task != "exact":
        measure = f"median {'held-out' if is_held_out else 'training'} {SCORE_NAMES[problem.task]}"
        return Standing(condition, rows, measure, problem.task, *_median(rows, SCORE_KEYS[problem.task][is_held_out]))
    measure, counts = "generalise" if is_held_out else "solved", counts_of(rows).get(condition.name)
    count = None if counts is None else counts.generalised if is_held_out else counts.solved
    if count is None:
        return Standing(condition, rows, measure, "share")
    from ..reports.statistics import share_interval

    return Standing(condition, rows, measure, "share", count / len(rows), *share_interval(count, len(rows)), count)


def _median(rows: Sequence[Row], column: str) -> tuple[float, float, float]:
    values = np.array([row[column] for row in rows if isinstance(row.get(column), int | float)], float)
    if not len(values):
        return math.nan, math.nan, math.nan
    from ..reports.statistics import quantile_interval

    return float(np.median(values)), *quantile_interval(values)


def _effort(rows: Sequence[Row], share: float) -> tuple[float, float, float]:
    """Nothing until all of the cheapest runs are known."""
    import pandas as pd

    from ..reports.groups import ConditionRuns
    from ..reports.measures import cheapest, effort_summary

    runs = pd.DataFrame(rows, columns=["solved", "evaluations", "budget"]).astype(float)
    group = ConditionRuns("", "", "", "", "", "", 1, runs, "")
    if not len(cheapest(group, share)):
        return math.nan, math.nan, math.nan
    summary = effort_summary(group, share)
    return summary["median"], summary["median_low"], summary["median_high"]
