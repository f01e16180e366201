"""Line charts in Braille dots, drawn with array operations so that a repaint costs a run very little."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

import numpy as np
from rich.segment import Segment
from rich.style import Style

from ...engine.kernels.arrays import Array, Floats
from ...scenarios.inspection.numbers import compact
from ..themes import Inks
from .lines import Line, ruler, runs

BLANK = 0x2800
_DOT_BITS = np.array([[1, 8], [2, 16], [4, 32], [64, 128]], np.uint8)
_LABEL_WIDTH = 5
_SHORT_NAMES = {"generation": "gen", "evaluations": "evals"}
Stroke = Literal["━", "┄", "╍"]
"""Solid, dotted or dashed, as a legend draws it."""


def round_step(span: float, most: int, smallest: float = 0) -> float:
    """The least of 1, 2, 5, 10, 20… that covers `span` in at most `most` steps."""
    rough = max(span / max(most, 1), smallest)
    power = 10.0 ** math.floor(math.log10(rough))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough * (1 - 1e-9))


@dataclass(frozen=True)
class Scale:
    ticks: list[float]
    """The first and the last are the ends of the axis."""
    unit: float | None = None
    """On a logarithmic scale, the value below which it turns linear, so that 0 has a place."""

    @classmethod
    def linear(cls, top: float, most: int, smallest_step: float = 0) -> Scale:
        top = top or 1
        step = round_step(top, most, smallest_step)
        return cls([step * count for count in range(math.ceil(top / step - 1e-9) + 1)])

    @classmethod
    def logarithmic(cls, least: float, top: float, with_zero: bool) -> Scale:
        """For positive values from `least` to `top`."""
        first, last = math.floor(math.log10(least)), math.ceil(math.log10(top))
        ticks = [10.0**power for power in range(first, last + 1)]
        ticks[-1] = round_step(top, 1)
        return cls([0, *ticks] if with_zero else ticks, ticks[0])

    @classmethod
    def fitting(cls, values: Floats, height: int, smallest_step: float = 0) -> Scale:
        """Linear from 0, with as many ticks as a chart of that height can label."""
        return cls.linear(values[np.isfinite(values)].max(initial=0), max(2, min(height // 2, 8)), smallest_step)

    @classmethod
    def for_errors(cls, values: Floats, height: int) -> Scale:
        """Logarithmic where the errors differ widely."""
        values = values[np.isfinite(values)]
        top, least = values.max(initial=0), values[values > 0].min(initial=np.inf)
        if top > 200 * least:
            return cls.logarithmic(least, top, with_zero=not values.all())
        return cls.fitting(values, height, 1 if top > 5 else 0)

    @classmethod
    def for_scores(cls, values: Floats, height: int) -> Scale:
        """Round the values from 0 to 1. An R² below 0 is off the scale."""
        values = values[np.isfinite(values)].clip(0, 1)
        low, high = (min(values.min(), 0.99), max(values.max(), 0.01)) if len(values) else (0, 1)
        step = round_step(high - low, max(2, min(height // 2 - 1, 6)), 0.01)
        first = math.floor(low / step + 1e-9)
        return cls([step * count for count in range(first, max(math.ceil(high / step - 1e-9), first + 1) + 1)])

    def place(self, values: Floats) -> Floats:
        """From 0 at the first tick to 1 at the last."""
        low, high = self._stretch(np.array([self.ticks[0], self.ticks[-1]]))
        placed: Floats = (self._stretch(values) - low) / (high - low)
        return placed

    def _stretch(self, values: Floats) -> Floats:
        if self.unit is None:
            return values
        units = values / self.unit
        return np.where(units < 1, (units - 1) / 2, np.log10(np.maximum(units, 1)))


@dataclass(frozen=True, eq=False)
class Curve:
    """Points in ascending `x`. Those whose `y` is not finite are left out."""

    x: Floats
    y: Floats
    style: Style
    stroke: Stroke = "━"
    letter: str = ""
    """Stands at the curve's end."""


def axis_end(last: float) -> float:
    return Scale.linear(max(last, 10), 10, 1).ticks[-1]


def x_at(column: int, width: int, last: float) -> float:
    """The value under a column of a chart whose curves end at `last`."""
    return max(column - _LABEL_WIDTH - 0.5, 0) / max(width - _LABEL_WIDTH - 1, 1) * axis_end(last)


def plot(
    curves: Sequence[Curve], scale: Scale, x_name: str, width: int, height: int, inks: Inks, marks: Floats | None = None
) -> list[Line]:
    """The curves, with the first on top, between labelled axes. `marks` are values of x to point at from above."""
    apart = marks is not None and height > 5
    columns, rows = width - _LABEL_WIDTH - 1, height - 1 - apart
    if columns < 4 or rows < 1:
        return []
    end = axis_end(max((float(curve.x[-1]) for curve in curves if len(curve.x)), default=0))
    cells, owners = np.zeros((rows, columns), np.uint32), np.zeros((rows, columns), np.int8)
    for number, curve in reversed(list(enumerate(curves))):
        drawn = _cells(curve, scale, end, columns, rows)
        cells, owners = np.where(drawn, drawn, cells), np.where(drawn, number, owners)
    cells = np.where(cells, cells + BLANK, 0)
    marked = np.zeros(columns, np.bool_)
    if marks is not None:
        marked[(marks * ((columns - 0.5) / end)).astype(int)] = True
    if not apart:
        cells[0, marked], owners[0, marked] = ord("▾"), len(curves)
    _put_letters(curves, scale, end, cells, owners)
    # A blank takes the style of the dot before it, so that a row has few segments.
    owners = np.take_along_axis(owners, np.maximum.accumulate(np.where(cells, np.arange(columns), 0), axis=1), axis=1)
    texts = np.where(cells, cells, ord(" ")).astype(np.uint32).view(f"U{columns}")[:, 0].tolist()

    tick_rows = ((1 - scale.place(np.array(scale.ticks))) * (4 * rows - 1)).round().astype(int) // 4
    labels = dict(zip(tick_rows.tolist(), map(tick_label, scale.ticks), strict=True))
    labels[rows - 1] = tick_label(scale.ticks[0])
    styles = [*(curve.style for curve in curves), inks.muted]
    lines = [
        [
            Segment(labels.get(row, "").rjust(_LABEL_WIDTH) + ("┤" if row in labels else "│"), inks.muted),
            *runs(texts[row], owners[row], styles),
        ]
        for row in range(rows)
    ]
    if apart:
        lines.insert(0, [Segment(" " * (_LABEL_WIDTH + 1) + "".join(np.where(marked, "▾", " ")), inks.muted)])
    return [*lines, [Segment("╰".rjust(_LABEL_WIDTH + 1) + _x_axis(end, x_name, columns), inks.muted)]]


def tick_label(tick: float) -> str:
    """One that is too wide would push its row aside."""
    text = compact(tick)
    if len(text) <= _LABEL_WIDTH:
        return text
    _, digits, power = Decimal(f"{tick:.3g}").normalize().as_tuple()
    return f"{''.join(map(str, digits))}e{power}"


def _put_letters(curves: Sequence[Curve], scale: Scale, end: float, cells: Array, owners: Array) -> None:
    rows, columns = cells.shape
    taken = set()
    for number, curve in enumerate(curves):
        if curve.letter and len(finite := np.flatnonzero(np.isfinite(curve.y))):
            row = round((1 - scale.place(curve.y[finite[-1:]])[0]) * (4 * rows - 1)) // 4
            column = min(int(curve.x[finite[-1]] / end * (columns - 0.5)) + 1, columns - 1)
            while (row, column) in taken:
                column -= 1
            taken.add((row, column))
            cells[row, column], owners[row, column] = ord(curve.letter), number


def _x_axis(end: float, name: str, columns: int) -> str:
    name = f" {name if columns > 50 else _SHORT_NAMES.get(name, name)}"
    ticks = [tick for tick in Scale.linear(end, max(columns // 9, 2), 1).ticks if tick < end]
    closing = f"{name} {compact(end)}"
    room = max(columns - len(closing), 0)
    return ruler([(int(tick / end * (columns - 0.5)), compact(tick)) for tick in ticks], room, "─") + closing


def _cells(curve: Curve, scale: Scale, end: float, columns: int, rows: int) -> Array:
    """Each cell's dots. A column of dots spans all the values that fall in it, so thinning hides no spike."""
    finite = np.isfinite(curve.y)
    if not finite.any():
        return np.zeros((rows, columns), np.uint32)
    count = columns if curve.stroke == "┄" else 2 * columns
    x, y = curve.x[finite] * ((count - 1) / end), curve.y[finite]
    edges = np.arange(count + 1) - 0.5
    starts = np.searchsorted(x, edges)
    crossings = np.interp(edges, x, y)
    low, high = np.minimum(crossings[:-1], crossings[1:]), np.maximum(crossings[:-1], crossings[1:])
    filled = np.flatnonzero(starts[1:] > starts[:-1])
    low[filled] = np.minimum(low[filled], np.minimum.reduceat(y, starts[filled]))
    high[filled] = np.maximum(high[filled], np.maximum.reduceat(y, starts[filled]))

    bottom, top = (((1 - scale.place(values)) * (4 * rows - 1)).round() for values in (low, high))
    heights = np.arange(4 * rows)[:, None]
    dots = (heights >= top) & (heights <= bottom)
    dots[:, : filled[0]] = dots[:, filled[-1] + 1 :] = False
    if curve.stroke == "╍":
        dots[:, filled[0] + 3 :: 4] = False
    elif curve.stroke == "┄":
        dots = np.stack([dots & ((heights - top.astype(int)) % 2 == 0), np.zeros_like(dots)], axis=2)
    return braille(dots.reshape(4 * rows, 2 * columns))


def braille(dots: Array) -> Array:
    """Four rows and two columns of dots make a cell: its character, less BLANK."""
    cells: Array = (dots.reshape(len(dots) // 4, 4, -1, 2) * _DOT_BITS[:, None]).sum(axis=(1, 3), dtype=np.uint32)
    return cells
