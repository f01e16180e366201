"""Selection probabilities by going through every order of the cases, and every sample."""

from decimal import MAX_PREC, MIN_EMIN, Decimal, localcontext
from itertools import combinations, permutations, product
from operator import le
from statistics import median

import numpy as np


def _deviation(values):
    return median(abs(value - median(values)) for value in values)


def _finalists(errors, order, method):
    pool = list(range(len(errors)))
    size = method.size if method.name == "batch" else 1
    order = order[: method.cases_used(len(order))]
    for first in range(0, len(order), size):
        everybody = [sum(row[case] for case in order[first : first + size]) for row in errors]
        own = [everybody[program] for program in pool]
        variant = method.variant if method.name == "epsilon" else None
        best = min(everybody if variant == "static" else own)
        tolerance = _deviation(own if variant == "dynamic" else everybody) if variant else 0
        pool = [program for program in pool if everybody[program] <= best + tolerance] or pool
    return pool


def event_chances(errors, method):
    if method.name == "tournament":
        draws = product(range(len(errors)), repeat=method.size)
        pools = [[min(reversed(drawn), key=lambda program: sum(errors[program]))] for drawn in draws]
    else:
        pools = [_finalists(errors, order, method) for order in permutations(range(len(errors[0])))]
    return np.mean([[(program in pool) / len(pool) for program in range(len(errors))] for pool in pools], axis=0)


def generation_chances(errors, method, scheme):
    """Probability and survival at a rate of one half."""
    errors, outcomes = np.array(errors), []
    programs, cases = map(range, errors.shape)
    if scheme == "cohort":
        halves = product(combinations(programs, len(programs) // 2), combinations(cases, len(cases) // 2))
        splits = [[(own, its), (set(programs) - set(own), set(cases) - set(its))] for own, its in halves]
    else:
        size = len(cases) if scheme == "all" else (len(cases) + 1) // 2
        splits = [[(programs, sample)] for sample in combinations(cases, size)]
    for groups in splits:
        outcome = np.zeros((2, len(programs)))
        for own, its in groups:
            chances = event_chances(errors[np.ix_(list(own), list(its))].tolist(), method)
            outcome[:, list(own)] = chances * len(own) / len(programs), 1 - (1 - chances) ** len(own)
        outcomes.append(outcome)
    return np.mean(outcomes, axis=0)


def dalex_finalists(errors, scores):
    """Those with the lowest weighted sum, in decimals that neither round nor underflow for these sizes."""
    with localcontext(prec=30, Emin=MIN_EMIN):
        weights = [Decimal(score - max(scores)).exp() for score in scores]
    with localcontext(prec=MAX_PREC, Emin=MIN_EMIN):
        sums = [sum(weight * Decimal(error) for weight, error in zip(weights, row, strict=True)) for row in errors]
    return [program for program, total in enumerate(sums) if total == min(sums)]


def plexicase_chances(errors, alpha):
    vectors, bests = {tuple(row) for row in errors}, np.min(errors, axis=0)
    elite = {
        own: {case for case, best in enumerate(bests) if own[case] == best}
        for own in vectors
        if not any(other != own and all(map(le, other, own, strict=True)) for other in vectors)
    }
    claims = [sum(len(cases) for cases in elite.values() if case in cases) for case in range(len(bests))]
    shares = {own: sum(len(cases) / claims[case] for case in cases) ** alpha for own, cases in elite.items() if cases}
    return [shares.get(tuple(row), 0) / sum(shares.values()) / errors.count(row) for row in errors]
