"""A generation's selection events, each drawn by the thread that makes its child."""

import numpy as np

from .generation import Group
from .kernels.arrays import Ints
from .kernels.rng import subkey
from .kernels.threads import Threads
from .selection.methods import Method
from .selection.sampling import Sample
from .trials import Scores


class Selections:
    """Events are numbered on through the groups. Those of cohorts are all drawn at once, as each has only a few."""

    def __init__(
        self, method: Method, sample: Sample, scores: list[Scores], counts: list[int], key: int, threads: Threads
    ) -> None:
        selectors = [
            method.selector(errors, count, subkey(key, index), hashes)
            for index, ((errors, hashes), count) in enumerate(zip(scores, counts, strict=True))
        ]
        self._selector = selectors[0] if len(selectors) == 1 else None
        self.cost_each = self._selector.cost_each if self._selector else 0
        rows = [np.zeros(counts[0], np.int64)] if self._selector else [each.all(threads) for each in selectors]
        self.groups = tuple(
            Group(members, cases, own.errors, selected)
            for (members, cases), own, selected in zip(sample.groups, scores, rows, strict=True)
        )
        """Complete once every event has been asked for."""
        self._winners = np.concatenate([*(group.programs[group.selected] for group in self.groups), [-1]])

    def winners(self, events: Ints) -> Ints:
        """The program that wins each event, and -1 for -1. Threads may ask for different events at once."""
        if self._selector:
            (group,), drawn = self.groups, events[events >= 0]
            group.selected[drawn] = rows = self._selector.draw(drawn)
            self._winners[drawn] = group.programs[rows]
        return self._winners[events]
