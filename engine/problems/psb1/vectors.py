"""PSB1's problems whose inputs are vectors."""

import math
from collections.abc import Callable, Sequence
from itertools import permutations

from ..answers import lines
from ..draws import ANY, CaseRng
from ..problem import Term
from ..recipe import Inputs, Recipe, Sets, Stratum, singly


def _mixtures(mixed: int, one: Sequence[int], other: Sequence[int]) -> list[Stratum]:
    """Vectors of one kind of element, of the other, and of both in a random proportion."""

    def draw(rng: CaseRng, share: float) -> Inputs:
        return ([rng.choice(one if rng.chance(share) else other) for _ in range(rng.between(1, 50))],)

    return [
        Stratum(9, 100, lambda rng: draw(rng, 1)),
        Stratum(9, 100, lambda rng: draw(rng, 0)),
        Stratum(mixed, 1800, lambda rng: draw(rng, rng.real())),
    ]


def _with_zeros(rng: CaseRng) -> Inputs:
    return (list(rng.shuffled([0] * rng.between(1, 6) + rng.vector(rng.between(0, 44), -50, 50))),)


def _orders(*values: int) -> list[list[int]]:
    return [list(order) for order in sorted(set(permutations(values)))]


def _families_of_zeros(rng: CaseRng) -> Sets:
    families = [([[0] * length for length in range(1, 51)], 30), (_orders(0, 5, -8, 9), 20), (_orders(0, 0, -8, 9), 10)]
    training, validation = [], []
    for family, trained in families:
        cases = singly(*rng.shuffled(family))
        training += cases[:trained]
        validation += cases[trained:]
    return training, validation


def _paired_with(second: Callable[[CaseRng, list[int]], list[int]]) -> Callable[[CaseRng], Inputs]:
    def draw(rng: CaseRng) -> Inputs:
        first = rng.vector(rng.between(1, 50), -1000, 1000)
        return first, second(rng, first)

    return draw


def _nearly_reversed(rng: CaseRng, vector: list[int]) -> list[int]:
    changed = vector[::-1]
    for _ in range(rng.between(1, 5)):
        changed[rng.between(0, len(vector) - 1)] = rng.between(-1000, 1000)
    return changed


def _two_vectors(rng: CaseRng, length: int) -> Inputs:
    return rng.vector(length, -1000, 1000), rng.vector(length, -1000, 1000)


def _floats(shortest: int, longest: int) -> Callable[[CaseRng], Inputs]:
    return lambda rng: (rng.reals(rng.between(shortest, longest), -1000, 1000),)


# fmt: off
_OWN_MIRRORS: list[list[int]] = [
    [], [1], [5, 8], [34, 12], [456, 456], [1, 2, 1], [1, 2, 3, 4, 5, 4, 3, 2, 1],
    [45, 99, 0, 12, 44, 7, 7, 44, 12, 0, 99, 45], [*range(24, -1, -1), *range(25)],
]
_EDGES: dict[str, list[Inputs]] = {
    "count-odds": singly(
        [], *([number] for number in (*range(-10, 11), -947, -450, 303, 886)),
        [0, 0], [0, 1], [7, 1], [-9, -1], [-11, 40], [944, 77],
    ),
    "last-index-of-zero": singly(
        [0, 1], [1, 0], [7, 0], [0, 8], [0, -1], [-1, 0], [-7, 0], [0, -8], *_orders(0, 0, 0, 9),
    ),
    "mirror-image": [
        *((vector, vector) for vector in _OWN_MIRRORS), *(([33, 45, -941], order) for order in _orders(33, 45, -941)),
        ([1], [0]), ([0], [1]), ([16], [-44]), ([-12], [-13]), ([1, 2], [2, 1]), ([1, 1], [0, 1]), ([7, 0], [0, 7]),
        ([-431, -680], [40, 831]),
    ],
    "negative-to-zero": singly(
        [], [-10], [-1], [0], [1], [10], [0, 0], [0, 1], [-1, 0], [-90, -6], [-16, 33], [412, 111],
    ),
    "string-lengths-backwards": singly(
        *([""] * count for count in (0, 1, 2, 3, 10)), ["abcde"], ["1"], ["abc", "hi there"],
        ["!@#", "\n\n\t\t", "5552\na r"], ["tt", "333", "1", "ccc"],
    ),
    "vector-average": singly(
        [0.0], [100.0], [-100.0], [1000.0], [-1000.0], [2.0, 129.0], [0.12345, -4.678], [999.99, 74.113],
        [987.654321, 995.0003], [-788.788, -812.19],
    ),
    "vectors-summed": [
        ([], []), ([0], [0]), ([0], [10]), ([3], [5]), ([7], [-9]), ([-432], [-987]), ([0, 0], [0, 0]),
        ([0, 1], [-4, 2]), ([-1, 0], [-3, 0]), ([-90, -6], [-323, 49]),
    ],
}
# fmt: on

RECIPES = {
    "count-odds": Recipe(
        lambda vector: sum(number % 2 for number in vector),
        "integer",
        (Term("abs", missing=1000),),
        _EDGES["count-odds"],
        _mixtures(150, range(-999, 1000, 2), range(-1000, 1001, 2)),
        types=("vector_integer",),
    ),
    "last-index-of-zero": Recipe(
        lambda vector: len(vector) - 1 - vector[::-1].index(0),
        "integer",
        (Term("abs"),),
        _EDGES["last-index-of-zero"],
        [Stratum(78, 974, _with_zeros)],
        types=("vector_integer",),
        dealt=_families_of_zeros,
    ),
    "mirror-image": Recipe(
        lambda first, second: first == second[::-1],
        "boolean",
        (Term("match"),),
        _EDGES["mirror-image"],
        [
            Stratum(37, 500, _paired_with(lambda _, first: first[::-1])),
            Stratum(10, 100, _paired_with(lambda _, first: first)),
            Stratum(20, 200, _paired_with(_nearly_reversed)),
            Stratum(10, 200, lambda rng: _two_vectors(rng, rng.between(1, 50))),
        ],
        types=("vector_integer",) * 2,
    ),
    "negative-to-zero": Recipe(
        lambda vector: [max(number, 0) for number in vector],
        "vector_integer",
        (Term("lev", missing=5000),),
        _EDGES["negative-to-zero"],
        [
            Stratum(5, 0, lambda rng: (rng.vector(1, -1000, 1000),)),
            *_mixtures(165, range(-1000, 0), range(1001)),
        ],
        types=("vector_integer",),
    ),
    "string-lengths-backwards": Recipe(
        lambda strings: lines(map(len, reversed(strings))),
        "printed",
        (Term("lev"),),
        _EDGES["string-lengths-backwards"],
        [Stratum(90, 1000, lambda rng: ([rng.text(ANY, 0, 50) for _ in range(rng.between(1, 50))],))],
        types=("vector_string",),
    ),
    "vector-average": Recipe(
        lambda vector: math.fsum(vector) / len(vector),
        "float",
        (Term("float", parameter=4),),
        _EDGES["vector-average"],
        [
            Stratum(45, 500, _floats(1, 1)),
            Stratum(45, 500, _floats(2, 2)),
            Stratum(50, 500, _floats(3, 5)),
            Stratum(5, 50, _floats(50, 50)),
            Stratum(95, 1000, _floats(1, 50)),
        ],
        types=("vector_float",),
    ),
    "vectors-summed": Recipe(
        lambda first, second: [one + other for one, other in zip(first, second, strict=True)],
        "vector_integer",
        (Term("vec", missing=1e9, parameter=1e4),),
        _EDGES["vectors-summed"],
        [
            Stratum(5, 0, lambda rng: _two_vectors(rng, 1)),
            Stratum(10, 100, lambda rng: _two_vectors(rng, 50)),
            Stratum(125, 1400, lambda rng: _two_vectors(rng, rng.between(1, 50))),
        ],
        types=("vector_integer",) * 2,
    ),
}
