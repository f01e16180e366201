"""One step of a lexicase event, for epsilon and batch selection, traces and exact probabilities."""

from typing import Any, NamedTuple

import numpy as np

from ..kernels.arrays import Array, Floats, Ints
from ..kernels.jit import inline, kernel


class Rule(NamedTuple):
    """How an event narrows its pool."""

    values: Array
    """[case, column]: integers or floats."""
    counts: Ints
    """How many programs each column stands for."""
    tolerances: Floats
    """How far from the pool's best a candidate may be, on each case."""
    dynamic: bool
    """Whether the tolerance comes from the pool instead."""
    batch: int
    depth: int


class Scratch(NamedTuple):
    scores: Array
    ordered: Array
    distances: Floats


@inline
def _is_worse(value: Any, other: Any) -> Any:
    return value > other or (value != value and other == other)


@inline
def _distance(value: Any, other: Any) -> Any:
    """Equal infinities are no distance apart, and NaN is infinitely far from any number."""
    if value == other or (value != value and other != other):
        return 0.0
    distance = float(max(value, other) - min(value, other))
    return distance if value == value and other == other else np.inf


@inline
def nth_smallest(values: Array, count: int, rank: int) -> Any:
    """Hoare's selection, in place."""
    low, high = 0, count - 1
    while low < high:
        pivot, left, right = values[rank], low, high
        while left <= right:
            while _is_worse(pivot, values[left]):
                left += 1
            while _is_worse(values[right], pivot):
                right -= 1
            if left <= right:
                values[left], values[right] = values[right], values[left]
                left, right = left + 1, right - 1
        low, high = left if right < rank else low, right if rank < left else high
    return values[rank]


@kernel
def new_scratch(rule: Rule, columns: int, programs: int) -> Scratch:
    return Scratch(np.empty(columns, rule.values.dtype), np.empty(programs, rule.values.dtype), np.empty(programs))


@inline
def _has_majority(scores: Array, pool: Ints, counts: Ints) -> bool:
    """Whether more than half of the programs have one score, by Boyer and Moore's vote."""
    leader, lead = scores[0], 0
    for index in range(len(pool)):
        lead += counts[np.uint64(pool[index])] * (1 if scores[index] == leader else -1)
        leader, lead = scores[index] if lead < 0 else leader, abs(lead)
    lead = 0
    for index in range(len(pool)):
        lead += counts[np.uint64(pool[index])] * (1 if scores[index] == leader else -1)
    return lead > 0


@inline
def _deviation(scores: Array, pool: Ints, counts: Ints, scratch: Scratch) -> float:
    """The median absolute deviation, or 0 where half the values or more are not finite."""
    if _has_majority(scores, pool, counts):
        return 0.0
    ordered, distances, count = scratch.ordered, scratch.distances, 0
    for index in range(len(pool)):
        for _ in range(counts[pool[index]]):
            ordered[np.uint64(count)], count = scores[index], count + 1
    lower, upper = nth_smallest(ordered, count, (count - 1) // 2), nth_smallest(ordered, count, count // 2)
    for index in range(count):
        # No value lies strictly between the middle two, so this is the distance from their mean.
        distances[index] = (_distance(ordered[index], lower) + _distance(ordered[index], upper)) / 2
    middle = (nth_smallest(distances, count, (count - 1) // 2) + nth_smallest(distances, count, count // 2)) / 2
    return middle if middle < np.inf and abs(upper) < np.inf else 0.0


@kernel
def deviations(rule: Rule) -> Floats:
    """Each case's ε over the whole population."""
    cases, columns = rule.values.shape
    everybody, scratch = np.arange(columns), new_scratch(rule, columns, int(rule.counts.sum()))
    found = np.empty(cases)
    for case in range(cases):
        found[case] = _deviation(rule.values[case], everybody, rule.counts, scratch)
    return found


@inline
def keep_close(rule: Rule, cases: Ints, pool: Ints, scratch: Scratch) -> int:
    """Move those that stay after one case, or one batch of cases, to the front of the pool, and count them."""
    scores, first = scratch.scores[: len(pool)], rule.values[cases[0]]
    for index in range(len(pool)):
        scores[index] = first[np.uint64(pool[index])]
    for case in cases[1:]:
        for index in range(len(pool)):
            scores[index] += rule.values[np.uint64(case), np.uint64(pool[index])]
    best = scores[0]
    for score in scores:
        best = score if _is_worse(best, score) else best
    tolerance = _deviation(scores, pool, rule.counts, scratch) if rule.dynamic else rule.tolerances[cases[0]]
    kept = 0
    for index in range(len(pool)):
        pool[np.uint64(kept)] = pool[index]
        kept += _distance(scores[index], best) <= tolerance
    return kept


@kernel
def filter_pool(rule: Rule, cases: Ints, pool: Ints) -> Ints:
    """The candidates that stay after one case, or one batch of cases."""
    survivors, programs = pool.copy(), 0
    for column in pool:
        programs += rule.counts[column]
    return survivors[: keep_close(rule, cases, survivors, new_scratch(rule, len(pool), programs))]


def all_alike(rule: Rule, pool: Ints) -> bool:
    """Whether no case can part the pool."""
    bits = rule.values.view(np.int64)[:, pool]
    return bool((bits == bits[:, :1]).all())
