"""Line charts in Braille dots, drawn with array operations so that a repaint costs a run very little."""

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
from .scales import Axis, Scale, axis_end, axis_ticks, round_step

BLANK = 0x2800
_DOT_BITS = np.array([[1, 8], [2, 16], [4, 32], [64, 128]], np.uint8)
_LABEL_WIDTH = 5
_SHORT_NAMES = {"generation": "gen", "evaluations": "evals"}
Stroke = Literal["━", "┄", "╍"]
"""Solid, dotted or dashed, as a legend draws it."""


@dataclass(frozen=True, eq=False)
class Curve:
    """Points in ascending `x`. Those whose `y` is not finite are left out."""

    x: Floats
    y: Floats
    style: Style
    stroke: Stroke = "━"
    letter: str = ""
    """Stands at the curve's end."""


def x_at(column: int, width: int, last: float) -> float:
    """The value under a column of a chart whose curves end at `last`."""
    return max(column - _LABEL_WIDTH - 0.5, 0) / max(width - _LABEL_WIDTH - 1, 1) * axis_end(last)


def plot(
    curves: Sequence[Curve],
    scale: Scale,
    x_name: str,
    width: int,
    height: int,
    inks: Inks,
    marks: Floats | None = None,
    last: float = 0,
) -> list[Line]:
    """The curves between labelled axes, which reach at least to `last`. `marks` are values of x to point at."""
    apart = marks is not None and height > 5
    columns, rows = width - _LABEL_WIDTH - 1, height - 1 - apart
    if columns < 4 or rows < 1:
        return []
    end = axis_end(max([last, *(float(curve.x[-1]) for curve in curves if len(curve.x))]))
    marked = np.zeros(columns, np.bool_)
    if marks is not None:
        marked[(marks * ((columns - 0.5) / end)).astype(int)] = True
    lines = plot_rows(curves, scale, end, width, rows, inks, None if apart else marked)
    if apart:
        lines.insert(0, [Segment(" " * (_LABEL_WIDTH + 1) + "".join(np.where(marked, "▾", " ")), inks.muted)])
    corner = "log" if scale.least is not None and rows > 1 and scale.on(rows).is_logarithmic else ""
    return [*lines, x_axis(end, width, inks, x_name, corner)]


def plot_rows(
    curves: Sequence[Curve], scale: Scale, end: float, width: int, rows: int, inks: Inks, marked: Array | None = None
) -> list[Line]:
    """A chart without its horizontal axis, which runs from 0 to `end`."""
    columns = width - _LABEL_WIDTH - 1
    if columns < 4 or rows < 1:
        return []
    if rows == 1 and len(curves) == 1:
        return [_bars(curves[0], scale, end, columns, inks)]
    axis = scale.on(max(rows, 2))
    cells, owners = _overlaid([_cells(curve, axis, end, columns, max(rows, 2)) for curve in curves])
    cells = np.where(cells, cells + BLANK, 0)
    if marked is not None:
        cells[0, marked], owners[0, marked] = ord("▾"), len(curves)
    _put_letters(curves, axis, end, cells, owners)
    # A blank takes the style of the dot before it, so that a row has few segments.
    owners = np.take_along_axis(owners, np.maximum.accumulate(np.where(cells, np.arange(columns), 0), axis=1), axis=1)
    texts = np.where(cells, cells, ord(" ")).astype(np.uint32).view(f"U{columns}")[:, 0].tolist()
    ticks = [tick for tick in axis.ticks if not scale.suffix or tick <= scale.high]
    labels = {len(cells) - 1 - place * axis.pitch: tick_label(tick) + scale.suffix for place, tick in enumerate(ticks)}
    styles = [*(curve.style for curve in curves), inks.muted]
    return [
        [
            Segment(labels.get(row, "").rjust(_LABEL_WIDTH) + ("┤" if row in labels else "│"), inks.muted),
            *runs(texts[row], owners[row], styles),
        ]
        for row in range(len(cells))
    ][-rows:]


def _overlaid(layers: Sequence[Array]) -> tuple[Array, Array]:
    """Each cell's dots, and the curve that colours it. Curves that share a cell take turns, so none is hidden."""
    if len(layers) == 1:
        return layers[0], np.zeros(layers[0].shape, np.int64)
    stack = np.stack(layers)
    ranks = np.cumsum(stack > 0, axis=0)
    turns = np.arange(stack.shape[2]) // 2 % np.maximum(ranks[-1], 1)
    owners = (ranks > turns).argmax(axis=0)
    is_owner = np.arange(len(layers))[:, None, None] == owners
    own, others = np.bitwise_or.reduce(stack * is_owner), np.bitwise_or.reduce(stack * ~is_owner)
    # Where its dots are all among the others', only its own stroke can show it without colour.
    return np.where(own & ~others, own | others, own), owners


def blocks(eighths: Floats) -> str:
    """A bar of at least one eighth for each number, and a blank for NaN."""
    return "".join(" ▁▂▃▄▅▆▇█"[it] for it in np.nan_to_num(eighths.clip(1, 8)).astype(int).tolist())


def _bars(curve: Curve, scale: Scale, end: float, columns: int, inks: Inks) -> Line:
    """A single row is clearer as bars from 0, with the top of their scale beside them."""
    top, finite = round_step(scale.high or 1, 1, scale.smallest_step), np.isfinite(curve.y)
    span, text = f"0–{tick_label(top)}", ""
    if finite.any():
        x = (curve.x[finite] * ((columns - 0.5) / end)).astype(int)
        levels = np.interp(np.arange(x[0], x[-1] + 1), x, curve.y[finite]) / top
        text = " " * x[0] + blocks(np.ceil(8 * levels))
    return [
        Segment((span if len(span) <= _LABEL_WIDTH else tick_label(top)).rjust(_LABEL_WIDTH) + "│", inks.muted),
        Segment(text, curve.style),
    ]


def tick_label(tick: float) -> str:
    """One that is too wide would push its row aside."""
    text = compact(tick)
    if len(text) <= _LABEL_WIDTH:
        return text
    _, digits, power = Decimal(f"{tick:.3g}").normalize().as_tuple()
    return f"{''.join(map(str, digits))}e{power}"


def _dot_rows(axis: Axis, values: Floats, rows: int) -> Floats:
    """Counted from the top. A tick's value lies in the middle of its row of cells."""
    return (4 * (rows - axis.rows(values)) - 2).round()


def _put_letters(curves: Sequence[Curve], axis: Axis, end: float, cells: Array, owners: Array) -> None:
    rows, columns = cells.shape
    taken = set()
    for number, curve in enumerate(curves):
        if curve.letter and len(finite := np.flatnonzero(np.isfinite(curve.y))):
            row = int(_dot_rows(axis, curve.y[finite[-1:]], rows).clip(0, 4 * rows - 1)[0]) // 4
            column = min(int(curve.x[finite[-1]] / end * (columns - 0.5)) + 1, columns - 1)
            while (row, column) in taken:
                column -= 1
            taken.add((row, column))
            cells[row, column], owners[row, column] = ord(curve.letter), number


def x_axis(end: float, width: int, inks: Inks, name: str = "generation", corner: str = "") -> Line:
    """`corner` stands under the vertical axis, and says what kind it is."""
    columns = width - _LABEL_WIDTH - 1
    closing = f" {name if columns > 90 else _SHORT_NAMES.get(name, name)} {compact(end)}"
    ticks = axis_ticks(end, columns // (len(closing) + len(compact(end)) + 1))
    labels = [(int(tick / end * (columns - 0.5)), compact(tick)) for tick in ticks]
    line = ruler(labels, max(columns - len(closing), 0), "─") + closing
    return [Segment(corner.rjust(_LABEL_WIDTH), inks.strong), Segment(f"╰{line}", inks.muted)]


def _cells(curve: Curve, axis: Axis, end: float, columns: int, rows: int) -> Array:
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

    bottom, top = _dot_rows(axis, low, rows), _dot_rows(axis, high, rows)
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
