"""The papers' problems: change (Zhan, 2014), and four from Helmuth and Spector's suite as Ferguson et al. used them."""

from .draws import CaseRng
from .problem import Metric
from .recipe import Inputs, Recipe, Stratum

GRADES = ("A", "B", "C", "D", "F")


def fewest_coins(amount: int) -> int:
    return amount // 25 + amount % 25 // 10 + amount % 25 % 10 // 5 + amount % 5


def grade(a: int, b: int, c: int, d: int, score: int) -> str:
    return next((letter for letter, least in zip(GRADES, (a, b, c, d), strict=False) if score >= least), "F")


def loop_indices(start: int, end: int, step: int) -> list[int]:
    return list(range(start, end, step)) if step > 0 else []


def _one_odd_out(rng: CaseRng, count: int) -> Inputs:
    usual, odd = rng.several(2, -100, 100)
    return rng.shuffled([odd] + [usual] * (count - 1))


def _thresholds_and_score(rng: CaseRng) -> Inputs:
    return (*sorted(rng.shuffled(range(101))[:4], reverse=True), rng.between(0, 100))


def _loop_across_zero(rng: CaseRng) -> Inputs:
    step = rng.between(1, 10)
    return rng.between(-10 * step, -1), rng.between(0, 10 * step - 1), step


def _loop_anywhere(rng: CaseRng) -> Inputs:
    step, start = rng.between(1, 10), rng.between(-500, 499)
    return start, start + rng.between(1, 20 * step), step


_FIXED_SCORES = {
    (80, 70, 60, 50): [85, 80, 79, 75, 70, 69, 65, 60, 59, 55, 50, 49, 45],
    (90, 80, 70, 60): [100, 0],
    (4, 3, 2, 1): [*range(6)],
    (100, 99, 98, 97): [*range(96, 101)],
    (98, 48, 27, 3): [55, 14, 1],
    (45, 30, 27, 0): [1, 0],
    (48, 46, 44, 42): [*range(40, 50)],
}

RECIPES = {
    "change": Recipe(fewest_coins, "integer", Metric.DIFFERENCE, fixed=[(amount,) for amount in range(150)]),
    "smallest": Recipe(
        min,
        "integer",
        Metric.MATCH,
        fixed=[(0, 0, 0, 0), (-44, -44, -7, -13), (0, 4, -99, -33), (-22, -22, -22, -22), (99, 100, 99, 100)],
        drawn=[
            Stratum(10, 100, lambda rng: _one_odd_out(rng, 4)),
            Stratum(5, 100, lambda rng: rng.several(1, -100, 100) * 4),
            Stratum(20, 200, lambda rng: rng.several(4, 0, 100)),
            Stratum(60, 600, lambda rng: rng.several(4, -100, 100)),
        ],
        distinct=True,
    ),
    "median": Recipe(
        lambda *values: sorted(values)[1],
        "integer",
        Metric.MATCH,
        drawn=[
            Stratum(60, 600, lambda rng: rng.several(3, -100, 100)),
            Stratum(30, 300, lambda rng: _one_odd_out(rng, 3)),
            Stratum(10, 100, lambda rng: rng.several(1, -100, 100) * 3),
        ],
        distinct=True,
    ),
    "grade": Recipe(
        grade,
        "label",
        Metric.MATCH,
        fixed=[(*thresholds, score) for thresholds, scores in _FIXED_SCORES.items() for score in scores],
        drawn=[Stratum(159, 2000, _thresholds_and_score)],
        labels=GRADES,
        distinct=True,
    ),
    "for-loop-index": Recipe(
        loop_indices,
        "list",
        Metric.LEVENSHTEIN,
        drawn=[Stratum(10, 100, _loop_across_zero), Stratum(90, 900, _loop_anywhere)],
        distinct=True,
    ),
}
