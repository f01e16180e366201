"""Each program's exact chance of winning one selection event, for any built-in method."""

from collections import defaultdict
from itertools import combinations
from math import comb
from typing import NamedTuple

import numpy as np

from ...kernels.arrays import Array, Floats, Ints
from ...kernels.bits import GOLDEN, ONE, bit, classes, count_bits, hash_rows, lowest_bit, scramble
from ...kernels.jit import inline, kernel
from ..filtering import Rule, all_alike, filter_pool
from ..matrices import as_ranks
from ..methods import Method

_STEP_WORK = 1500
"""What one narrowing from Python costs, in operations on words."""


def event_chances(errors: Array, method: Method, work: float) -> Floats | None:
    """None for a method of no known form, or if the answer would take more than about `work` operations."""
    if method.entry.chances:
        return method.entry.chances(method, errors)
    if not method.is_lexicase:
        return None
    rule = method.rule(errors)
    if not rule.dynamic and rule.batch == 1 and rule.depth == errors.shape[1]:
        return pool_chances(rule, work)
    return _with_cases_left(rule, work / (_STEP_WORK + 10 * len(errors)))


def _with_cases_left(rule: Rule, steps: float) -> Floats | None:
    """Where the cases that are left matter too, they are part of the state."""
    cases, programs = rule.values.shape
    chances = np.zeros(programs)
    states = {(np.arange(programs).tobytes(), frozenset(range(cases))): 1.0}
    for used in range(0, rule.depth, rule.batch):
        batch = min(rule.batch, rule.depth - used)
        ways = comb(cases - used, batch)
        if len(states) * ways > steps:
            return None
        steps -= len(states) * ways
        following: dict[tuple[bytes, frozenset[int]], float] = defaultdict(float)
        for (members, left), mass in states.items():
            pool = np.frombuffer(members, np.int64).copy()
            for drawn in combinations(left, batch):
                following[filter_pool(rule, np.array(drawn), pool).tobytes(), left.difference(drawn)] += mass / ways
        states = {}
        for (members, left), mass in following.items():
            pool = np.frombuffer(members, np.int64)
            if used + batch == rule.depth or len(pool) == 1 or all_alike(rule, pool):
                chances[pool] += mass / len(pool)
            else:
                states[members, left] = mass
    return chances


_MOST_LEVEL_WORDS = 2_000_000


class Levels(NamedTuple):
    """Bit sets of the distinct error vectors. Case `c` has a row for each of its errors, from `starts[c]` on."""

    starts: Ints
    reached: Array
    """Those with this error or a lower one."""
    kept: Array
    """Those that stay in a pool whose best has this error."""


def pool_chances(rule: Rule, work: float) -> Floats | None:
    """Each program's chance in one event, or None if that takes more than about `work` operations on words."""
    ranks = as_ranks(np.ascontiguousarray(rule.values.T))
    labels, firsts = classes(hash_rows(ranks))
    cases, words = ranks.shape[1], (len(firsts) + 63) // 64
    orders = np.argsort(ranks[firsts].T, axis=1)
    ordered = np.take_along_axis(ranks[firsts].T, orders, axis=1)
    begins = np.concatenate([np.ones((cases, 1), np.bool_), ordered[:, 1:] != ordered[:, :-1]], axis=1)
    if begins.sum() * words > min(_MOST_LEVEL_WORDS, work / 64):
        return None
    levels = _levels(rule._replace(values=rule.values.take(firsts, axis=1)), np.ascontiguousarray(orders), begins)
    most_pools = int(min(work / (cases * words), 2.0 ** min(len(firsts), 40)))
    counts = np.bincount(labels)
    # Most matrices have few pools, and clearing room for many takes longer than going through those.
    for room in dict.fromkeys([min(most_pools, 4096), most_pools]):
        if len(chances := _spread(levels, counts, max(room, 1))):
            return chances[labels]
    return None


@kernel
def _levels(rule: Rule, orders: Ints, begins: Array) -> Levels:
    cases, vectors = orders.shape
    shape = (begins.sum(), (vectors + 63) // 64)
    levels = Levels(np.zeros(cases + 1, np.int64), np.zeros(shape, np.uint64), np.zeros(shape, np.uint64))
    level = -1
    for case in range(cases):
        for position in range(vectors):
            if begins[case, position]:
                level += 1
                for word in range(shape[1] if position else 0):
                    levels.reached[level, word] = levels.reached[level - 1, word]
                for vector in filter_pool(rule, np.full(1, case), orders[case, position:].copy()):
                    levels.kept[level, vector >> 6] |= bit(vector)
            levels.reached[level, orders[case, position] >> 6] |= bit(orders[case, position])
        levels.starts[case + 1] = level + 1
    return levels


@kernel
def _spread(levels: Levels, counts: Ints, room: int) -> Floats:
    """The chance of each program with a given vector, or nothing if there are more than `room` pools."""
    vectors, cases, words = len(counts), len(levels.starts) - 1, levels.kept.shape[1]
    capacity = 4
    while capacity < 2 * (room + cases):
        capacity *= 2
    slots = np.zeros(capacity, np.int32)
    pools, masses = np.empty((room + cases + 2, words), np.uint64), np.empty(room + cases + 2)
    # Pools are numbered from 1, and chained by size: one is opened only after every larger one.
    heads, links = np.zeros(vectors + 1, np.int32), np.empty(room + cases + 2, np.int32)
    narrowed, hashes = np.empty((cases + 1, words), np.uint64), np.empty(cases + 1, np.uint64)
    for word in range(words):
        pools[1, word] = levels.reached[-1, word]
    masses[1], heads[vectors], links[1], used = 1.0, 1, 0, 1
    chances = np.zeros(vectors)
    for size in range(vectors, 0, -1):
        while heads[size]:
            pool = heads[size]
            heads[size] = links[pool]
            ways = _ways_on(levels, pools[pool], narrowed, hashes)
            if not ways:
                _share_out(pools[pool], masses[pool], counts, chances)
            for way in range(ways):
                slot = hashes[way] & np.uint64(capacity - 1)
                while slots[slot] and _differ(pools[slots[slot]], narrowed[way]):
                    slot = (slot + ONE) & np.uint64(capacity - 1)
                if not slots[slot]:
                    slots[slot] = used = used + 1
                    members = 0
                    for word in range(words):
                        pools[used, word] = narrowed[way, word]
                        members += count_bits(narrowed[way, word])
                    masses[used], links[used], heads[members] = 0.0, heads[members], used
                masses[slots[slot]] += masses[pool] / ways
            if used > room:
                return chances[:0]
    return chances


@inline
def _ways_on(levels: Levels, pool: Array, narrowed: Array, hashes: Array) -> int:
    """Write the smaller pool that each case leaves, for the cases that remove somebody. Returns how many do."""
    ways = 0
    for case in range(len(levels.starts) - 1):
        low, high = levels.starts[case], levels.starts[case + 1] - 1
        while low < high:
            middle, met = (low + high) >> 1, np.uint64(0)
            for word in range(len(pool)):
                met |= pool[word] & levels.reached[middle, word]
            low, high = (low, middle) if met else (middle + 1, high)
        removed, total = np.uint64(0), GOLDEN
        for word in range(len(pool)):
            narrowed[ways, word] = pool[word] & levels.kept[low, word]
            removed |= narrowed[ways, word] ^ pool[word]
            total = scramble(total + narrowed[ways, word])
        hashes[ways] = total
        ways += removed != 0
    return ways


@inline
def _differ(pool: Array, other: Array) -> bool:
    difference = np.uint64(0)
    for word in range(len(pool)):
        difference |= pool[word] ^ other[word]
    return bool(difference)


@inline
def _share_out(pool: Array, mass: float, counts: Ints, chances: Floats) -> None:
    programs = 0
    for giving in range(2):
        for word in range(len(pool)):
            remaining = pool[word]
            while remaining:
                vector = 64 * word + lowest_bit(remaining)
                if giving:
                    chances[vector] += mass / programs
                else:
                    programs += counts[vector]
                remaining &= remaining - ONE
