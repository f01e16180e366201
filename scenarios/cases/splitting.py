"""Finds repeated rows, and splits the rest into training and validation cases."""

from collections.abc import Sequence
from functools import cached_property
from itertools import count

import numpy as np

from ...engine.kernels.arrays import Array, Ints, Mask
from ...engine.problems.draws import shuffler

MOST_HELD_OUT = 10_000


def _ranks(values: Array) -> Ints:
    """Texts are ranked as they first occur, which takes half the time of sorting them."""
    if values.dtype == object:
        firsts: dict[str, int] = {}
        values = np.fromiter(map(firsts.setdefault, values.tolist(), count()), np.int64, len(values))
    return np.unique(values, return_inverse=True)[1]


class Rows:
    def __init__(self, inputs: Sequence[Array], answers: Sequence[Array]) -> None:
        """Each array is a column."""
        self.groups = np.zeros(size := len(inputs[0]), np.int64)
        """Each row's rank among the distinct inputs."""
        for column in inputs:
            if self.groups.max() + 1 < size:
                self.groups = _ranks(self.groups * size + _ranks(column))
        self._answers = answers

    @cached_property
    def distinct(self) -> Ints:
        """The rows that repeat no earlier one's inputs and answer."""
        kept = np.bincount(self.groups)[self.groups] == 1
        shared = np.flatnonzero(~kept)[::-1]
        cases = zip(*(column[shared].tolist() for column in (self.groups, *self._answers)), strict=True)
        kept[list(dict(zip(cases, shared.tolist(), strict=True)).values())] = True
        return np.flatnonzero(kept)

    def conflicts(self) -> tuple[int, list[int]]:
        """How many inputs have more than one answer, and two rows of the first."""
        groups = self.groups[self.distinct]
        torn = np.bincount(groups) > 1
        first = groups[torn[groups]][:1]
        return int(torn.sum()), self.distinct[np.isin(groups, first)][:2].tolist()

    def split(
        self, edges: Mask, holdout: float, training_size: int, seed: int | None, held_out: int = MOST_HELD_OUT
    ) -> list[Ints]:
        """The rows to train on and to hold out, with equal inputs on one side. With no seed they are always the same.

        Edge cases are always trained on, as the benchmark suite prescribes.
        """
        order = shuffler(seed).permutation(self.groups.max() + 1)
        order[self.groups[edges]] = -1
        rows = self.distinct[np.argsort(order[self.groups[self.distinct]] * len(self.groups) + self.distinct)]
        ranks = order[self.groups[rows]]
        wanted = min(len(rows) - int(holdout * len(rows) + 1e-9), training_size)
        cut = int(np.searchsorted(ranks, ranks[max(wanted, 1) - 1], side="right"))
        most = max(training_size, int((ranks < 0).sum()))
        return [np.sort(rows[: min(cut, most)]), np.sort(rows[cut : cut + held_out])]

    def split_evidence(self, holdout: float, training_size: int, seed: int | None, has_classes: bool) -> list[Ints]:
        """The same for a fit, where a repeated row counts again. Every class has a row to train on."""
        rng, sizes = shuffler(seed), np.bincount(self.groups)
        order, rows = rng.permutation(len(sizes)), rng.permutation(len(self.groups))
        trained = np.zeros(len(sizes), bool)
        # Some inputs go to the side that has the middle of their rows.
        trained[order] = np.cumsum(sizes[order]) - sizes[order] / 2 < len(rows) - int(holdout * len(rows) + 1e-9)
        trained[order[0]] = True
        if has_classes:
            rows = rows[np.argsort(~trained[self.groups[rows]], kind="stable")]
            firsts = np.unique(self._answers[0][rows], return_index=True)[1]
            trained[self.groups[rows[firsts]]] = True
            rows, training_size = np.r_[rows[firsts], np.delete(rows, firsts)], max(training_size, len(firsts))
        is_trained = trained[self.groups[rows]]
        return [np.sort(rows[is_trained][:training_size]), np.sort(rows[~is_trained][:MOST_HELD_OUT])]
