"""DALex (Ni, Ding and Spector, 2024): the lowest sum of errors wins, under random weights that are far from equal.

One sum of floats would lose the light cases to rounding and underflow, and so leave ties that they should part.
An event therefore goes in rounds. Each keeps whoever might have the lowest sum, and the next weighs those few afresh,
on only the cases where they differ. The first round has most of the work, and is in single precision.
"""

from typing import NamedTuple

import numpy as np

from ..kernels.arrays import Array, Floats, Ints
from ..kernels.elementary import LEAST_EXPONENT, exp, fill_normal
from ..kernels.jit import inline, kernel
from ..kernels.rng import new_stream, start
from .dominance import undominated
from .error_vectors import ErrorVectors, draw_member

_MOST_RIVALS = 64
_ROUNDING = 1e-13
"""Sums that differ by less than this share of the lowest are equal."""
_LIGHT = -24.0
"""A round leaves out the cases with less than e to this power of the largest weight, unless it then parts nobody."""
_NOT_FINITE = 1e6
"""Infinity counts as this many times the largest error, and NaN as twice that."""
_LOW_BITS = 2**11 - 1
_FAINT = 1e-18
"""Rough values below this are 0, so that no product is subnormal, which is slow."""


class Contest(NamedTuple):
    """The vectors that can win. A *term* is a case's errors, or one of two parts that add up to them."""

    vectors: Ints
    values: Floats
    """[term, place among `vectors`]."""
    cases: Ints
    """Of each term."""
    spreads: Floats
    """From each term's lowest value to its highest."""
    rough: Array
    """The values less their term's lowest, in single precision and in units of `unit`."""
    unit: float


def contest_of(errors: Array, ranks: Ints, distinct: ErrorVectors) -> Contest:
    own = ranks[distinct.firsts]
    vectors = undominated(own, own == own.min(axis=0), _MOST_RIVALS)
    values, cases = errors[distinct.firsts[vectors]].T, np.arange(errors.shape[1])
    if values.dtype.kind == "i" and (values.max() >= 2**53 or values.min() <= -(2**53)):
        values, cases = np.concatenate([values & ~_LOW_BITS, values & _LOW_BITS]), np.tile(cases, 2)
    values = _finite(np.ascontiguousarray(values, np.float64))
    above = values - values.min(axis=1, keepdims=True)
    spreads = above.max(axis=1)
    above /= (unit := float(spreads.max()) or 1.0)
    return Contest(vectors, values, cases, spreads, np.where(above < _FAINT, 0, above).astype(np.float32), unit)


def _finite(values: Floats) -> Floats:
    """With numbers for infinity and NaN, and small enough to add up."""
    is_finite = np.isfinite(values)
    largest = float(np.abs(values).max(initial=0, where=is_finite)) or 1.0
    if largest > 2.0**900:
        values, largest = values * 2.0**-124, largest * 2.0**-124
    if is_finite.all():
        return values
    return np.nan_to_num(values, nan=2 * _NOT_FINITE * largest, posinf=_NOT_FINITE * largest)


@kernel
def weights_of(cases: int, pressure: float, key: int, event: int) -> Floats:
    """One event's weights, against the largest."""
    stream, scores = new_stream(), np.empty(cases + cases % 2)
    start(stream, key, event)
    fill_normal(stream, scores)
    top = -np.inf
    for case in range(cases):
        top = max(top, scores[case])
    for case in range(cases):
        scores[case] = exp(pressure * (scores[case] - top))
    return scores[:cases]


@kernel
def select_dalex(contest: Contest, distinct: ErrorVectors, pressure: float, key: int, events: Ints) -> Ints:
    terms, everybody = contest.values.shape
    cases = contest.cases[-1] + 1
    stream, scores, winners = new_stream(), np.empty(cases + cases % 2), np.empty(len(events), np.int64)
    pool, sums, live = np.empty(everybody, np.int64), np.empty(everybody), np.empty(terms + 3, np.int64)
    weights, rough_sums = np.empty(terms + 3, np.float32), np.empty(everybody, np.float32)
    for index in range(len(events)):
        start(stream, key, events[index])
        fill_normal(stream, scores)
        count = _first_round(contest, scores, pressure, pool, rough_sums, live, weights)
        count = _later_rounds(contest, scores, pressure, pool[:count], sums, live[:terms])
        for place in range(count):
            pool[place] = contest.vectors[pool[place]]
        winners[index] = draw_member(distinct, pool[:count], stream)
    return winners


@inline
def _first_round(
    contest: Contest, scores: Floats, pressure: float, pool: Ints, sums: Array, heavy: Ints, weights: Array
) -> int:
    """List those that might have the lowest sum, and count them."""
    rough, top, count, left_out = contest.rough, -np.inf, 0, 0.0
    for term in range(len(rough)):
        top = max(top, scores[np.uint64(contest.cases[term])] if contest.spreads[term] else top)
    for term in range(len(rough)):
        exponent = pressure * (scores[np.uint64(contest.cases[term])] - top)
        if contest.spreads[term] and exponent >= _LIGHT:
            heavy[np.uint64(count)], weights[np.uint64(count)], count = term, exp(exponent), count + 1
        else:
            left_out += contest.spreads[term]
    for spare in range(count, count + 3):
        heavy[spare], weights[spare] = 0, 0
    for place in range(len(sums)):
        sums[place] = 0
    for first in range(0, count, 4):  # four terms at a time, as storing the sums costs more than adding
        a, b, c, d = rough[heavy[first]], rough[heavy[first + 1]], rough[heavy[first + 2]], rough[heavy[first + 3]]
        p, q, r, s = weights[first], weights[first + 1], weights[first + 2], weights[first + 3]
        for place in range(len(sums)):
            sums[place] += (p * a[place] + q * b[place]) + (r * c[place] + s * d[place])
    least, bits, kept = np.int32(2**31 - 1), sums.view(np.int32), 0
    for place in range(len(bits)):  # they are ordered as their bits are, whose minimum vectorises
        least = min(least, bits[place])
    bound = np.int32(least).view(np.float32) * (1 + (count + 8) * 2.0**-23)
    bound += count * _FAINT + left_out / contest.unit * exp(_LIGHT)
    for place in range(len(sums)):
        if sums[place] <= bound:
            pool[np.uint64(kept)], kept = place, kept + 1
    return kept


@inline
def _later_rounds(contest: Contest, scores: Floats, pressure: float, pool: Ints, sums: Floats, live: Ints) -> int:
    """Move those with the lowest sum to the front of the pool, and count them."""
    for term in range(len(live)):
        live[term] = term
    count, terms, light = len(pool), len(live), _LIGHT
    while count > 1:
        terms, top = _heaviest(contest, scores, pool[:count], live[:terms])
        left_out = _weigh(contest, scores, pressure, top, light, pool[:count], sums[:count], live[:terms])
        least, kept = np.inf, 0
        for total in sums[:count]:
            least = min(least, total)
        bound = least * (1 + _ROUNDING) + left_out
        for place in range(count):
            pool[np.uint64(kept)] = pool[place]
            kept += sums[place] <= bound
        if kept == count and not left_out:
            break
        count, light = kept, LEAST_EXPONENT if kept == count else _LIGHT
    return count


@inline
def _heaviest(contest: Contest, scores: Floats, pool: Ints, live: Ints) -> tuple[int, float]:
    """The count of live terms, and the top score of one that parts the pool. Some that part nobody are dropped."""
    top, kept = -np.inf, 0
    for term in live:
        score, values = scores[np.uint64(contest.cases[np.uint64(term)])], contest.values[np.uint64(term)]
        if score > top:
            for place in pool:
                if values[np.uint64(place)] != values[np.uint64(pool[0])]:
                    top = score
                    break
        live[np.uint64(kept)], kept = term, kept + (score <= top)
    return kept, top


@inline
def _weigh(
    contest: Contest, scores: Floats, pressure: float, top: float, light: float, pool: Ints, sums: Floats, live: Ints
) -> float:
    """Sum how far each is from the pool's best on each term. Returns the most that the terms left out could add."""
    left_out = 0.0
    for place in range(len(pool)):
        sums[place] = 0.0
    for term in live:
        exponent = pressure * (scores[np.uint64(contest.cases[np.uint64(term)])] - top)
        if exponent < light:
            left_out += contest.spreads[np.uint64(term)]
            continue
        weight, values, low = exp(exponent), contest.values[np.uint64(term)], np.inf
        for place in pool:
            low = min(low, values[np.uint64(place)])
        for place in range(len(pool)):
            sums[place] += weight * (values[np.uint64(pool[place])] - low)
    return float(left_out * exp(light)) if light > LEAST_EXPONENT else 0.0
