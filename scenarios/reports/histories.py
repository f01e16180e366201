"""Figures by generation, averaged over runs: Zhan's Figs. 2 to 5."""

import io
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ...engine.errors import InputError
from ..formats.files import read_text
from . import charts, drawing
from .groups import ConditionRuns, Panel, labels_of
from .lines import INTERVALS, Curve, draw_curves
from .parts import Listing, Picture, ReportSection
from .statistics import mean_margin

MEASURES = {
    "mean_size": "mean size",
    "median_error": "median error",
    "best_error": "best error",
    "unique_programs": "unique programs",
}
_DRAWN = ["generation", "mean", "mean_low", "mean_high"]
_MOST_POINTS, _MOST_MEASURES = 250, 12
_FEWEST_RUNS = 3


def histories(panels: Sequence[Panel]) -> ReportSection | None:
    if "series" not in panels[0][0].runs:
        return None
    text = (
        "Means over the runs still going, so late generations show only the runs that had not yet found a solution. "
        "Errors are totals over all the training cases; under subsampling they need measures.every."
    )
    pictures, listings = by_generation("by-generation", panels, MEASURES)
    return ReportSection("By generation", text, pictures, listings) if listings else None


def by_generation(
    name: str, panels: Sequence[Panel], measures: Mapping[str, str]
) -> tuple[list[Picture | None], list[Listing]]:
    """`measures` has each column's axis. Both lists are empty if none was taken in two generations."""
    curves = {group: _curves(group, list(measures)) for panel in panels for group in panel}
    table = pd.concat([each.assign(**group.key) for group, each in curves.items()], ignore_index=True)
    if table.empty:
        return [], []
    table = table[
        ["experiment", "problem", "condition", "measure", "generation", "runs", "mean", "mean_low", "mean_high"]
    ]
    picture = Picture(name, f"{INTERVALS} 95% intervals for the mean.", partial(_lines, panels, measures, curves))
    fits = charts.fits(panels) and len(measures) <= _MOST_MEASURES
    return [picture if fits else None], [Listing("by-generation", "Means by generation", table, False)]


def _curves(group: ConditionRuns, measures: list[str]) -> pd.DataFrame:
    length = group.values("last_generation").max(initial=0)
    # Round strides fall on the generations in which scheduled measures are taken.
    stride = next(
        (s for power in range(8) for s in np.array([1, 2, 5]) * 10**power if s * _MOST_POINTS >= length), 10**8
    )
    series = [read_series(path, measures, stride) for path in group.runs["series"] if path.exists()]
    grouped = pd.concat(series or [pd.DataFrame(columns=["generation", *measures], dtype=float)]).groupby("generation")
    going, curves = grouped.size(), []
    for measure in measures:
        curve = grouped[measure].agg(["count", "mean", "std"])
        curve = curve[(curve["count"] == going) & (going >= min(_FEWEST_RUNS, len(series)))]
        curve = curve if len(curve) > 1 else curve.iloc[:0]
        margin = mean_margin(curve["std"].to_numpy(float), curve["count"].to_numpy(float))
        least = 0 if measure in MEASURES else None  # a user's may be negative
        bounds = {"mean_low": (curve["mean"] - margin).clip(lower=least), "mean_high": curve["mean"] + margin}
        curves.append(curve.assign(measure=measure, runs=curve["count"], **bounds).reset_index())
    return pd.concat(curves).astype({"generation": "int64"})


def read_series(path: Path, measures: Sequence[str], stride: int = 1) -> pd.DataFrame:
    header, *lines = read_text(path).split("\n")
    try:
        table = pd.read_csv(io.StringIO("\n".join([header, *lines[::stride]])), dtype=float, index_col=False)
    except ValueError:
        raise InputError(f"{path}: the file is damaged; delete it to leave this run out of the curves") from None
    table = table.reindex(columns=["generation", *measures])
    return table.where(np.isfinite(table))


def _lines(
    panels: Sequence[Panel],
    measures: Mapping[str, str],
    curves: dict[ConditionRuns, pd.DataFrame],
    sheet: drawing.Sheet,
) -> Figure:
    looks, alone = drawing.looks(labels_of(panels)), len(panels) == 1
    across = 2 if alone else len(measures) if 1 < len(measures) < 4 else 4
    figure, all_axes = sheet.grid(len(panels) * len(measures), 2.7 if alone else 2.1, across=across)
    cells = [(panel, measure) for panel in panels for measure in measures]
    for axes, (panel, measure) in zip(all_axes, cells, strict=True):
        tables = (curves[group].loc[curves[group]["measure"] == measure, _DRAWN] for group in panel)
        columns = (table.to_numpy(float).T for table in tables)
        _draw(
            axes, [Curve(x, y, low, high, looks[g.label]) for g, (x, y, low, high) in zip(panel, columns, strict=True)]
        )
        axes.set_ylabel(drawing.short(measures[measure], 24))
        if not alone:
            drawing.title(axes, panel[0].problem)
    sheet.label(figure, "generation")
    drawing.legend(figure, looks)
    return figure


def _draw(axes: Axes, curves: list[Curve]) -> None:
    points = np.concatenate([np.c_[curve.x, curve.y] for curve in curves])
    means = points[:, 1]
    if logarithmic := bool(len(means) and 0 < means.min() < means.max() / 50):
        axes.set_yscale("log")
    if len(means):
        # The means set the limits: the interval of the last few runs can be far wider.
        axes.update_datalim(points)
        axes.autoscale_view()
        draw_curves(axes, curves)
    else:
        axes.text(0.5, 0.5, "not measured", transform=axes.transAxes, ha="center", color="#777777")
    axes.xaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
    drawing.plain_ticks(axes.yaxis, logarithmic)
    axes.grid()
