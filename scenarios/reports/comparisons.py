"""Rank tests of one measure between the conditions of each problem."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ...engine.kernels.arrays import Floats
from .groups import ConditionRuns, Panel
from .statistics import LEVEL, holm, kruskal, mann_whitney, quantile_interval, welch

METHOD = (
    "Within each problem, a Kruskal–Wallis test is followed by Mann–Whitney tests with Holm's correction. "
    f"A difference is marked where both are significant at {LEVEL}."
)
BOXES = "A box spans the quartiles, with the median marked, and its line spans all the values."


def compare(
    measure: str,
    panels: Sequence[Panel],
    samples: Mapping[ConditionRuns, Floats],
    schemes: bool = False,
    means: bool = False,
) -> tuple[list[dict[str, Any]], dict[ConditionRuns, str]]:
    """A row for each test, and marks: * against the control, and with `schemes` ‡ for cohort against down-sampled."""
    rows: list[dict[str, Any]] = []
    marks: dict[ConditionRuns, str] = {}
    for panel in panels:
        pairs = [(group, panel[0], "*") for group in panel[1:]] + (_paired_schemes(panel) if schemes else [])
        pairs = [pair for pair in pairs if len(samples[pair[0]]) and len(samples[pair[1]])]
        overall = kruskal([samples[group] for group in panel])
        p_values = [mann_whitney(samples[group], samples[other]) for group, other, _ in pairs]
        for (group, other, mark), p, p_holm in zip(pairs, p_values, holm(p_values), strict=True):
            medians = {"median": np.median(samples[group]), "other_median": np.median(samples[other])}
            tests = {"p_kruskal": overall, "p": p, "p_holm": p_holm}
            tests |= {"p_welch": welch(samples[group], samples[other])} if means else {}
            rows.append(group.key | {"other": other.condition, "measure": measure} | medians | tests)
            if overall < LEVEL and p_holm < LEVEL:
                marks[group] = marks.get(group, "") + mark
    return rows, marks


def _paired_schemes(panel: Panel) -> list[tuple[ConditionRuns, ConditionRuns, str]]:
    """Pairs whose names differ in nothing but the scheme, or which are each the only one of their kind."""
    cohorts, others = ([g for g in panel[1:] if g.sampling == scheme] for scheme in ("cohort", "down-sampled"))
    return [
        (cohort, other, "‡")
        for cohort in cohorts
        for other in others
        if (cohort.rate, cohort.method) == (other.rate, other.method)
        and (len(cohorts) == len(others) == 1 or cohort.label.replace("cohort", "down-sampled") == other.label)
    ]


def describe(measure: str, samples: Mapping[ConditionRuns, Floats]) -> list[dict[str, Any]]:
    return [
        group.key
        | {"measure": measure, "runs": len(values), "mean": values.mean(), "median": np.median(values)}
        | dict(zip(("median_low", "median_high"), quantile_interval(values), strict=True))
        for group, values in samples.items()
        if len(values)
    ]
