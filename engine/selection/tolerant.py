"""Lexicase that looks at the errors' values: epsilon (La Cava et al., 2016, 2019) and batch.

`narrow` is one step of any lexicase event. Selection, traces and exact probabilities all go through it.
"""

from typing import Any, NamedTuple

import numpy as np

from ..arrays import Array, Floats, Ints
from ..jit import inline, kernel
from ..randomness import below, draw_next, new_stream, start


class Rule(NamedTuple):
    """How an event narrows its pool."""

    values: Array
    """[case, program]: integers or floats."""
    tolerances: Floats
    """How far from the pool's best a candidate may be, on each case."""
    dynamic: bool
    """Whether the tolerance comes from the pool instead."""
    batch: int
    depth: int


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
def _nth_smallest(values: Array, count: int, rank: int) -> Any:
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
def deviation(values: Array) -> float:
    """The median absolute deviation, or 0 where half the values or more are not finite."""
    count, ordered = len(values), values.copy()
    lower, upper = _nth_smallest(ordered, count, (count - 1) // 2), _nth_smallest(ordered, count, count // 2)
    distances = np.empty(count)
    for index in range(count):
        # No value lies strictly between the middle two, so this is the distance from their mean.
        distances[index] = (_distance(values[index], lower) + _distance(values[index], upper)) / 2
    middle = (_nth_smallest(distances, count, (count - 1) // 2) + _nth_smallest(distances, count, count // 2)) / 2
    return middle if middle < np.inf and abs(upper) < np.inf else 0.0


@kernel
def narrow(rule: Rule, cases: Ints, pool: Ints) -> Ints:
    """The candidates that stay after one case, or one batch of cases."""
    scores = np.zeros(len(pool), rule.values.dtype)
    for case in cases:
        for index in range(len(pool)):
            scores[index] += rule.values[case, pool[index]]
    best = scores[0]
    for score in scores:
        best = score if _is_worse(best, score) else best
    tolerance = deviation(scores) if rule.dynamic else rule.tolerances[cases[0]]
    survivors = np.empty(len(pool), np.int64)
    kept = 0
    for index in range(len(pool)):
        survivors[kept] = pool[index]
        kept += _distance(scores[index], best) <= tolerance
    return survivors[:kept]


@kernel
def select_tolerant(rule: Rule, labels: Ints, key: int, first_event: int, stop_event: int) -> Ints:
    """The winners of some events. Programs with one label have equal errors, so no case can part them."""
    cases, programs = rule.values.shape
    stream = new_stream()
    everybody = np.arange(programs)
    first_pools = [everybody[:0] for _ in range(cases)]
    winners = np.empty(stop_event - first_event, np.int64)
    for event in range(first_event, stop_event):
        start(stream, key, event)
        order, pool, used = np.arange(cases), everybody, 0
        while used < rule.depth and not _one_label(labels, pool):
            stop = min(used + rule.batch, rule.depth)
            for position in range(used, stop):
                draw_next(stream, order, position, cases)
            if stop > 1:
                pool = narrow(rule, order[used:stop], pool)
            else:
                if not len(first_pools[order[0]]):
                    first_pools[order[0]] = narrow(rule, order[used:stop], pool).copy()
                pool = first_pools[order[0]]
            used = stop
        winners[event - first_event] = pool[below(stream, len(pool))]
    return winners


@inline
def _one_label(labels: Ints, pool: Ints) -> bool:
    index = 1
    while index < len(pool) and labels[pool[index]] == labels[pool[0]]:
        index += 1
    return index == len(pool)


def all_alike(rule: Rule, pool: Ints) -> bool:
    """Whether no case can part the pool."""
    bits = rule.values.view(np.int64)[:, pool]
    return bool((bits == bits[:, :1]).all())
