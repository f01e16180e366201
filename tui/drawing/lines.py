"""Small helpers for drawing on the Line API."""

import math
import textwrap
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style
from textual.strip import Strip

from ...engine.kernels.arrays import Array
from ..themes import Inks

Line = list[Segment]


def fit(text: str, width: int) -> str:
    """Exactly `width` cells, with an ellipsis where it was cut."""
    return set_cell_size(text, width) if cell_len(text) <= width or width < 1 else set_cell_size(text, width - 1) + "…"


def shortened(text: str, width: int) -> str:
    """Like `fit`, without the padding."""
    return fit(text, min(width, cell_len(text)))


def strip_of(line: Line, width: int, style: Style) -> Strip:
    """A line in exactly `width` cells. An ellipsis shows any cut, or the start of a number would pass for all of it."""
    strip = Strip(line)
    if strip.cell_length > width > 0 and strip.crop(width).text.strip():
        return Strip.join([strip.crop(0, width - 1), Strip([Segment("…", style)])])
    return strip.adjust_cell_length(width, style)


def bar(share: float, width: int) -> str:
    """A horizontal bar in `width` cells. Any share above 0 shows."""
    whole, eighths = divmod(math.ceil(min(share, 1) * max(width, 0) * 8), 8)
    return ("█" * whole + " ▏▎▍▌▋▊▉"[eighths].strip()).ljust(width)


def paragraph(text: str, width: int, style: Style) -> list[Line]:
    return [[Segment(f" {line}", style)] for line in textwrap.wrap(text, max(width - 2, 1))]


def bar_rows(rows: Sequence[tuple[str, float, str, Style]], width: int, inks: Inks) -> list[Line]:
    """A line for each label, share, figure and style."""
    left, right = max((len(row[0]) for row in rows), default=0), max((len(row[2]) for row in rows), default=0)
    return [
        [
            Segment(f" {label:{left}} {figure:>{right}} ", inks.text),
            Segment(bar(share, width - left - right - 4), style),
        ]
        for label, share, figure, style in rows
    ]


def runs(text: str, kinds: Array, styles: Sequence[Style]) -> Line:
    """Style character `i` with `styles[kinds[i]]`, in as few segments as will do."""
    bounds = [0, *(np.flatnonzero(kinds[1:] != kinds[:-1]) + 1).tolist(), len(text)]
    return [Segment(text[start:stop], styles[kinds[start]]) for start, stop in pairwise(bounds) if stop > start]


def ruler(labels: Sequence[tuple[int, str]], width: int, fill: str = " ") -> str:
    """Labels that start at given columns. One that would touch the last, or pass the end, is left out."""
    line = ""
    for column, label in labels:
        if (not line or column > len(line)) and column + len(label) <= width:
            line = line.ljust(column, fill) + label
    return line.ljust(width, fill)


def spread(count: int, width: int) -> Array:
    """For each column, the first of `count` items that it shows: several items a column, or several columns an item."""
    width = max(width, 1)
    columns = width if count * 2 > width else width // count * count
    return np.arange(columns) * count // columns
