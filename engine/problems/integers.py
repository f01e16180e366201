"""Four problems of PSB1 and PSB2 in plain integers, so that both languages can hold them."""

import math

from .draws import CaseRng
from .problem import Metric
from .recipe import Inputs, Recipe, Stratum, singly


def sum_of_squares(last: int) -> int:
    return max(last, 0) * (last + 1) * (2 * last + 1) // 6


def even_squares(bound: int) -> list[int]:
    return [root * root for root in range(2, math.isqrt(max(bound - 1, 0)) + 1, 2)]


def collatz_terms(number: int) -> int:
    terms = 1
    while number > 1:
        number, terms = 3 * number + 1 if number % 2 else number // 2, terms + 1
    return terms


def _with_a_common_factor(rng: CaseRng) -> Inputs:
    factor = rng.between(2, 1000)
    return tuple(factor * multiple for multiple in rng.several(2, 1, 1000))


RECIPES = {
    "sum-of-squares": Recipe(
        sum_of_squares,
        "integer",
        Metric.DIFFERENCE,
        fixed=singly(1, 2, 3, 4, 5, 100),
        drawn=[Stratum(44, 100, lambda rng: rng.several(1, 6, 99))],
        distinct=True,
    ),
    "gcd": Recipe(
        math.gcd,
        "integer",
        Metric.DIFFERENCE,
        fixed=[(1, 1), (1, 999_983), (12, 18), (18, 12), (17, 19), (10**6, 10**6)],
        drawn=[Stratum(97, 1000, lambda rng: rng.several(2, 1, 10**6)), Stratum(97, 1000, _with_a_common_factor)],
        distinct=True,
    ),
    "even-squares": Recipe(
        even_squares,
        "list",
        Metric.LEVENSHTEIN,
        fixed=singly(1, 2, 3, 4, 5, 6, 15, 16, 17, 18, 36, 37, 64, 65, 9600, 9700, 9999),
        drawn=[Stratum(83, 1000, lambda rng: rng.several(1, 20, 9999))],
        distinct=True,
    ),
    "collatz-numbers": Recipe(
        collatz_terms,
        "integer",
        Metric.DIFFERENCE,
        fixed=singly(*range(1, 11), 6171, 6943, 7963, 9257, 9999, 10_000),
        drawn=[Stratum(184, 2000, lambda rng: rng.several(1, 11, 10_000))],
        distinct=True,
    ),
}
