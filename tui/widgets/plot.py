"""Line charts in Braille dots, drawn with array operations so that a repaint costs a run very little."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from rich.segment import Segment
from rich.style import Style

from ...engine.arrays import Array, Floats
from ..plain import compact
from ..themes import Inks
from .lines import Line, ruler, runs
from .scales import Scale

_BLANK = 0x2800
_DOT_BITS = np.array([[1, 8], [2, 16], [4, 32], [64, 128]], np.uint8)
_LABEL_WIDTH = 5


@dataclass(frozen=True, eq=False)
class Curve:
    """Points in ascending `x`. Those whose `y` is not finite are left out."""

    x: Floats
    y: Floats
    style: Style
    dotted: bool = False


def plot(curves: Sequence[Curve], scale: Scale, x_name: str, width: int, height: int, inks: Inks) -> list[Line]:
    """The curves, with the first on top, between labelled axes."""
    columns, rows = width - _LABEL_WIDTH - 1, height - 1
    if columns < 4 or rows < 1:
        return []
    last = max([10.0, *(float(curve.x[-1]) for curve in curves if len(curve.x))])
    end = Scale.linear(last, 10, 1).ticks[-1]
    cells, owners = np.zeros((rows, columns), np.uint32), np.zeros((rows, columns), np.int8)
    for number, curve in reversed(list(enumerate(curves))):
        drawn = _cells(curve, scale, end, columns, rows)
        cells, owners = np.where(drawn, drawn, cells), np.where(drawn, number, owners)
    # A blank takes the style of the dot before it, so that a row has few segments.
    owners = np.take_along_axis(owners, np.maximum.accumulate(np.where(cells, np.arange(columns), 0), axis=1), axis=1)
    texts = np.where(cells, cells + _BLANK, ord(" ")).astype(np.uint32).view(f"U{columns}")[:, 0].tolist()

    tick_rows = ((1 - scale.place(np.array(scale.ticks))) * (4 * rows - 1)).round().astype(int) // 4
    labels = dict(zip(tick_rows.tolist(), map(compact, scale.ticks), strict=True))
    labels[rows - 1] = compact(scale.ticks[0])
    styles = [curve.style for curve in curves]
    lines = [
        [
            Segment(labels.get(row, "").rjust(_LABEL_WIDTH) + ("┤" if row in labels else "│"), inks.muted),
            *runs(texts[row], owners[row], styles),
        ]
        for row in range(rows)
    ]
    return [*lines, [Segment("╰".rjust(_LABEL_WIDTH + 1) + _x_axis(end, x_name, columns), inks.muted)]]


def _x_axis(end: float, name: str, columns: int) -> str:
    name = f" {name}" if columns > 50 else f" {name[:3]}"
    ticks = [tick for tick in Scale.linear(end, max(columns // 9, 2), 1).ticks if tick < end]
    closing = f"{name} {compact(end)}"
    room = max(columns - len(closing), 0)
    return ruler([(int(tick / end * (columns - 0.5)), compact(tick)) for tick in ticks], room, "─") + closing


def _cells(curve: Curve, scale: Scale, end: float, columns: int, rows: int) -> Array:
    """Each cell's dots. A column of dots spans all the values that fall in it, so thinning hides no spike."""
    finite = np.isfinite(curve.y)
    if not finite.any():
        return np.zeros((rows, columns), np.uint32)
    count = columns if curve.dotted else 2 * columns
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
    if curve.dotted:
        dots = np.stack([dots & ((heights - top.astype(int)) % 2 == 0), np.zeros_like(dots)], axis=2)
    cells: Array = (dots.reshape(rows, 4, columns, 2) * _DOT_BITS[:, None]).sum(axis=(1, 3), dtype=np.uint32)
    return cells
