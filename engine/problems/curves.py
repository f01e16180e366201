"""The usual curves of symbolic regression, sampled as their authors did. The validation points are our own.

They are from Koza (1992), from Uy, Hoai, O'Neill, McKay and Galván-López (2011), and from Pagie and Hogeweg (1997).
"""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import product

from .problem import Term
from .recipe import Recipe, Stratum
from .values import ValueType

_REAL: tuple[ValueType] = ("float",)
_ERROR = (Term("abs"),)


def _curve(rule: Callable[..., float], low: float, high: float, points: int = 20, inputs: int = 1) -> Recipe:
    drawn = [Stratum(points, 200, lambda rng: tuple(rng.reals(inputs, low, high)))]
    return Recipe(rule, "float", _ERROR, drawn=drawn, types=_REAL * inputs, task="regression")


def _powers(degree: int, x: float) -> float:
    return math.fsum(x**power for power in range(1, degree + 1))


def _nguyen_5(x: float) -> float:
    return math.sin(x * x) * math.cos(x) - 1


def _nguyen_6(x: float) -> float:
    return math.sin(x) + math.sin(x + x * x)


def _nguyen_7(x: float) -> float:
    return math.log(x + 1) + math.log(x * x + 1)


def _nguyen_9(x: float, y: float) -> float:
    return math.sin(x) + math.sin(y * y)


def _nguyen_10(x: float, y: float) -> float:
    return 2 * math.sin(x) * math.cos(y)


def _pagie(x: float, y: float) -> float:
    """1 / (1 + x^-4) + 1 / (1 + y^-4), in a form that holds at 0 too."""
    return x**4 / (1 + x**4) + y**4 / (1 + y**4)


RECIPES = {
    "koza-quartic": _curve(partial(_powers, 4), -1, 1),
    "nguyen-1": _curve(partial(_powers, 3), -1, 1),
    "nguyen-3": _curve(partial(_powers, 5), -1, 1),
    "nguyen-4": _curve(partial(_powers, 6), -1, 1),
    "nguyen-5": _curve(_nguyen_5, -1, 1),
    "nguyen-6": _curve(_nguyen_6, -1, 1),
    "nguyen-7": _curve(_nguyen_7, 0, 2),
    "nguyen-8": _curve(math.sqrt, 0, 4),
    "nguyen-9": _curve(_nguyen_9, -1, 1, points=100, inputs=2),
    "nguyen-10": _curve(_nguyen_10, -1, 1, points=100, inputs=2),
    "pagie": replace(
        _curve(_pagie, -5, 5, points=0, inputs=2), fixed=list(product([it / 10 for it in range(-50, 51, 4)], repeat=2))
    ),
}
