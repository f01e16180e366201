"""The share of runs that had succeeded, against the evaluations spent."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from . import charts, drawing
from .groups import ConditionRuns, Panel, Validation, labels_of, validation_of
from .lines import INTERVALS, Curve, draw_curves
from .measures import stops
from .parts import Listing, Picture, ReportSection
from .statistics import share_interval


def cumulative(panels: Sequence[Panel]) -> ReportSection | None:
    found = validation_of(panels)
    tables = {group: _steps(group, found.held_out) for panel in panels for group in panel}
    known = {group: table for group, table in tables.items() if table is not None}
    if not any(table["successes"].any() for table in known.values()):
        return None
    what = "a solution that generalises" if found.held_out else found.solution
    text = (
        f"The share of all a condition's runs that had found {what} within so many evaluations. "
        "Nothing is estimated for a run beyond the point at which it was stopped."
    )
    if len(known) < len(tables):
        text += " A condition is left out if one of its solutions lacks its evaluations or a check that others have."
    caption = (
        f"{INTERVALS} 95% Wilson intervals. A curve ends where its last run did. It turns faint once an unsolved run "
        "has been stopped: from there it is a lower bound, as that run might have succeeded."
    )
    draw = partial(_curves, panels, known, f"runs with {'a solution' if not found.held_out else what}")
    rows = pd.concat([pd.DataFrame(group.key | dict(table.items())) for group, table in known.items()])
    pictures = [Picture("cumulative-success", caption, draw) if charts.fits(panels) else None]
    return ReportSection(
        "Success by evaluations", text, pictures, [Listing("cumulative-success", "Steps", rows, False)]
    )


def _steps(group: ConditionRuns, held_out: bool) -> pd.DataFrame | None:
    """A row wherever a run ended. `stopped` counts the unsolved runs that were given fewer evaluations than that."""
    solved, runs = group.runs[group.runs["solved"] == 1], len(group.runs)
    if solved["evaluations"].isna().any() or (held_out and Validation.of(solved).unchecked):
        return None
    costs = np.sort((solved[solved["generalised"] == 1] if held_out else solved)["evaluations"])
    ends = np.sort(stops(group))
    evaluations = np.unique(np.concatenate([solved["evaluations"], ends]))
    if not len(evaluations):
        return None
    successes, stopped = np.searchsorted(costs, evaluations, "right"), np.searchsorted(ends, evaluations)
    bounds = np.array([share_interval(count, runs) for count in successes.tolist()])
    bounds[stopped > 0] = math.nan
    counts = {"evaluations": evaluations, "successes": successes, "stopped": stopped, "runs": runs}
    return pd.DataFrame(counts | {"share": successes / runs, "share_low": bounds[:, 0], "share_high": bounds[:, 1]})


def _curves(
    panels: Sequence[Panel], tables: dict[ConditionRuns, pd.DataFrame], axis: str, sheet: drawing.Sheet
) -> Figure:
    looks = drawing.looks(labels_of(panels))
    figure, all_axes = sheet.grid(len(panels), 2.9, across=2, sharey=True)
    drawn = [{group: tables[group] for group in panel if group in tables} for panel in panels]
    costs = [[table["evaluations"] for table in own.values()] or [pd.Series([1])] for own in drawn]
    # On a plain axis, a condition that needs a small part of the longest budget would be an upright line.
    logarithmic = all(it.min() > 0 for own in costs for it in own) and any(
        10 * min(it.median() for it in own) < max(map(max, own)) for own in costs
    )
    for axes, panel, own, spent in zip(all_axes, panels, drawn, costs, strict=True):
        start = min(map(min, spent)) / 1.5 if logarithmic else 0
        axes.set(xscale="log" if logarithmic else "linear", ylim=(-0.03, 1.03))
        axes.set_xlim(start, max(1, *map(max, spent)) * 1.03)
        curves = []
        for group, table in own.items():
            x, share = np.r_[start, table["evaluations"]], np.r_[0, table["share"]]
            first = share_interval(0, len(group.runs))
            low, high = np.r_[first[0], table["share_low"]], np.r_[first[1], table["share_high"]]
            curves.append(Curve(x, share, low, high, looks[group.label], 1 + int((table["stopped"] == 0).sum())))
        draw_curves(axes, curves, steps=True)
        axes.yaxis.set_major_formatter(PercentFormatter(1, 0))
        drawing.plain_ticks(axes.xaxis, logarithmic)
        drawing.title(axes, panel[0].problem)
        axes.grid()
    sheet.label(figure, "evaluations", axis)
    drawing.legend(figure, looks)
    return figure
