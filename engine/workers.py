"""Spreads kernel calls over threads."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import TypeVar

Result = TypeVar("Result")

# Costs are rough nanoseconds. A piece must be worth waking a thread for, yet end soon enough for Ctrl-C.
_SHORTEST_PIECE = 150_000
_LONGEST_PIECE = 200_000_000


class Workers:
    """A pool of threads. Results never depend on how many there are, as each item has its own random stream."""

    def __init__(self, threads: int = 1) -> None:
        self.threads = threads
        self._pool = ThreadPoolExecutor(threads - 1, "lexiscope") if threads > 1 else None

    def spread(self, work: Callable[[int, int], Result], count: int, cost_each: float) -> list[Result]:
        """Call `work(start, stop)` on pieces of `count` items, and return the results in order."""
        cost = count * cost_each
        pieces = int(min(count, max(min(self.threads, cost // _SHORTEST_PIECE), cost // _LONGEST_PIECE)))
        if pieces <= 1:
            return [work(0, count)]
        bounds = list(pairwise(count * piece // pieces for piece in range(pieces + 1)))
        results: list[Result] = []
        for first in range(0, pieces, self.threads):
            own, *others = bounds[first : first + self.threads]
            futures = [self._pool.submit(work, *piece) for piece in others] if self._pool else []
            results += [work(*own), *(future.result() for future in futures)]
        return results
