"""A confusion table: the rows of each label, counted by the label that a program gave them."""

import numpy as np
from rich.cells import cell_len
from rich.segment import Segment

from ...scenarios.inspection.fits import Confusion
from ...scenarios.inspection.numbers import percent
from ..text import single_line
from ..themes import Inks
from .lines import Line, bar_rows, fit, shortened

_CORNER = "actual ↓"


def confusion_table(table: Confusion, width: int, height: int, inks: Inks) -> list[Line]:
    """Where names do not fit over the columns, the labels are numbered. Those that still do not fit are counted."""
    names, both = [single_line(label) for label in table.labels], table.training + table.held_out
    count, titles = len(names), [*names, *["none"] * bool(both[:, -1].any())]
    left, right = len(str(table.training.max())), len(f"+{table.held_out.max()}") * bool(table.held_out.any())
    margin = min(max(len(_CORNER), *map(cell_len, names)), width // 4 + 2)
    each = max(min((width - margin - 1) // len(titles), max(map(cell_len, titles)) + 2), left + right + 1)
    if len({shortened(title, each - 1) for title in titles}) < len(titles):
        names = [f"{number} {name}" for number, name in enumerate(names, 1)]
        titles[:count] = map(str, range(1, count + 1))
    across = min(len(titles), max((width - margin - 1) // each, 1))
    is_cut = across < len(titles) or count > height - 2
    down = min(count, max(height - 2 - is_cut, 1))

    def cell(row: int, column: int) -> Line:
        trained, held = table.training[row, column], table.held_out[row, column]
        ink = inks.faint if not trained else inks.good if row == column else inks.bad
        return [
            Segment(str(trained if trained or held else "·").rjust(each - right), ink),
            Segment((f"+{held}" if held else "").ljust(right), inks.accent),
        ]

    def head(title: str) -> str:
        """Over the training count if it is short."""
        return fit(" " * max(each - right - cell_len(title), 1) + title, each)

    lines = [
        [Segment(" " * (margin + 2) + "predicted →", inks.muted)],
        [
            Segment(f" {fit(_CORNER, margin)}", inks.muted),
            Segment("".join(map(head, titles[:across])), inks.strong),
        ],
    ]
    for row in range(down):
        counts = [segment for column in range(across) for segment in cell(row, column)]
        lines.append([Segment(f" {fit(names[row], margin)}", inks.strong), *counts])
    if is_cut:
        return [*lines, [Segment(f" part of {count:,} labels; z zooms", inks.muted)]]
    if len(lines) + count + 2 > height:
        return lines
    shares = (np.diagonal(both) / np.maximum(both.sum(axis=1), 1)).tolist()
    bars = [(fit(name, margin), share, percent(share), inks.good) for name, share in zip(names, shares, strict=True)]
    return [
        *lines,
        [],
        [Segment(" share of each label's rows that are right", inks.muted)],
        *bar_rows(bars, width, inks),
    ]
