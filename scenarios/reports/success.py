"""How often each condition found a solution: Ferguson et al.'s Figs. 1.1 and 1.2, and Zhan's Tables 2 and 3."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from . import charts, drawing
from .groups import ConditionRuns, Panel, Validation, labels_of, validation_of
from .paper import PaperTable
from .parts import Listing, Picture, ReportSection
from .statistics import LEVEL, fisher, holm, share_interval

COLUMNS = (
    *("experiment", "problem", "sampling", "rate", "solved", "runs", "control_solved", "control_runs", "p", "p_holm"),
    *("condition", "control"),
)
METHOD = (
    "Each condition is tested against its problem's control with Fisher's exact test. "
    f"Holm's correction is over the conditions of one problem, and the level is {LEVEL}."
)
CAPTION = "Lines are 95% Wilson intervals. * differs from its problem's control."
_PHASE_ENDS = (0.1, 0.3, 0.5, 1.0)


def has_common_budget(panels: Sequence[Panel]) -> bool:
    """Rounds stop each condition at a budget of its own, so their counts of solutions cannot be compared."""
    return not any(len(group.values("budget")) for panel in panels for group in panel)


def success(panels: Sequence[Panel]) -> ReportSection:
    overview = Listing.of("conditions", "Each condition", [_overview(group) for panel in panels for group in panel])
    if not has_common_budget(panels):
        text = "Each condition ran until enough of its runs had a solution, and the rest were censored at that budget."
        return ReportSection(
            "Runs", text, [], [overview, Listing("success", "", pd.DataFrame(columns=list(COLUMNS)), False)]
        )
    counts, found = {group: group.solved for panel in panels for group in panel}, validation_of(panels)
    tests, marks = _against_control(panels, counts, "solved")
    rows = [test | {"sampling": group.sampling, "rate": group.rate} for group, test in tests.items()]
    return ReportSection(
        "Success on the training cases" if found.held_out else "Success",
        METHOD,
        [charts.success_bars("success", CAPTION, f"runs that found {found.solution}", panels, counts, marks)],
        [overview, Listing("success", "Tests against the control", pd.DataFrame(rows, columns=list(COLUMNS)))],
        [_counts_table("success", f"Runs that found {found.solution}", panels, counts, marks)],
    )


def _counts_table(
    name: str,
    what: str,
    panels: Sequence[Panel],
    counts: Mapping[ConditionRuns, int],
    marks: Mapping[ConditionRuns, str],
) -> PaperTable:
    runs, *others = {len(group.runs) for panel in panels for group in panel}
    values = {
        group: (count / len(group.runs), f"{count}/{len(group.runs)}" if others else str(count))
        for group, count in counts.items()
    }
    what += ", out of those made." if others else f", out of {runs:,}."
    method = f"Fisher's exact test, two-sided, with Holm's correction within each problem, at the level {LEVEL}"
    return PaperTable.of(name, what, method, panels, values, marks)


def _against_control(
    panels: Sequence[Panel], counts: Mapping[ConditionRuns, int], name: str
) -> tuple[dict[ConditionRuns, dict[str, Any]], dict[ConditionRuns, str]]:
    """Each condition's row, with Fisher's p before and after Holm's correction, and marks for those that differ."""
    tests: dict[ConditionRuns, dict[str, Any]] = {}
    for control, *others in panels:
        theirs = {f"control_{name}": counts[control], "control_runs": len(control.runs)}
        p_values = [fisher(counts[group], len(group.runs), *theirs.values()) for group in others]
        for group, p, p_holm in zip(others, p_values, holm(p_values), strict=True):
            ours = {"control": control.condition, name: counts[group], "runs": len(group.runs)}
            tests[group] = group.key | ours | theirs | {"p": p, "p_holm": p_holm}
    return tests, {group: "*" for group, test in tests.items() if test["p_holm"] < LEVEL}


def share_of(count: int | None, runs: int) -> dict[str, float]:
    figures = (count / runs, *share_interval(count, runs)) if runs and count is not None else (np.nan,) * 3
    return dict(zip(("share", "share_low", "share_high"), figures, strict=True))


def _overview(group: ConditionRuns) -> dict[str, Any]:
    runs = group.runs
    row = group.key | {"solved": group.solved, "runs": len(runs)} | share_of(group.solved, len(runs))
    return row | {
        "generalised": (runs["generalised"] * runs["solved"]).sum(min_count=1),
        "mean_generations": runs["last_generation"].mean(),
        "mean_size": runs["mean_size"].mean(),
        "mean_seconds": runs["seconds"].mean(),
    }


def phases(panels: Sequence[Panel]) -> ReportSection | None:
    """Only for problems whose unsolved runs all ended in one generation."""
    ends = {id(panel): _phase_ends(panel) for panel in panels}
    panels = [panel for panel in panels if ends[id(panel)]]
    if not panels:
        return None
    shares = {group: _by_phase(group, ends[id(panel)]) for panel in panels for group in panel}
    listing = Listing.of("phases", "Success by phase", [row for rows in shares.values() for row in rows])
    text = "Of the runs still going at the start of a phase, the share that found a solution in it."
    picture = Picture("phases", "Lines are 95% Wilson intervals.", partial(_phase_bars, panels, shares))
    return ReportSection("Success by phase", text, [picture if charts.fits(panels) else None], [listing])


def _phase_ends(panel: Panel) -> list[int]:
    runs = pd.concat(group.runs for group in panel)
    solved, limits = runs["generation"][runs["solved"] == 1], runs["last_generation"][runs["solved"] == 0].unique()
    if solved.empty or solved.isna().any() or len(limits) > 1 or np.isnan(limits).any():
        return []
    limit = limits[0] if len(limits) else solved.max()
    return [] if limit < max(solved.max(), 10) else [round(share * limit) for share in _PHASE_ENDS]


def _by_phase(group: ConditionRuns, ends: list[int]) -> list[dict[str, Any]]:
    generations, rows = group.values("generation", solved_only=True), []
    for after, through in pairwise([-1, *ends]):
        going = len(group.runs) - int((generations <= after).sum())
        solved = int(((after < generations) & (generations <= through)).sum())
        counts = {"from": after + 1, "to": through, "going": going, "solved": solved}
        rows.append(group.key | counts | share_of(solved, going))
    return rows


def _phase_bars(
    panels: Sequence[Panel], shares: dict[ConditionRuns, list[dict[str, Any]]], sheet: drawing.Sheet
) -> Figure:
    looks = drawing.looks(labels_of(panels))
    figure, all_axes = sheet.grid(len(panels), 2.8, across=2, sharey=True)
    for axes, panel in zip(all_axes, panels, strict=True):
        for place, group in enumerate(panel):
            table = pd.DataFrame(shares[group])
            middles = np.arange(len(table)) + 0.8 * ((place + 0.5) / len(panel) - 0.5)
            axes.bar(middles, table["share"].fillna(0), 0.8 / len(panel), **looks[group.label].bar)
            axes.vlines(middles, table["share_low"], table["share_high"], "#222222", linewidth=0.8)
        axes.set_xticks(range(len(table)), [f"{row['from']}–{row['to']}" for row in shares[panel[0]]])
        axes.yaxis.set_major_formatter(PercentFormatter(1, 0))
        axes.grid(axis="y")
        drawing.title(axes, panel[0].problem)
    sheet.label(figure, "generations", "solved, of those still going")
    drawing.legend(figure, looks, bars=True)
    return figure


def _once_simplified(group: ConditionRuns) -> int | None:
    passed = group.values("generalised_simplified", solved_only=True)
    return int(passed.sum()) if len(passed) == group.solved else None


def generalisation(panels: Sequence[Panel]) -> ReportSection | None:
    """Only where validation was held out, as otherwise it would repeat the section on success."""
    found = validation_of(panels)
    if not found.held_out:
        return None
    results = {group: Validation.of(group.runs) for panel in panels for group in panel}
    counts = {group: result.passed for group, result in results.items() if not result.unchecked}
    compared = [[group for group in panel if group in counts] for panel in panels if panel[0] in counts]
    common = has_common_budget(panels)
    tests, marks = _against_control(compared if common else [], counts, "generalised")
    simplified = any(len(group.values("generalised_simplified")) for group in results)
    overview = [
        group.key
        | {"generalised": counts.get(group), "solved": group.solved, "runs": len(group.runs)}
        | share_of(counts.get(group), len(group.runs))
        | ({"generalised_simplified": _once_simplified(group)} if simplified else {})
        for group in results
    ]
    text = "A run counts here if its solution also passes the validation cases, which were held out. "
    text += METHOD if common else "The conditions had different budgets, so their counts are not tested."
    if simplified:
        text += " The last column counts the solutions that pass them once simplified on the training cases."
    if len(counts) < len(overview):
        text += " A condition has no count unless all its solutions were checked on validation cases."
    axis = "runs whose solution generalises to held-out validation cases"
    caption = f"{found.verdict} Hatched bars are the runs that solved the training cases. {CAPTION}"
    return ReportSection(
        "Generalisation",
        text,
        [charts.success_bars("generalisation", caption, axis, panels, counts, marks)],
        [
            Listing.of("generalisation", "Runs whose solution generalises", overview),
            Listing.of("generalisation-tests", "Tests against the control", list(tests.values())),
        ],
        [_counts_table("generalisation", axis.capitalize(), panels, counts, marks)] if common and counts else [],
    )
