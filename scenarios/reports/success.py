"""How often each condition found a solution: Ferguson et al.'s Figs. 1.1 and 1.2, and Zhan's Tables 2 and 3."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.ticker import PercentFormatter

from . import charts, drawing
from .groups import Group, Panel
from .parts import Listing, Picture, Section
from .statistics import LEVEL, fisher, holm, share_interval

COLUMNS = (
    *("experiment", "problem", "sampling", "rate", "solved", "runs", "control_solved", "control_runs", "p", "p_holm"),
    *("condition", "control"),
)
_PHASE_ENDS = (0.1, 0.3, 0.5, 1.0)


def has_common_budget(panels: Sequence[Panel]) -> bool:
    """Rounds stop each condition at a budget of its own, so their counts of solutions cannot be compared."""
    return not any(len(group.values("budget")) for panel in panels for group in panel)


def success(panels: Sequence[Panel]) -> Section:
    overview = Listing.of("conditions", "Each condition", [_overview(group) for panel in panels for group in panel])
    if not has_common_budget(panels):
        text = "Each condition ran until enough of its runs had a solution, and the rest were censored at that budget."
        return Section("Runs", text, [], [overview, Listing("success", "", pd.DataFrame(columns=list(COLUMNS)), False)])
    rows, marks = [], {}
    for control, *others in panels:
        p_values = [fisher(group.solved, len(group.runs), control.solved, len(control.runs)) for group in others]
        for group, p, p_holm in zip(others, p_values, holm(p_values), strict=True):
            counts = group.solved, len(group.runs), control.solved, len(control.runs)
            rows.append(
                (
                    group.experiment,
                    group.problem,
                    group.sampling,
                    group.rate,
                    *counts,
                    p,
                    p_holm,
                    group.condition,
                    control.condition,
                )
            )
            marks[group] = "*" if p_holm < LEVEL else ""
    caption = "Lines are 95% Wilson intervals. * differs from the control, which is the first row."
    tests = Listing("success", "Tests against the control", pd.DataFrame(rows, columns=list(COLUMNS)))
    return Section(
        "Success",
        "Each condition is tested against its problem's control with Fisher's exact test. "
        f"Holm's correction is over the conditions of one problem, and the level is {LEVEL}.",
        [charts.success_bars("success", caption, panels, marks)],
        [overview, tests],
    )


def _overview(group: Group) -> dict[str, Any]:
    runs = group.runs
    low, high = share_interval(group.solved, len(runs))
    row = group.key | {"solved": group.solved, "runs": len(runs), "share": group.solved / len(runs)}
    return row | {
        "share_low": low,
        "share_high": high,
        "generalised": (runs["generalised"] * runs["solved"]).sum(min_count=1),
        "mean_generations": runs["last_generation"].mean(),
        "mean_size": runs["mean_size"].mean(),
        "mean_seconds": runs["seconds"].mean(),
    }


def phases(panels: Sequence[Panel]) -> Section | None:
    """Only for problems whose unsolved runs all ended in one generation."""
    ends = {id(panel): _phase_ends(panel) for panel in panels}
    panels = [panel for panel in panels if ends[id(panel)]]
    if not panels:
        return None
    shares = {group: _by_phase(group, ends[id(panel)]) for panel in panels for group in panel}
    listing = Listing.of("phases", "Success by phase", [row for rows in shares.values() for row in rows])
    text = "Of the runs still going at the start of a phase, the share that found a solution in it."
    return Section("Success by phase", text, [_phase_bars(panels, shares)], [listing])


def _phase_ends(panel: Panel) -> list[int]:
    runs = pd.concat(group.runs for group in panel)
    solved, limits = runs["generation"][runs["solved"] == 1], runs["last_generation"][runs["solved"] == 0].unique()
    if solved.empty or solved.isna().any() or len(limits) > 1 or np.isnan(limits).any():
        return []
    limit = limits[0] if len(limits) else solved.max()
    return [] if limit < max(solved.max(), 10) else [round(share * limit) for share in _PHASE_ENDS]


def _by_phase(group: Group, ends: list[int]) -> list[dict[str, Any]]:
    generations, rows = group.values("generation", solved_only=True), []
    for after, through in pairwise([-1, *ends]):
        going = len(group.runs) - int((generations <= after).sum())
        solved = int(((after < generations) & (generations <= through)).sum())
        low, high = share_interval(solved, going) if going else (np.nan, np.nan)
        counts = {"from": after + 1, "to": through, "going": going, "solved": solved}
        rows.append(
            group.key | counts | {"share": solved / going if going else np.nan, "share_low": low, "share_high": high}
        )
    return rows


def _phase_bars(panels: Sequence[Panel], shares: dict[Group, list[dict[str, Any]]]) -> Picture | None:
    if not charts.fits(panels):
        return None
    colours = drawing.colours(charts.labels_of(panels))
    figure, all_axes = drawing.grid(len(panels), 2.8, across=2, sharey=True)
    for axes, panel in zip(all_axes, panels, strict=True):
        for place, group in enumerate(panel):
            table = pd.DataFrame(shares[group])
            middles = np.arange(len(table)) + 0.8 * ((place + 0.5) / len(panel) - 0.5)
            axes.bar(middles, table["share"].fillna(0), 0.8 / len(panel), color=colours[group.label])
            axes.vlines(middles, table["share_low"], table["share_high"], "#222222", linewidth=0.8)
        axes.set_xticks(range(len(table)), [f"{row['from']}–{row['to']}" for row in shares[panel[0]]])
        axes.set(xlabel="generations", ylabel="solved, of those still going")
        axes.yaxis.set_major_formatter(PercentFormatter(1, 0))
        axes.grid(axis="y")
        drawing.title(axes, panel[0].problem)
    drawing.legend(figure, colours)
    return Picture("phases", "Lines are 95% Wilson intervals.", drawing.svg(figure))
