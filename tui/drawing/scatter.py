"""Points with a line through them, between axes that only the points decide, so that the line moves and they do not."""

import math
from typing import NamedTuple, Self

import numpy as np
from rich.segment import Segment

from ...engine.kernels.arrays import Array, Floats, Ints, Mask
from ...scenarios.inspection.fits import Scatter
from ..themes import Inks
from .lines import Line, ruler, runs
from .plot import BLANK, braille
from .scales import round_step

TRAINING, HELD_OUT = "•", "○"
_LINE, _TRAINING, _HELD_OUT = range(3)
_MARGIN = 0.04
_FEW = 16
_MOST_COVERED = 0.3
"""Of the cells. Further points would only make a blot."""


class Axis(NamedTuple):
    """Its ends are in `unit`s, so that no difference overflows."""

    low: float
    high: float
    unit: float

    @classmethod
    def around(cls, values: Floats) -> Self:
        unit = 10.0 ** max(math.floor(math.log10(np.abs(values).max() or 1)), -300)
        low, high = float(values.min() / unit), float(values.max() / unit)
        margin = (high - low) * _MARGIN if high - low > 1e-13 else 1
        return cls(low - margin, high + margin, unit)

    def dots(self, values: Floats, count: int) -> Floats:
        """From 0 to `count` - 1 for values on the axis, and a little beyond for all others."""
        with np.errstate(over="ignore"):
            shares = ((values / self.unit - self.low) / (self.high - self.low)).clip(-1, 2)
        dots: Floats = np.round(shares * (count - 1))
        return dots

    def ticks(self, most: int, count: int) -> list[tuple[int, str]]:
        """Round values, each with its dot, in as few digits as tell them apart."""
        step = round_step(self.high - self.low, max(most, 3))
        numbers = range(math.ceil(self.low / step), math.floor(self.high / step) + 1)
        values = [value for number in numbers if math.isfinite(value := number * step * self.unit)]
        digits = math.floor(math.log10(max(-self.low, self.high))) - math.floor(math.log10(step)) + 1
        texts = (f"{value:.{min(max(digits, 6), 15)}g}".replace("e+0", "e").replace("e+", "e") for value in values)
        return list(zip(self.dots(np.array(values), count).astype(int).tolist(), texts, strict=True))


def scatter(points: Scatter, x_name: str, width: int, height: int, inks: Inks) -> list[Line]:
    """Without a curve, the line is the diagonal, and the points that lie beyond an edge are marked on it."""
    rows, across = height - 1, Axis.around(points.x)
    up = Axis.around(points.y) if points.curve else across
    if rows < 2:
        return []
    labels = {rows - 1 - dot // 4: text for dot, text in up.ticks((rows + 1) // 2, 4 * rows)}
    margin = max(map(len, labels.values()), default=0) + 1
    if (columns := width - margin - 1) < 4:
        return []
    x, y = points.curve or (np.array([points.x.min(), points.x.max()]),) * 2
    line = braille(_line(across.dots(x, 2 * columns), up.dots(y, 4 * rows), 2 * columns, 4 * rows))
    cells, owners = np.where(line, line + BLANK, ord(" ")).astype(np.uint32), np.full(line.shape, _LINE)

    given = ~np.isnan(points.y)
    training = _thinned(given & ~points.held_out, max(int(_MOST_COVERED * rows * columns), _FEW))
    held_out = _thinned(given & points.held_out, max(len(training) // 2, _FEW))
    is_crowded = len(training) > 1.5 * columns
    for owner, shown, mark in ((_TRAINING, training, TRAINING), (_HELD_OUT, held_out, HELD_OUT)):
        left = across.dots(points.x[shown], 2 * columns).astype(int)
        above = up.dots(points.y[shown], 4 * rows).astype(int)
        below = (4 * rows - 1 - above).clip(0, 4 * rows - 1)
        glyphs = _specks(left, below, line.shape) if is_crowded and owner == _TRAINING else ord(mark)
        glyphs = np.where(above < 0, ord("▾"), np.where(above >= 4 * rows, ord("▴"), glyphs))
        row, column = below // 4, left // 2
        # A crowd would hide the curve that runs through it, so most of the curve stays on top.
        seen = (line[row, column] == 0) | (column % 3 == 0) | (not (is_crowded and points.curve))
        cells[row[seen], column[seen]], owners[row[seen], column[seen]] = glyphs[seen], owner

    styles = [inks.primary if points.curve else inks.faint, inks.text, inks.accent]
    lines = [
        [
            Segment(labels.get(place, "").rjust(margin) + ("┤" if place in labels else "│"), inks.muted),
            *runs(text, owners[place], styles),
        ]
        for place, text in enumerate(cells.view(f"U{columns}")[:, 0].tolist())
    ]
    ticks = [(max(dot // 2 - len(text) // 2, 0), text) for dot, text in across.ticks(columns // 7, 2 * columns)]
    axis = ruler(ticks, max(columns - len(x_name) - 1, 0), "─")
    return [*lines, [Segment(f"{'╰':>{margin + 1}}{axis} {x_name}", inks.muted)]]


def _thinned(chosen: Mask, most: int) -> Ints:
    places = np.flatnonzero(chosen)
    return places[:: max(-(-len(places) // most), 1)]


def _specks(left: Ints, below: Ints, shape: tuple[int, ...]) -> Array:
    """For each point, the Braille character of all the points in its cell."""
    dots = np.zeros((4 * shape[0], 2 * shape[1]), np.bool_)
    dots[below, left] = True
    specks: Array = braille(dots)[below // 4, left // 2] + BLANK
    return specks


def _line(x: Floats, y: Floats, width: int, height: int) -> Array:
    """Dots, with the top row first. Each column reaches half way to its neighbours, so steep parts have no gaps."""
    columns = np.arange(x[0], x[-1] + 1).astype(int)
    middles = np.interp(columns, x, y)
    edges = np.concatenate([middles[:1], (middles[1:] + middles[:-1]) / 2, middles[-1:]])
    reach = np.stack([np.nextafter(edges[:-1], middles), middles, np.nextafter(edges[1:], middles)])
    levels, dots = np.arange(height)[::-1, None], np.zeros((height, width), np.bool_)
    dots[:, columns] = (levels >= np.fmin.reduce(reach).round()) & (levels <= np.fmax.reduce(reach).round())
    return dots
