"""Sets results beside those of another table of runs, such as a paper's."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from ...engine.kernels.arrays import Floats
from ..records.study_table import DIVERSITY, SCORES
from .fits import with_solutions
from .groups import ConditionRuns, Panel
from .measures import cheapest
from .parts import Listing, ReportSection
from .statistics import fisher, holm, mann_whitney
from .success import has_common_budget


def against(
    panels: Sequence[Panel], reference: Mapping[str, list[Panel]], name: str, share: float
) -> ReportSection | None:
    others = [group for its_panels in reference.values() for panel in its_panels for group in panel]
    matches = {group: _matches(group, others) for panel in panels for group in panel}
    counts = [
        group.key
        | {"solved": group.solved, "runs": len(group.runs), "other_solved": other.solved, "other_runs": len(other.runs)}
        | {"p": fisher(group.solved, len(group.runs), other.solved, len(other.runs))}
        for group, candidates in matches.items()
        for other in candidates[:1]
        if with_solutions([[group, other]])
        and has_common_budget([*panels, [other]])
        and (other.experiment == group.experiment or len(reference) == 1)
    ]
    samplers: dict[str, Callable[[ConditionRuns], Floats]] = {"evaluations": partial(cheapest, share=share)}
    samplers |= {measure: partial(ConditionRuns.values, column=measure, solved_only=True) for measure in DIVERSITY}
    samplers |= {score: partial(ConditionRuns.values, column=score) for score in SCORES}
    measures = [row for measure, sample in samplers.items() for row in _corrected(_medians(measure, sample, matches))]
    if not counts and not measures:
        return None
    text = (
        f"The same conditions in {name}. Counts are compared by Fisher's exact test and measures by the Mann–Whitney "
        "test, and Holm's correction is over all the rows of one measure. The cheapest runs are no independent sample, "
        "so p is too small for evaluations."
    )
    listings = [
        Listing.of("against-success", "Success", _corrected(counts)),
        Listing.of("against-measures", "Effort, diversity and scores", measures),
    ]
    return ReportSection("Against the reference", text, [], listings)


def _matches(group: ConditionRuns, others: Sequence[ConditionRuns]) -> list[ConditionRuns]:
    """The same condition on the same problem, by name or else by its settings; in the same experiment first."""
    # A reference that lacks a column of --by is not split.
    same_problem = [other for other in others if other.problem == group.problem and other.split in ("", group.split)]
    found = [other for other in same_problem if other.name == group.name or other.family == group.family] or [
        other
        for other in same_problem
        if not other.runs["condition"].iloc[0]
        and (other.method, other.sampling, other.rate) == (group.method, group.sampling, group.rate)
    ]
    return sorted(found, key=lambda other: (other.experiment != group.experiment, other.split != group.split))


def _medians(
    measure: str, sample: Callable[[ConditionRuns], Floats], matches: Mapping[ConditionRuns, list[ConditionRuns]]
) -> list[dict[str, Any]]:
    rows = []
    for group, candidates in matches.items():
        ours, other = sample(group), next((other for other in candidates if len(sample(other))), None)
        if len(ours) and other:
            theirs = sample(other)
            rows.append(
                group.key
                | {"measure": measure, "runs": len(ours), "median": np.median(ours)}
                | {"other_experiment": other.experiment, "other_runs": len(theirs), "other_median": np.median(theirs)}
                | {"p": mann_whitney(ours, theirs)}
            )
    return rows


def _corrected(rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return [row | {"p_holm": p} for row, p in zip(rows, holm([row["p"] for row in rows]), strict=True)]
