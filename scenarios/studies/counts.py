"""How each condition of a study has fared, in figures and in words."""

from collections.abc import Sequence
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from ..records.study_folder import Row, solution_cases
from ..records.study_table import FLAGS, SCORES
from ..scores import SCORE_KEYS, recorded_text


class Count(NamedTuple):
    runs: int
    solved: int | None
    """None where nothing evolves."""
    generalised: int | None
    """The solutions that pass every held-out case. None where no case is held out."""
    generalised_simplified: int | None
    """The same for their simplified forms. None unless every solution was simplified."""
    median_scores: dict[str, float] | None = None
    """Of a regression or a classification, by column."""

    def document(self) -> dict[str, Any]:
        return {key: value for key, value in self._asdict().items() if value or key != "median_scores"}

    def in_words(self, folder: Path, condition: str) -> str:
        if scores := self.median_scores:
            task = next(task for task, keys in SCORE_KEYS.items() if not scores.keys().isdisjoint(keys))
            words = f"median {recorded_text(task, scores)}, of {self.runs:,}"
            return words + f"; {self.solved:,} fit exactly" * bool(self.solved)
        if self.generalised is None:
            return f"{self.solved:,} of {self.runs:,} solved"
        words = f"{self.generalised:,} of {self.runs:,} generalise"
        if solution_cases(folder, condition) == "validation":  # every solution passes them, also once simplified
            return words
        if self.generalised_simplified is not None:
            words += f", and {self.generalised_simplified:,} once simplified"
        return f"{words}; {self.solved:,} fit the training cases"


def counts_of(rows: Sequence[Row]) -> dict[str, Count]:
    grouped: dict[str, list[Row]] = {}
    for row in rows:
        grouped.setdefault(row["condition"], []).append(row)
    return {name: _count(its) for name, its in grouped.items()}


def _count(rows: Sequence[Row]) -> Count:
    solved, generalised, simplified = (_passing(rows, flag) for flag in FLAGS)
    scores = {name: [row[name] for row in rows if isinstance(row.get(name), int | float)] for name in SCORES}
    medians = {name: median(values) for name, values in scores.items() if values}
    return Count(len(rows), solved, generalised, simplified, medians or None)


def _passing(rows: Sequence[Row], column: str) -> int | None:
    solved = [row for row in rows if row.get("solved")]
    is_known = any(column in row for row in rows) and all(column in row for row in solved)
    return sum(bool(row[column]) for row in solved) if is_known else None
