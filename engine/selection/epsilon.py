"""Epsilon lexicase (La Cava et al., 2016, 2019) and batch lexicase, on the distinct error vectors."""

import numpy as np

from ..kernels.arrays import Array, Ints
from ..kernels.bits import bit
from ..kernels.jit import inline, kernel
from ..kernels.rng import below, draw_next, new_stream, start
from .error_vectors import ErrorVectors, Pool, intersect, list_pool, new_pool, pack_pool
from .filtering import Rule, Scratch, filter_pool, keep_close, new_scratch, nth_smallest


@kernel
def near_elite(rule: Rule) -> Array:
    """[case, word]: those that a case keeps when it comes first."""
    cases, vectors = rule.values.shape
    near = np.zeros((cases, (vectors + 63) // 64), np.uint64)
    for case in range(cases):
        for vector in filter_pool(rule, np.full(1, case), np.arange(vectors)):
            near[case, vector >> 6] |= bit(vector)
    return near


@kernel
def select_epsilon(rule: Rule, distinct: ErrorVectors, near: Array, shortcuts: int, key: int, events: Ints) -> Ints:
    """The winners of some events. Among the first `shortcuts` cases, `near` can stand in for the errors."""
    cases, words = near.shape
    stream, pool = new_stream(), new_pool(words)
    scratch, order = new_scratch(rule, len(distinct.firsts), len(distinct.members)), np.empty(cases, np.int64)
    listed, programs = np.empty(len(distinct.firsts), np.int64), np.empty(len(distinct.members), np.int64)
    winners = np.empty(len(events), np.int64)
    for index in range(len(events)):
        start(stream, key, events[index])
        count = _event(rule, distinct, near, shortcuts, stream, pool, scratch, listed, order)
        winners[index] = _draw_member(distinct, listed[:count], programs, stream)
    return winners


@inline
def _event(
    rule: Rule,
    distinct: ErrorVectors,
    near: Array,
    shortcuts: int,
    stream: Array,
    pool: Pool,
    scratch: Scratch,
    listed: Ints,
    order: Ints,
) -> int:
    size, count, used = near.shape[1], len(listed), 0
    for case in range(len(order)):
        order[case] = case
    for place in range(size):
        pool.bits[place], pool.places[place] = ~np.uint64(0) >> np.uint64(max(0, 64 * place + 64 - count)), place
    while used < rule.depth and count > 1:
        stop = min(used + rule.batch, rule.depth)
        for position in range(used, stop):
            draw_next(stream, order, position, len(order))
        if used < shortcuts and _near_decides(distinct, near, pool, size, order[used:stop]):
            for case in order[used:stop]:
                size, count = intersect(pool, size, near[case])
        else:
            count = keep_close(rule, order[used:stop], listed[: list_pool(pool, size, listed)], scratch)
            size = pack_pool(pool, listed[:count])
        used = stop
    return list_pool(pool, size, listed)


@inline
def _near_decides(distinct: ErrorVectors, near: Array, pool: Pool, size: int, cases: Ints) -> bool:
    """Whether one of the pool has the lowest error on all of the cases, or all of it is near that."""
    far = np.uint64(0)
    for entry in range(size):
        word = pool.bits[entry]
        for case in cases:
            word &= distinct.elite[np.uint64(case), pool.places[entry]]
            far |= pool.bits[entry] & ~near[np.uint64(case), pool.places[entry]]
        if word:
            return True
    return not far


@inline
def _draw_member(distinct: ErrorVectors, vectors: Ints, programs: Ints, stream: Array) -> int:
    """Choose evenly among the programs that the vectors stand for, as if they were listed in order."""
    if len(vectors) == 1:
        first, stop = distinct.starts[vectors[0]], distinct.starts[vectors[0] + 1]
        return int(distinct.members[first + below(stream, stop - first)])
    count = 0
    for vector in vectors:
        for member in distinct.members[distinct.starts[vector] : distinct.starts[vector + 1]]:
            programs[np.uint64(count)], count = member, count + 1
    return int(nth_smallest(programs, count, below(stream, count)))
