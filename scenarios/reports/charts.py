"""Charts with a panel for each problem and a row for each condition."""

import textwrap
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from ...engine.kernels.arrays import Floats
from . import drawing
from .groups import ConditionRuns, Panel, labels_of
from .parts import Picture
from .statistics import share_interval

MOST_CONDITIONS, MOST_PROBLEMS = 60, 16
_LETTER_INCHES_A_POINT = 0.0078
_FAINT = {"ha": "center", "color": "#555555", "style": "italic"}

Draw = Callable[[Axes, int, ConditionRuns, drawing.Colour], None]


def fits(panels: Sequence[Panel]) -> bool:
    return len(labels_of(panels)) <= MOST_CONDITIONS and len(panels) <= MOST_PROBLEMS


def success_bars(
    name: str,
    caption: str,
    axis: str,
    panels: Sequence[Panel],
    counts: Mapping[ConditionRuns, int],
    marks: Mapping[ConditionRuns, str],
) -> Picture | None:
    """A hatched bar shows the solved runs that `counts` leaves out."""

    def draw(axes: Axes, row: int, group: ConditionRuns, colour: drawing.Colour) -> None:
        runs = len(group.runs)
        if group not in counts:
            _write(axes, 0.4, row, "not checked", **_FAINT)
            return
        if counts[group] < group.solved:
            axes.barh(row, group.solved / runs, 0.72, facecolor="white", edgecolor=colour, hatch="////", linewidth=0.5)
        axes.barh(row, counts[group] / runs, 0.72, color=colour)
        axes.plot(share_interval(counts[group], runs), [row, row], color="#111111", linewidth=1)

    def finish(axes: Axes) -> None:
        axes.set_xlim(0, 1)
        axes.set_xticks([0, 0.5, 1])
        axes.set_xticks([0.25, 0.75], minor=True)
        axes.xaxis.set_major_formatter(PercentFormatter(1))

    notes = {group: f"{marks.get(group, '')} {count}/{len(group.runs)}" for group, count in counts.items()}
    return _chart(name, caption, axis, panels, draw, finish, notes)


def boxes(
    name: str,
    caption: str,
    axis: str,
    panels: Sequence[Panel],
    samples: Mapping[ConditionRuns, Floats],
    marks: Mapping[ConditionRuns, str],
    logarithmic: bool,
    absent: str,
) -> Picture | None:
    """`absent` stands in the row of a condition that has no values."""
    values = np.concatenate(list(samples.values()))

    def draw(axes: Axes, row: int, group: ConditionRuns, colour: drawing.Colour) -> None:
        if len(samples[group]):
            low, first, median, third, high = np.quantile(samples[group], [0, 0.25, 0.5, 0.75, 1])
            axes.plot([low, high], [row, row], color="#555555", linewidth=0.8, zorder=1)
            axes.barh(row, third - first, 0.66, first, color=colour, zorder=2)
            axes.plot([median, median], [row - 0.33, row + 0.33], color="#111111", linewidth=1.5, zorder=3)
        else:
            _write(axes, 0.5, row, absent, **_FAINT)

    def finish(axes: Axes) -> None:
        axes.use_sticky_edges = False
        if logarithmic and values.min() > 0:
            axes.set_xscale("log")
        elif logarithmic and values.min() == 0 and values.max() > 20:
            axes.set_xscale("symlog", linthresh=1, linscale=0.3)
        axes.autoscale(axis="x")
        drawing.plain_ticks(axes.xaxis, axes.get_xscale() == "log")

    return _chart(name, caption, axis, panels, draw, finish, marks)


def _chart(
    name: str,
    caption: str,
    axis: str,
    panels: Sequence[Panel],
    draw: Draw,
    finish: Callable[[Axes], None],
    notes: Mapping[ConditionRuns, str],
) -> Picture | None:
    if not fits(panels):
        return None
    labels = labels_of(panels)

    def figure_on(sheet: drawing.Sheet) -> Figure:
        looks = drawing.looks(labels)
        names = [textwrap.fill(drawing.short(label), sheet.letters(sheet.width / 2)) for label in labels]
        row_height = 0.25 + 0.18 * max(name.count("\n") for name in names)
        figure, all_axes = sheet.grid(len(panels), 0.75 + row_height * max(len(labels), 3), sharey=True, sharex=True)
        for axes, panel in zip(all_axes, panels, strict=True):
            for group in panel:
                row = labels.index(group.label)
                draw(axes, row, group, looks[group.label].colour)
                _write(axes, 0.98, row, notes.get(group, "").strip(), ha="right")
            drawing.title(axes, panel[0].problem)
            axes.set_facecolor("#f6f6f8")  # shows which panel a note belongs to
            axes.grid(axis="x")
            axes.tick_params(axis="y", length=0)
        for axes in all_axes:
            finish(axes)
        all_axes[0].set_yticks(range(len(labels)), names)
        all_axes[0].set_ylim(len(labels) - 0.4, -0.6)
        sheet.label(figure, axis)
        _make_room(all_axes[0], max(map(len, notes.values()), default=0), sheet.points)
        return figure

    return Picture(name, caption, figure_on)


def _write(axes: Axes, across: float, row: int, text: str, **style: Any) -> None:
    axes.text(across, row, text, transform=axes.get_yaxis_transform(), va="center", fontsize="small", **style)


def _make_room(axes: Axes, letters: int, points: float) -> None:
    """Lengthen the shared axis, so that notes of so many letters stand inside their panels and clear of the data."""
    figure = axes.get_figure(root=True)
    assert figure is not None
    if not letters:
        return
    drawing.lay_out(figure)
    room = min(0.6, _LETTER_INCHES_A_POINT * points * (letters + 1) * figure.dpi / axes.bbox.width)
    axes.set_xlim(right=(axes.transScale + axes.transLimits).inverted().transform((1 / (1 - room), 0))[0])
