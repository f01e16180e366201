"""Plexicase (Ding, Pantridge and Spector, 2023), which draws parents from an approximation of lexicase's chances."""

import numpy as np

from ..kernels.arrays import Floats, Ints, Mask
from ..kernels.elementary import exp, log
from ..kernels.jit import kernel
from ..kernels.rng import new_stream, start, uniform
from .dominance import undominated
from .error_vectors import ErrorVectors


def plexicase_chances(ranks: Ints, distinct: ErrorVectors, alpha: float) -> Floats:
    """Each program's chance in one event. Programs with the same errors share one vector's chance evenly."""
    vectors, counts = ranks[distinct.firsts], np.diff(distinct.starts)
    elite = vectors == vectors.min(axis=0)
    able = np.flatnonzero(elite.any(axis=1))
    able = able[undominated(vectors[able], elite[able], len(able))]
    shares, chances = np.zeros(len(vectors)), np.empty(len(ranks))
    shares[able] = _shares(elite[able], float(alpha))
    chances[distinct.members] = (shares / counts).repeat(counts)
    return chances


@kernel
def _shares(elite: Mask, alpha: float) -> Floats:
    """Each case is shared among its elite, in proportion to the number of cases on which each is elite."""
    vectors, cases = elite.shape
    counts, claims, shares = np.zeros(vectors, np.int64), np.zeros(cases, np.int64), np.zeros(vectors)
    for vector in range(vectors):
        for case in range(cases):
            counts[vector] += elite[vector, case]
        for case in range(cases):
            claims[case] += elite[vector, case] * counts[vector]
    largest = total = 0.0
    for vector in range(vectors):
        for case in range(cases):
            shares[vector] += elite[vector, case] * counts[vector] / claims[case]
        largest = max(largest, shares[vector])
    for vector in range(vectors):
        shares[vector] = exp(alpha * log(shares[vector] / largest))
        total += shares[vector]
    for vector in range(vectors):
        shares[vector] /= total
    return shares


def select_by_chances(chances: Floats, key: int, count: int) -> Ints:
    bounds = chances.cumsum()
    return np.searchsorted(bounds / bounds[-1], _uniforms(key, count), "right")


@kernel
def _uniforms(key: int, count: int) -> Floats:
    stream, draws = new_stream(), np.empty(count)
    for event in range(count):
        start(stream, key, event)
        draws[event] = uniform(stream)
    return draws
