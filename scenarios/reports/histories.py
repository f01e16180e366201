"""Figures by generation, averaged over runs: Zhan's Figs. 2 to 5."""

import io
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ...engine.errors import InputError
from ..formats.files import read_text
from . import charts, drawing
from .groups import ConditionRuns, Panel
from .parts import Listing, Picture, ReportSection
from .statistics import mean_margin

MEASURES = {
    "mean_size": "mean size",
    "median_error": "median error",
    "best_error": "best error",
    "unique_programs": "unique programs",
}
_MOST_POINTS = 250
_FEWEST_RUNS = 3


def histories(panels: Sequence[Panel]) -> ReportSection | None:
    if "series" not in panels[0][0].runs:
        return None
    curves = {group: _curves(group) for panel in panels for group in panel}
    table = pd.concat([each.assign(**group.key) for group, each in curves.items()], ignore_index=True)
    if table.empty:
        return None
    table = table[
        ["experiment", "problem", "condition", "measure", "generation", "runs", "mean", "mean_low", "mean_high"]
    ]
    text = (
        "Means over the runs still going, so late generations show only the runs that had not yet found a solution. "
        "Errors are totals over all the training cases; under subsampling they need measures.every."
    )
    return ReportSection(
        "By generation", text, [_lines(panels, curves)], [Listing("by-generation", "Means", table, False)]
    )


def _curves(group: ConditionRuns) -> pd.DataFrame:
    length = group.values("last_generation").max(initial=0)
    # Round strides fall on the generations in which scheduled measures are taken.
    stride = next(
        (s for power in range(8) for s in np.array([1, 2, 5]) * 10**power if s * _MOST_POINTS >= length), 10**8
    )
    series = [_read(path, stride) for path in group.runs["series"] if path.exists()]
    by_generation = pd.concat(series or [pd.DataFrame(columns=["generation", *MEASURES], dtype=float)]).groupby(
        "generation"
    )
    going, curves = by_generation.size(), []
    for measure in MEASURES:
        curve = by_generation[measure].agg(["count", "mean", "std"])
        curve = curve[(curve["count"] == going) & (going >= min(_FEWEST_RUNS, len(series)))]
        curve = curve if len(curve) > 1 else curve.iloc[:0]
        margin = mean_margin(curve["std"].to_numpy(float), curve["count"].to_numpy(float))
        bounds = {"mean_low": (curve["mean"] - margin).clip(lower=0), "mean_high": curve["mean"] + margin}
        curves.append(curve.assign(measure=measure, runs=curve["count"], **bounds).reset_index())
    return pd.concat(curves).astype({"generation": "int64"})


def _read(path: Path, stride: int) -> pd.DataFrame:
    header, *lines = read_text(path).split("\n")
    try:
        table = pd.read_csv(io.StringIO("\n".join([header, *lines[::stride]])), dtype=float, index_col=False)
    except ValueError:
        raise InputError(f"{path}: the file is damaged; delete it to leave this run out of the curves") from None
    table = table.reindex(columns=["generation", *MEASURES])
    return table.where(np.isfinite(table))


def _lines(panels: Sequence[Panel], curves: dict[ConditionRuns, pd.DataFrame]) -> Picture | None:
    if not charts.fits(panels):
        return None
    colours = drawing.colours(charts.labels_of(panels))
    alone = len(panels) == 1
    figure, all_axes = drawing.grid(len(panels) * len(MEASURES), 2.7 if alone else 2.1, across=2 if alone else 4)
    cells = [(panel, measure) for panel in panels for measure in MEASURES]
    for axes, (panel, measure) in zip(all_axes, cells, strict=True):
        _draw(axes, [(curves[g][curves[g]["measure"] == measure], colours[g.label]) for g in panel])
        axes.set(xlabel="generation", ylabel=MEASURES[measure])
        if not alone:
            drawing.title(axes, panel[0].problem)
    drawing.legend(figure, colours)
    return Picture("by-generation", "Bands are 95% intervals for the mean.", drawing.svg(figure))


def _draw(axes: Axes, curves: list[tuple[pd.DataFrame, drawing.Colour]]) -> None:
    means = pd.concat(curve["mean"] for curve, _ in curves)
    for curve, colour in curves:
        axes.plot(curve["generation"], curve["mean"], color=colour, linewidth=1.2)
    if logarithmic := bool(len(means) and 0 < means.min() < means.max() / 50):
        axes.set_yscale("log")
    # The lines set the limits: the band of the last few runs can be far wider.
    axes.set_ylim(axes.get_ylim())
    for curve, colour in curves if len(curves) <= 6 else []:
        axes.fill_between(
            curve["generation"], curve["mean_low"], curve["mean_high"], color=colour, alpha=0.2, linewidth=0
        )
    if means.empty:
        axes.text(0.5, 0.5, "not measured", transform=axes.transAxes, ha="center", color="#777777")
    drawing.plain_ticks(axes.yaxis, logarithmic)
    axes.grid()
