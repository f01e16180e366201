"""Spreads kernel calls over threads."""

import math
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

# Costs are rough nanoseconds. A piece has its share of Python, and must end soon enough for Ctrl-C.
_PIECE_OVERHEAD = 100_000
_LONGEST_PIECE = 200_000_000


class Threads:
    """Results never depend on how many there are, as each item has its own random stream."""

    def __init__(self, count: int = 1) -> None:
        self.count = count
        self._pool = ThreadPoolExecutor(count - 1, "lexiscope") if count > 1 else None

    def _worth(self, cost: float) -> int:
        """Python runs on one thread at a time, so n pieces take cost / n + n × overhead, which is least here."""
        return max(1, min(self.count, int((cost / _PIECE_OVERHEAD) ** 0.5)))

    def pieces(self, count: int, cost_each: float) -> list[tuple[int, int]]:
        """Cut `count` items into equal ranges, as many for each thread."""
        threads = self._worth(cost := count * cost_each)
        pieces = max(1, min(count, threads * math.ceil(cost / threads / _LONGEST_PIECE)))
        return list(pairwise(count * piece // pieces for piece in range(pieces + 1)))

    def spread[Result](self, work: Callable[[int, int], Result], count: int, cost_each: float) -> list[Result]:
        """Call `work(start, stop)` on pieces of `count` items, and return the results in order."""
        waiting, results = deque(pieces := self.pieces(count, cost_each)), {}

        def take_pieces() -> None:
            while True:
                try:
                    piece = waiting.popleft()
                except IndexError:
                    return
                results[piece] = work(*piece)

        helpers = min(self._worth(count * cost_each), len(pieces)) - 1
        helping = [self._pool.submit(take_pieces) for _ in range(helpers)] if self._pool else []
        try:
            take_pieces()
        finally:
            waiting.clear()
        for helper in helping:
            if not helper.cancel():
                helper.result()
        return [results[piece] for piece in pieces]
