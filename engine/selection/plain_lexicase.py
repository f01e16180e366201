"""Plain and truncated lexicase (Spector, 2012), on bit sets of the distinct error vectors."""

from typing import Any

import numpy as np

from ..kernels.arrays import Array, Ints
from ..kernels.jit import inline, kernel
from ..kernels.rng import draw_next, new_stream, start
from .error_vectors import WORST, ErrorVectors, Pool, draw_member, fill, intersect, list_pool, new_pool, pack_pool

_FINALISTS = 4


@kernel
def select_lexicase(ranks: Ints, distinct: ErrorVectors, depth: int, key: int, events: Ints) -> Ints:
    """The winners of some events, each of which goes through at most `depth` cases."""
    cases, words = distinct.elite.shape
    stream, pool = new_stream(), new_pool(words)
    order, sources = np.empty(cases, np.int64), np.empty(cases, np.int64)
    for case in range(cases):
        order[case] = case
    listed = np.empty(len(distinct.firsts) + 1, np.int64)
    winners = np.empty(len(events), np.int64)
    for index in range(len(events)):
        start(stream, key, events[index])
        winners[index] = _event(ranks, distinct, depth, stream, pool, listed, order, sources)
    return winners


@inline
def _event(
    ranks: Ints, distinct: ErrorVectors, depth: int, stream: Array, pool: Pool, listed: Ints, order: Ints, sources: Ints
) -> int:
    sources[0], used = draw_next(stream, order, 0, len(order)), 1
    size, count = fill(pool, distinct.elite[order[0]])
    while used < depth and count > _FINALISTS:
        sources[used] = draw_next(stream, order, used, len(order))
        case, used = np.uint64(order[used]), used + 1
        kept, elite = intersect(pool, size, distinct.elite[case])
        if elite:
            size, count = kept, elite
        elif distinct.graded[case]:
            count = _keep_best(ranks, distinct, case, listed, list_pool(pool, size, listed))
            size = pack_pool(pool, listed[:count])
    list_pool(pool, size, listed)
    if 1 < count <= _FINALISTS:
        count, used = _final(ranks, distinct, depth, stream, listed, count, order, sources, used)
    for position in range(used):
        order[position], order[np.uint64(sources[position])] = position, sources[position]
    return draw_member(distinct, listed[:count], stream)


@inline
def _keep_best(ranks: Ints, distinct: ErrorVectors, case: Any, listed: Ints, count: int) -> int:
    best, kept = WORST, 0
    for vector in listed[:count]:
        rank = ranks[np.uint64(distinct.firsts[np.uint64(vector)]), case]
        kept, best = 0 if rank < best else kept, min(best, rank)
        listed[np.uint64(kept)] = vector
        kept += rank == best
    return kept


@inline
def _final(
    ranks: Ints,
    distinct: ErrorVectors,
    depth: int,
    stream: Array,
    listed: Ints,
    count: int,
    order: Ints,
    sources: Ints,
    used: int,
) -> tuple[int, int]:
    """Most of an event's cases only fail to part its last few vectors. Those are compared without a branch."""
    last = count - 1
    a, b = ranks[distinct.firsts[listed[0]]], ranks[distinct.firsts[listed[1]]]
    c, d = ranks[distinct.firsts[listed[min(2, last)]]], ranks[distinct.firsts[listed[last]]]
    alive = 2 * (1 << last) - 1
    while used < depth and alive & (alive - 1):
        sources[used] = draw_next(stream, order, used, len(order))
        case, used = np.uint64(order[used]), used + 1
        four = (
            _rank(a[case], alive & 1),
            _rank(b[case], alive & 2),
            _rank(c[case], alive & 4),
            _rank(d[case], alive & 8),
        )
        best = min(four)
        alive &= (four[0] == best) | (four[1] == best) << 1 | (four[2] == best) << 2 | (four[3] == best) << 3
    kept = 0
    for index in range(count):
        listed[np.uint64(kept)] = listed[index]
        kept += alive >> index & 1
    return kept, used


@inline
def _rank(rank: Any, alive: int) -> Any:
    return rank if alive else WORST
