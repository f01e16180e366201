"""The front of error against size: every program of a run that no other beats on both."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from ..kernels.arrays import Floats, Ints
from ..population import Population


def unbeaten(sizes: Ints, errors: Floats) -> Ints:
    """The places of the front, smallest first. Among equals, the first stands for all."""
    order = np.lexsort((errors, sizes))
    # A gain that is only rounding does not pay for a larger program.
    to_beat = np.minimum.accumulate(np.concatenate([[np.inf], errors[order][:-1]])) * (1 - 1e-12)
    places: Ints = order[(errors[order] < to_beat) | (np.arange(len(order)) == 0)]
    return places


@dataclass(frozen=True, eq=False)
class Front:
    """Smallest first, and so the best last."""

    programs: Population
    sizes: Ints
    errors: Floats
    """Each one's total error on the training cases."""
    generations: Ints
    """When each was first seen."""

    @classmethod
    def empty(cls) -> Self:
        return cls(Population.of([]), np.empty(0, np.int64), np.empty(0), np.empty(0, np.int64))

    @property
    def best(self) -> Ints:
        return self.programs[-1]

    def joined_by(
        self, programs: Population, sizes: Ints, losses: Floats, number: int, errors_of: Callable[[Ints], Floats]
    ) -> Front:
        """With a generation's programs. Their `losses` only pick those that are worth running for their true errors."""
        old = len(self.sizes)
        places = unbeaten(np.concatenate([self.sizes, sizes]), np.concatenate([self.errors, losses]))
        if not len(rows := places[places >= old] - old):
            return self
        joined = Population.join([self.programs, programs.take(rows)])
        sizes, errors = np.concatenate([self.sizes, sizes[rows]]), np.concatenate([self.errors, errors_of(rows)])
        kept, generations = unbeaten(sizes, errors), np.concatenate([self.generations, np.full(len(rows), number)])
        return Front(joined.take(kept), sizes[kept], errors[kept], generations[kept])
