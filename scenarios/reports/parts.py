"""What a report is made of, and its tables as people read them, on the page and in the terminal."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import pandas as pd

from .paper import PaperTable

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from .drawing import Sheet

_SHARES = ("share", "share_low", "share_high")
_SAID_ELSEWHERE = ("experiment",)


@dataclass(frozen=True)
class Picture:
    name: str
    caption: str
    draw: Callable[[Sheet], Figure]
    """It is called only when a file is wanted, as drawing takes most of a report's time."""

    @cached_property
    def svg(self) -> str:
        """At the width of the report's page."""
        from .drawing import PAGE

        return PAGE.rendered(self.draw, "svg").decode()

    @property
    def pdf(self) -> bytes:
        """At the width of a paper's column."""
        from .drawing import COLUMN

        return COLUMN.rendered(self.draw, "pdf")


@dataclass(frozen=True, eq=False)
class Listing:
    """Rows for NAME.csv. The sections of several experiments add to one file."""

    name: str
    caption: str
    rows: pd.DataFrame
    shown: bool = True
    """Whether the page has it too."""

    @classmethod
    def of(cls, name: str, caption: str, rows: list[dict[str, Any]]) -> Listing:
        return cls(name, caption, pd.DataFrame(rows))


@dataclass(frozen=True, eq=False)
class ReportSection:
    title: str
    text: str
    pictures: list[Picture | None] = field(default_factory=list)
    """None is one that would be too crowded to read."""
    listings: list[Listing] = field(default_factory=list)
    paper_tables: list[PaperTable] = field(default_factory=list)


def readable(table: pd.DataFrame) -> pd.DataFrame:
    """Text cells, without empty columns or a problem in each condition's name, and an interval in one column."""
    columns: dict[str, list[str]] = {}
    for name in map(str, table.columns):
        cells = [_cell(name, value) for value in table[name]]
        if name in ("condition", "control", "other"):
            cells = [cell.removeprefix(f"{problem}/") for cell, problem in zip(cells, table["problem"], strict=True)]
        if name.endswith("_high"):
            lows = columns.pop(name.replace("_high", " low"), [""] * len(cells))
            name, cells = "95% interval", [_interval(*bounds) for bounds in zip(lows, cells, strict=True)]
        if any(cells) and name not in _SAID_ELSEWHERE:
            columns[name.replace("_", " ")] = cells
    first = [name for name in ("problem", "condition") if name in columns]
    repeated = ("sampling", "rate") if "condition" in columns else ()
    return pd.DataFrame(columns)[first + [name for name in columns if name not in (*first, *repeated)]]


def is_p_value(column: str) -> bool:
    return column.replace("_", " ").split()[0] == "p"


def _interval(low: str, high: str) -> str:
    return f"{low or '…'} to {high or '…'}" if low or high else ""


def _cell(column: str, value: Any) -> str:
    if isinstance(value, str):
        return value.replace("_", " ") if column == "measure" else value
    if value is None or not math.isfinite(value):
        return ""
    if column in _SHARES:
        return f"{value:.0%}"
    if is_p_value(column):
        return f"{value:.2g}"
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e15 else f"{value:.4g}"
