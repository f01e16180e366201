"""Spreads kernel calls over threads."""

import math
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from itertools import accumulate, pairwise
from typing import Generic, TypeVar

Result = TypeVar("Result")

# Costs are rough nanoseconds. A piece has its share of Python, and must end soon enough for Ctrl-C.
_PIECE_OVERHEAD = 100_000
_LONGEST_PIECE = 200_000_000


def _threads_worth(cost: float) -> int:
    """Python runs on one thread at a time, so n pieces take cost / n + n × overhead, which is least here."""
    return max(1, int((cost / _PIECE_OVERHEAD) ** 0.5))


class Job(Generic[Result]):
    """Tasks that go to whichever thread is free, the caller's among them once it calls `finish`."""

    def __init__(
        self, tasks: Sequence[Callable[[], Result]], cost: float, pool: ThreadPoolExecutor | None, helpers: int
    ) -> None:
        self._waiting = deque(enumerate(tasks))
        self._results: dict[int, Result] = {}
        self._cost, self._pool = cost, pool
        self._helpers = min(helpers, _threads_worth(cost) - 1)
        self._helping: list[Future[None]] = []

    def start(self) -> None:
        """Give the helpers a head start, unless the job is too long to leave running should nobody finish it."""
        if self._cost <= _LONGEST_PIECE * (self._helpers + 1):
            self._call_helpers(len(self._waiting))

    def finish(self) -> list[Result]:
        """The results, in the order of the tasks."""
        try:
            self._call_helpers(len(self._waiting) - 1)
            self._work()
        finally:
            self._waiting.clear()
        for helper in self._helping:
            if not helper.cancel():  # one that is still busy with another job is not waited for
                helper.result()
        return [self._results[index] for index in range(len(self._results))]

    def _call_helpers(self, wanted: int) -> None:
        if self._pool and not self._helping:
            self._helping = [self._pool.submit(self._work) for _ in range(min(wanted, self._helpers))]

    def _work(self) -> None:
        while True:
            try:
                index, task = self._waiting.popleft()
            except IndexError:
                return
            self._results[index] = task()


class Threads:
    """A pool of threads. Results never depend on how many there are, as each item has its own random stream."""

    def __init__(self, threads: int = 1) -> None:
        self.count = threads
        self._pool = ThreadPoolExecutor(threads - 1, "lexiscope") if threads > 1 else None

    def pieces(self, count: int, cost_each: float, last: Sequence[float] = (1.0,)) -> list[tuple[int, int]]:
        """Cut `count` items into ranges: equal ones, but for the last few, whose relative sizes are `last`."""
        cost = count * cost_each
        threads = min(self.count, _threads_worth(cost))
        pieces = max(1, min(count, threads * math.ceil(cost / threads / _LONGEST_PIECE)))
        ends = list(accumulate([*[1.0] * (pieces - 1), *last] if pieces > 1 else [1.0]))
        return list(pairwise([0, *(round(count * end / ends[-1]) for end in ends)]))

    def submit(self, work: Callable[..., Result], *arguments: object) -> Future[Result]:
        """Hand work to the helpers, who take it in order."""
        assert self._pool, "one thread has no helpers"
        return self._pool.submit(work, *arguments)

    def job(self, tasks: Sequence[Callable[[], Result]], cost: float) -> Job[Result]:
        return Job(tasks, cost, self._pool, self.count - 1)

    def spread(self, work: Callable[[int, int], Result], count: int, cost_each: float) -> list[Result]:
        """Call `work(start, stop)` on pieces of `count` items, and return the results in order."""
        if _threads_worth(count * cost_each) == 1:
            return [work(0, count)]
        return self.job([partial(work, *piece) for piece in self.pieces(count, cost_each)], count * cost_each).finish()
