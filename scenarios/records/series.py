"""A run's figures by generation."""

from bisect import bisect_left
from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from ...engine.evaluation import as_number
from ...engine.kernels.arrays import Floats, Ints
from ...engine.measures.figures import SCORE_COLUMNS, Figures
from ...engine.measures.monitor import MEASURES
from ...engine.measures.specialists import Loss

if TYPE_CHECKING:
    import pandas as pd

COLUMNS = (
    *("generation", "evaluations", "best_error", "median_error", "sample_best_error", "sample_median_error"),
    *("mean_size", "unique_programs", "seconds", "top_parent_share"),
    *(column for measure in MEASURES.values() for column in measure.columns),
    *SCORE_COLUMNS,
)
COUNTS = ("generation", "evaluations", "unique_programs")
"""Whole numbers, which every row has."""


class Series:
    """Row `g` is generation `g`, with NaN where a figure was not measured. One thread may add while others read."""

    def __init__(self) -> None:
        self._table = np.full((256, len(COLUMNS)), np.nan)
        self._positions = {name: position for position, name in enumerate(COLUMNS)}
        self._rows = 0
        self.losses: list[Loss] = []
        self.fingerprints: list[str] = []

    def __len__(self) -> int:
        return self._rows

    @property
    def columns(self) -> list[str]:
        return list(self._positions)

    @property
    def extra(self) -> list[str]:
        """The columns of users' measures, in the order in which they first had a value."""
        return self.columns[len(COLUMNS) :]

    def append(self, figures: Figures, fingerprint: str = "", losses: Iterable[Loss] = ()) -> None:
        if self._rows == len(self._table):
            self._table = np.concatenate([self._table, np.full_like(self._table, np.nan)])
        if new := [name for name in figures if name not in self._positions]:
            # The table grows first, so that a reader never has a position outside it.
            self._table = np.pad(self._table, ((0, 0), (0, len(new))), constant_values=np.nan)
            self._positions = {name: position for position, name in enumerate([*self._positions, *new])}
        row = self._table[self._rows]
        for name, value in figures.items():
            row[self._positions[name]] = value
        self.losses += losses
        self.fingerprints.append(fingerprint)
        self._rows += 1

    def through(self, generation: int) -> Series:
        """A copy that ends at a generation."""
        copy = Series()
        copy._positions = self._positions
        kept = self._table[: min(generation + 1, self._rows), : len(copy._positions)]
        copy._table = np.pad(kept, ((0, len(copy._table)), (0, 0)), constant_values=np.nan)
        copy.losses = [loss for loss in self.losses if loss.generation <= generation]
        copy.fingerprints = self.fingerprints[: generation + 1]
        copy._rows = len(copy.fingerprints)
        return copy

    def losses_in(self, generation: int) -> tuple[Loss, ...]:
        first, last = (bisect_left(self.losses, (number,)) for number in (generation, generation + 1))
        return tuple(self.losses[first:last])

    def figures(self, generation: int) -> Figures:
        names, row = self.columns, self._table[generation].tolist()
        return {name: as_number(value) for name, value in zip(names, row, strict=False) if value == value}

    def column(self, name: str, through: int | None = None) -> Floats:
        """One figure for every generation so far, or up to and including `through`."""
        rows = self._rows if through is None else min(self._rows, through + 1)
        return self._table[:rows, self._positions[name]]

    def latest(self, name: str, through: int) -> tuple[int, float] | None:
        """The last generation up to `through` in which a figure was measured, and its value there."""
        values = self.column(name, through)
        measured = np.flatnonzero(~np.isnan(values))
        return (int(measured[-1]), float(values[measured[-1]])) if len(measured) else None

    def table(self) -> pd.DataFrame:
        import pandas as pd

        names = self.columns
        table = pd.DataFrame(self._table[: self._rows, : len(names)], columns=names, copy=True)
        return table.astype(dict.fromkeys(COUNTS, "int64"))


def sweeps_in(series: Series, through: int) -> Ints:
    """The generations in which the most recent common ancestor changed."""
    return np.flatnonzero(np.diff(series.column("mrca_changes", through), prepend=0) > 0)


def new_bests_in(series: Series, through: int) -> tuple[Ints, Floats]:
    """The generations with a total error below any measured before, and the lowest error so far in every generation."""
    lowest = np.fmin.accumulate(series.column("best_error", through))
    return np.flatnonzero(lowest[1:] < lowest[:-1]) + 1, lowest
