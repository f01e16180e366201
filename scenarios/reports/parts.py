"""What a report is made of."""

from dataclasses import dataclass, field
from typing import Any

import pandas as pd


@dataclass(frozen=True)
class Picture:
    name: str
    caption: str
    svg: str


@dataclass(frozen=True, eq=False)
class Listing:
    """Rows for NAME.csv. The sections of several experiments add to one file."""

    name: str
    caption: str
    rows: pd.DataFrame
    shown: bool = True
    """Whether the page has it too."""

    @classmethod
    def of(cls, name: str, caption: str, rows: list[dict[str, Any]], shown: bool = True) -> "Listing":
        return cls(name, caption, pd.DataFrame(rows), shown)


@dataclass(frozen=True, eq=False)
class ReportSection:
    title: str
    text: str
    pictures: list[Picture | None] = field(default_factory=list)
    """None is one that would be too crowded to read."""
    listings: list[Listing] = field(default_factory=list)
