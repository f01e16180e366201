"""Each program's exact chance of winning one selection event, for any built-in method."""

from collections import defaultdict
from itertools import combinations
from math import comb

import numpy as np

from ..arrays import Array, Floats
from .methods import Method
from .narrowing import Rule, all_alike, narrow
from .pools import pool_chances

_STEP_WORK = 1500
"""What one narrowing from Python costs, in operations on words."""


def event_chances(errors: Array, method: Method, work: float) -> Floats | None:
    """None for a method of no known form, or if the answer would take more than about `work` operations."""
    if method.is_tournament:
        _, labels, counts = np.unique(method.total_ranks(errors), return_inverse=True, return_counts=True)
        no_better = np.cumsum(counts[::-1])[::-1] / len(errors)
        chances: Floats = (-np.diff(no_better**method.size, append=0) / counts)[labels]
        return chances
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
                following[narrow(rule, np.array(drawn), pool).tobytes(), left.difference(drawn)] += mass / ways
        states = {}
        for (members, left), mass in following.items():
            pool = np.frombuffer(members, np.int64)
            if used + batch == rule.depth or len(pool) == 1 or all_alike(rule, pool):
                chances[pool] += mass / len(pool)
            else:
                states[members, left] = mass
    return chances
