"""Rank tests between conditions, of effort and diversity (Ferguson et al.'s Figs. 1.3 to 1.6) and endings (Zhan)."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ...engine.kernels.arrays import Floats
from ..records.study_table import DIVERSITY
from ..schema.study import cheapest_count
from . import charts
from .groups import ConditionRuns, Panel, validation_of
from .paper import PaperTable
from .parts import Listing, ReportSection
from .statistics import LEVEL, holm, kruskal, mann_whitney, quantile_interval, welch

# The measures that are drawn: each one's axis, and whether that is logarithmic.
_DIVERSITY_CHARTS = {
    "phenotypic_diversity": ("Shannon diversity of phenotypes, in bits", False),
    "mrca_changes": ("changes of the most recent common ancestor", True),
    "mean_pairwise_distance": ("mean pairwise distance between living taxa", True),
}
_ENDING_CHARTS = {"mean_size": ("mean program size in the last generation", False)}
RANK_TESTS = (
    "Within each problem, a Kruskal–Wallis test is followed by Mann–Whitney tests with Holm's correction. "
    f"A difference is marked where both are significant at {LEVEL}."
)
RANK_METHOD = (
    "a Kruskal–Wallis test, then two-sided Mann–Whitney tests with Holm's correction within each problem, "
    f"both at the level {LEVEL}"
)
BOXES = "A box spans the quartiles, with the median marked, and its line spans all the values."


def diversity(panels: Sequence[Panel]) -> ReportSection | None:
    text = f"Measured in the generation of the first solution, so only solved runs count. {RANK_TESTS}"
    marks = "* differs from the control; ‡ cohort differs from down-sampled at the same rate."
    return _section("Diversity", "diversity", text, marks, panels, DIVERSITY, _DIVERSITY_CHARTS, at_solution=True)


def endings(panels: Sequence[Panel]) -> ReportSection | None:
    text = f"Mean size and lowest total error in each run's last generation. {RANK_TESTS} "
    text += "Welch's t-test compares the means."
    measures, marks = ("mean_size", "best_error"), "* differs from the control."
    return _section(
        "Last generation", "last-generation", text, marks, panels, measures, _ENDING_CHARTS, at_solution=False
    )


def _section(
    title: str,
    name: str,
    text: str,
    legend: str,
    panels: Sequence[Panel],
    measures: Sequence[str],
    drawn: Mapping[str, tuple[str, bool]],
    at_solution: bool,
) -> ReportSection | None:
    summaries, tests, pictures = [], [], []
    for measure in measures:
        samples = {group: group.values(measure, at_solution) for panel in panels for group in panel}
        if not any(map(len, samples.values())):
            continue
        rows, marks = compare(measure, panels, samples, schemes=at_solution, means=not at_solution)
        summaries += describe(measure, samples)
        tests += rows
        if measure in drawn:
            axis, logarithmic = drawn[measure]
            picture = measure.replace("_", "-")
            absent = "no solution measured" if at_solution else "not measured"
            caption = f"{BOXES} {legend}"
            pictures.append(charts.boxes(picture, caption, axis, panels, samples, marks, logarithmic, absent))
    listings = [
        Listing.of(name, "Each measure, with a 95% interval for its median", summaries),
        Listing.of(f"{name}-tests", "Tests", tests),
    ]
    return ReportSection(title, text, pictures, listings) if summaries else None


def stops(group: ConditionRuns) -> Floats:
    """The evaluations that its unsolved runs were given, where they are known."""
    unsolved = group.runs[group.runs["solved"] == 0]
    return unsolved["budget"].fillna(unsolved["evaluations"]).dropna().to_numpy(float)


def costs(group: ConditionRuns) -> Floats:
    """Every run's evaluations to a solution, in ascending order, and infinite where its rank is unknown.

    That is so for a censored run, and for a solved one that cost more than some censored run was given.
    """
    solved, censored = group.values("evaluations", solved_only=True), stops(group)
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
    medians = {group: float(np.median(values)) for group, values in samples.items() if len(values)}
    cells = {group: (-median, f"{median:,.0f}") for group, median in medians.items()}
    what = f"Median {axis}, over the cheapest {share:.0%} of the runs, where that many are known to have found one."
    method = f"{RANK_METHOD}; taking the cheapest runs as a sample makes the p-values too small"
    return ReportSection(
        "Effort",
        f"Evaluations up to the first solution, for the cheapest {share:.0%} of each condition's runs. {RANK_TESTS}",
        [charts.boxes("effort", caption, axis, panels, samples, marks, logarithmic=True, absent="too few solved")],
        [
            Listing.of("effort", "Median of the cheapest runs", [effort_summary(group, share) for group in samples]),
            Listing.of("effort-tests", "Tests against the control", tests),
        ],
        [PaperTable.of("effort", what, method, panels, cells, marks)],
    )


def effort_summary(group: ConditionRuns, share: float) -> dict[str, Any]:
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
        and (len(cohorts) == len(others) == 1 or cohort.name.replace("cohort", "down-sampled") == other.name)
    ]


def describe(measure: str, samples: Mapping[ConditionRuns, Floats]) -> list[dict[str, Any]]:
    return [
        group.key
        | {"measure": measure, "runs": len(values), "mean": values.mean(), "median": np.median(values)}
        | dict(zip(("median_low", "median_high"), quantile_interval(values), strict=True))
        for group, values in samples.items()
        if len(values)
    ]
