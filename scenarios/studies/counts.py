"""How many of each condition's runs found a solution, and how many of those solutions generalise."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ..formats.files import read_toml
from .folder import Row, condition_folder


class Count(NamedTuple):
    runs: int
    solved: int | None
    """None where nothing evolves."""
    generalised: int | None
    """The solutions that pass every held-out case. None where no case is held out."""

    def in_words(self, folder: Path, condition: str) -> str:
        if self.generalised is None:
            return f"{self.solved:,} of {self.runs:,} solved"
        words = f"{self.generalised:,} of {self.runs:,} generalise"
        stop = read_toml(condition_folder(folder, condition) / "scenario.toml").get("stop", {})
        if stop.get("solution") == "validation":  # a program that only fits the training cases was not counted
            return words
        return f"{words}; {self.solved:,} fit the training cases"


def counts_of(rows: Sequence[Row]) -> dict[str, Count]:
    grouped: dict[str, list[Row]] = {}
    for row in rows:
        grouped.setdefault(row["condition"], []).append(row)
    return {
        name: Count(len(its), _passing(its, "solved"), _passing(its, "generalised")) for name, its in grouped.items()
    }


def _passing(rows: Sequence[Row], column: str) -> int | None:
    return sum(bool(row["solved"] and row.get(column)) for row in rows) if column in rows[0] else None
