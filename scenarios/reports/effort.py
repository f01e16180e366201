"""The evaluations that the cheapest runs needed for a solution: Ferguson et al.'s Fig. 1.3."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from ...engine.kernels.arrays import Floats
from ..schema.study import cheapest_count
from . import charts
from .comparisons import BOXES, METHOD, compare
from .groups import ConditionRuns, Panel
from .parts import Listing, ReportSection
from .statistics import quantile_interval
from .validation import validation_of


def costs(group: ConditionRuns) -> Floats:
    """Every run's evaluations to a solution, in ascending order, and infinite where its rank is unknown.

    That is so for a censored run, and for a solved one that cost more than some censored run was given.
    """
    solved = group.values("evaluations", solved_only=True)
    unsolved = group.runs[group.runs["solved"] == 0]
    censored = unsolved["budget"].fillna(unsolved["evaluations"]).dropna().to_numpy()
    known = np.sort(solved[solved <= censored.min(initial=math.inf)]) if len(solved) == group.solved else solved[:0]
    return np.concatenate([known, np.full(len(group.runs) - len(known), math.inf)])


def cheapest(group: ConditionRuns, share: float) -> Floats:
    """The costs that count, or none if they are not all known."""
    counted = costs(group)[: cheapest_count(share, len(group.runs))]
    return counted if np.isfinite(counted).all() else counted[:0]


def effort(panels: Sequence[Panel], share: float) -> ReportSection | None:
    samples = {group: cheapest(group, share) for panel in panels for group in panel}
    if not any(map(len, samples.values())):
        return None
    tests, marks = compare("evaluations", panels, samples)
    caption = f"{BOXES} * differs from the control."
    axis = f"evaluations to {validation_of(panels).solution}"
    return ReportSection(
        "Effort",
        f"Evaluations up to the first solution, for the cheapest {share:.0%} of each condition's runs. {METHOD}",
        [charts.boxes("effort", caption, axis, panels, samples, marks, logarithmic=True, absent="too few solved")],
        [
            Listing.of("effort", "Median of the cheapest runs", [_summary(group, share) for group in samples]),
            Listing.of("effort-tests", "Tests against the control", tests),
        ],
    )


def _summary(group: ConditionRuns, share: float) -> dict[str, Any]:
    every, counted = costs(group), cheapest_count(share, len(group.runs))
    median = float(np.median(every[:counted]))
    # The median of the cheapest runs is a quantile of all of them, and has that quantile's interval.
    low, high = quantile_interval(every, counted / len(every) / 2)
    counts = {"runs": len(every), "solved": group.solved, "counted": counted}
    return (
        group.key
        | counts
        | {"median": median if median < math.inf else math.nan, "median_low": low, "median_high": high}
    )
