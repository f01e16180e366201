"""PSB2's problems whose inputs are numbers."""

import math
from itertools import permutations

from ..answers import single
from ..draws import CaseRng
from ..problem import Term
from ..recipe import Inputs, Recipe, Stratum, singly


def bouncing_distance(start: float, bounce: float, bounces: int) -> float:
    bounciness, distance = single(bounce / start), 0.0
    for _ in range(bounces):
        distance, start, bounce = distance + start + bounce, bounce, bounce * bounciness
    return distance


def coins(amount: int) -> tuple[int, ...]:
    return amount % 5, amount % 25 % 10 // 5, amount % 25 // 10, amount // 25


def chance_of_higher(sides: int, others: int) -> float:
    return single(sum(min(roll, others) for roll in range(sides)) / (sides * others))


def fizz_buzz(number: int) -> str:
    return "Fizz" * (number % 3 == 0) + "Buzz" * (number % 5 == 0) or str(number)


def snow_depth(hours: int, depth: float, fall: float, melt: float) -> float:
    for _ in range(hours):
        depth = depth * (1 - melt) + fall
    return depth


def _drop(rng: CaseRng) -> Inputs:
    start = rng.real(1, 100)
    return start, rng.real(1, start), rng.between(1, 20)


# fmt: off
_EDGES: dict[str, list[Inputs]] = {
    "bouncing-balls": [
        (1.001, 1.0, 1), (100.0, 99.999, 20), (100.0, 1.0, 20), (15.319, 5.635, 1), (2.176, 1.787, 1),
        (17.165, 5.627, 1), (60.567, 37.053, 1), (62.145, 62.058, 1), (36.311, 33.399, 1), (46.821, 8.151, 1),
    ],
    "dice-game": [
        *(order for dice in ((1, 2), (99, 100), (1, 100), (3, 4), (4, 6), (49, 50)) for order in permutations(dice)),
        (1, 1), (50, 50), (100, 100),
    ],
    "snow-day": [
        (0, 0.0, 0.0, 0.0), (15, 15.0, 15.0, 0.15), (20, 19.99, 9.999, 0.999), (20, 19.99, 9.999, 0.0),
        (10, 0.0, 1.0, 0.0), (8, 10.0, 2.0, 0.0), (13, 0.0, 0.0, 0.0), (15, 14.56, 0.0, 0.0), (16, 18.19, 0.0, 0.05),
        (8, 11.3, 0.5, 0.3), (5, 1.3, 1.5, 0.05), (10, 0.0, 2.0, 0.0),
    ],
    "square-digits": singly(
        *range(6), 7, 9, 10, 12, 16, 24, 35, 46, 57, 68, 79, 80, 92, 98, 100, 185, 231, 372, 408, 794,
        321_012, 987_654, 999_999, 1_000_000,
    ),
}
# fmt: on


def _no_edge(rng: CaseRng) -> Inputs:
    inputs = rng.several(1, 0, 999_998)
    return _no_edge(rng) if inputs in _EDGES["square-digits"] else inputs


RECIPES = {
    "bouncing-balls": Recipe(
        bouncing_distance,
        "float",
        (Term("float", parameter=3),),
        _EDGES["bouncing-balls"],
        [Stratum(190, 2000, _drop)],
        types=("float", "float", "integer"),
    ),
    "coin-sums": Recipe(
        coins,
        "integer",
        tuple(Term("abs", output, 1e5) for output in range(4)),
        singly(*range(1, 31), 35, 41, 109, 10_000),
        [Stratum(166, 2000, lambda rng: rng.several(1, 1, 10_000))],
        further_kinds=("integer",) * 3,
    ),
    "dice-game": Recipe(
        chance_of_higher,
        "float",
        (Term("float", parameter=3),),
        _EDGES["dice-game"],
        [
            Stratum(10, 100, lambda rng: rng.several(1, 1, 100) * 2),
            Stratum(175, 1900, lambda rng: rng.several(2, 1, 100)),
        ],
    ),
    "fizz-buzz": Recipe(
        fizz_buzz,
        "string",
        (Term("lev", missing=1e4),),
        singly(*range(1, 21), 49_995, 49_998, 49_999, 50_000),
        [Stratum(176, 2000, lambda rng: rng.several(1, 1, 10**6))],
    ),
    "gcd": Recipe(
        math.gcd,
        "integer",
        (Term("abs"),),
        [(1, 1), (4, 400_000), (54, 24), (4200, 3528), (820_000, 63_550), (123_456, 654_321)],
        [Stratum(194, 2000, lambda rng: rng.several(2, 1, 10**6))],
    ),
    "snow-day": Recipe(
        snow_depth,
        "float",
        (Term("float", parameter=3),),
        _EDGES["snow-day"],
        [Stratum(188, 2000, lambda rng: (rng.between(0, 20), rng.real(0, 20), rng.real(0, 10), rng.real()))],
        types=("integer", "float", "float", "float"),
    ),
    "square-digits": Recipe(
        lambda number: "".join(str(int(digit) ** 2) for digit in str(number)),
        "string",
        (Term("lev"),),
        _EDGES["square-digits"],
        [Stratum(170, 2000, _no_edge)],
    ),
}
