"""PSB2's problems whose inputs are vectors."""

import math
from collections.abc import Callable
from itertools import accumulate

from ..answers import rounded, single
from ..draws import CaseRng
from ..problem import Term
from ..recipe import Inputs, Recipe, Stratum
from .vector_edges import EDGES


def first_negative_sum(vector: list[int]) -> int:
    return [total < 0 for total in accumulate(vector)].index(True)


def even_cut(vector: list[int]) -> tuple[list[int], list[int]]:
    whole = sum(vector)
    gaps = [abs(whole - 2 * left) for left in accumulate(vector[:-1])] or [0]
    cut = len(gaps) - gaps[::-1].index(min(gaps)) if min(gaps) else gaps.index(0) + 1
    return vector[:cut], vector[cut:]


def find_pair(vector: list[int], target: int) -> tuple[int, int]:
    first = [target - number in vector[place + 1 :] for place, number in enumerate(vector)].index(True)
    return vector[first], target - vector[first]


def leaders(vector: list[int]) -> list[int]:
    return [number for place, number in enumerate(vector) if number == max(vector[place:])]


def luhn(digits: list[int]) -> int:
    return sum(2 * digit - 9 * (digit > 4) for digit in digits[::2]) + sum(digits[1::2])


def shopping_total(prices: list[float], discounts: list[float]) -> float:
    costs = (price * single((100 - discount) / 100) for price, discount in zip(prices, discounts, strict=True))
    return rounded(math.fsum(costs), 2)


def distance(first: list[float], second: list[float]) -> float:
    return math.sqrt(math.fsum((one - other) * (one - other) for one, other in zip(first, second, strict=True)))


def _into_the_basement(rng: CaseRng) -> Inputs:
    """Elements grow more likely to be negative, and are drawn again until the answer is the one chosen."""
    length = rng.between(1, 20)
    answer, total = rng.between(0, length - 1), 0
    vector: list[int] = []
    while True:
        # Most tries fail, so each element takes one draw for both its size and its sign.
        for draw in rng.choices(range(101 * (length + 1)), 32):
            place = len(vector)
            vector.append(-(draw % 101) if draw // 101 <= place else draw % 101)
            total += vector[place]
            if place <= answer and (total < 0) != (place == answer):
                vector, total = [], 0
            elif place == length - 1:
                return (vector,)


def _with_one_pair(rng: CaseRng, length: int) -> Inputs:
    while True:
        vector = list(dict.fromkeys(rng.vector(length, -10_000, 10_000)))
        target = sum(rng.shuffled(vector)[:2])
        if sum(target - number in vector for number in vector) == 2:
            return vector, target


def _integers(shortest: int, longest: int, low: int, high: int) -> Callable[[CaseRng], Inputs]:
    return lambda rng: (rng.vector(rng.between(shortest, longest), low, high),)


def _purchases(rng: CaseRng) -> Inputs:
    length = rng.between(1, 20)
    return tuple([rounded(number, 2) for number in rng.reals(length, 0, high)] for high in (50, 100))


def _points(fewest: int, most: int) -> Callable[[CaseRng], Inputs]:
    def draw(rng: CaseRng) -> Inputs:
        length = rng.between(fewest, most)
        return rng.reals(length, -100, 100), rng.reals(length, -100, 100)

    return draw


RECIPES = {
    "basement": Recipe(
        first_negative_sum,
        "integer",
        (Term("abs"),),
        EDGES["basement"],
        [Stratum(165, 2000, _into_the_basement)],
        types=("vector_integer",),
    ),
    "cut-vector": Recipe(
        even_cut,
        "vector_integer",
        tuple(Term("vec", output, parameter=1e4) for output in range(2)),
        EDGES["cut-vector"],
        [
            Stratum(20, 250, _integers(1, 1, 0, 10_000)),
            Stratum(20, 250, _integers(2, 2, 0, 10_000)),
            Stratum(50, 500, _integers(3, 5, 0, 10_000)),
            Stratum(5, 50, _integers(20, 20, 0, 10_000)),
            Stratum(95, 950, _integers(1, 20, 0, 10_000)),
        ],
        types=("vector_integer",),
        further_kinds=("vector_integer",),
    ),
    "find-pair": Recipe(
        find_pair,
        "integer",
        (Term("abs"), Term("abs", 1)),
        EDGES["find-pair"],
        [
            Stratum(25, 0, lambda rng: _with_one_pair(rng, 4)),
            Stratum(25, 0, lambda rng: _with_one_pair(rng, 5)),
            Stratum(125, 2000, lambda rng: _with_one_pair(rng, rng.between(2, 20))),
        ],
        types=("vector_integer", "integer"),
        further_kinds=("integer",),
    ),
    "fuel-cost": Recipe(
        lambda masses: sum(mass // 3 - 2 for mass in masses),
        "integer",
        (Term("abs", missing=1e12),),
        EDGES["fuel-cost"],
        [Stratum(75, 1000, _integers(1, 5, 6, 10_000)), Stratum(88, 1000, _integers(6, 20, 6, 10_000))],
        types=("vector_integer",),
    ),
    "leaders": Recipe(
        leaders,
        "vector_integer",
        (Term("vec", parameter=1000),),
        EDGES["leaders"],
        [Stratum(190, 2000, _integers(1, 20, 0, 1000))],
        types=("vector_integer",),
    ),
    "luhn": Recipe(
        luhn,
        "integer",
        (Term("abs"),),
        EDGES["luhn"],
        [Stratum(180, 2000, _integers(16, 16, 0, 9))],
        types=("vector_integer",),
    ),
    "shopping-list": Recipe(
        shopping_total,
        "float",
        (Term("float", parameter=2),),
        EDGES["shopping-list"],
        [Stratum(190, 2000, _purchases)],
        types=("vector_float",) * 2,
    ),
    "vector-distance": Recipe(
        distance,
        "float",
        (Term("float", parameter=3),),
        EDGES["vector-distance"],
        [
            Stratum(5, 50, _points(1, 1)),
            Stratum(30, 300, _points(2, 2)),
            Stratum(30, 300, _points(3, 3)),
            Stratum(20, 200, _points(4, 4)),
            Stratum(10, 100, _points(5, 5)),
            Stratum(100, 1050, _points(6, 20)),
        ],
        types=("vector_float",) * 2,
    ),
}
