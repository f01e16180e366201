"""Diversity at the solution (Ferguson et al.'s Figs. 1.4 to 1.6), and sizes and errors at the end (Zhan)."""

from collections.abc import Mapping, Sequence

from ..records.study_table import DIVERSITY
from . import charts
from .comparisons import BOXES, METHOD, compare, describe
from .groups import Panel
from .parts import Listing, ReportSection

# The measures that are drawn: each one's axis, and whether that is logarithmic.
_DIVERSITY_CHARTS = {
    "phenotypic_diversity": ("Shannon diversity of phenotypes, in bits", False),
    "mrca_changes": ("changes of the most recent common ancestor", True),
    "mean_pairwise_distance": ("mean pairwise distance between living taxa", True),
}
_ENDING_CHARTS = {"mean_size": ("mean program size in the last generation", False)}


def diversity(panels: Sequence[Panel]) -> ReportSection | None:
    text = f"Measured in the generation of the first solution, so only solved runs count. {METHOD}"
    marks = "* differs from the control; ‡ cohort differs from down-sampled at the same rate."
    return _section("Diversity", "diversity", text, marks, panels, DIVERSITY, _DIVERSITY_CHARTS, at_solution=True)


def endings(panels: Sequence[Panel]) -> ReportSection | None:
    text = (
        f"Mean size and lowest total error in each run's last generation. {METHOD} Welch's t-test compares the means."
    )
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
