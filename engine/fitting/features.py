"""How a fitted program reads its inputs: each as a number of about 1, whatever its column's units."""

import math
from typing import NamedTuple

import numpy as np

from ..problems.problem import Problem

_AS_THEY_ARE = 0.1, 20.0
"""Inputs of such a size are not scaled, so that a formula in them comes out in its own terms."""
_FAR_OFF = 10
"""A column whose mean is this many deviations from 0, as years are, is centred."""
_USUAL_OUTPUTS = 1e-3, 1e9


class Feature(NamedTuple):
    """The number `input × 10^power - centre`, or else 1 where a string input is `category` and 0 elsewhere."""

    input: int
    power: int = 0
    centre: float = 0.0
    category: str | None = None


def features_of(problem: Problem) -> list[Feature]:
    """From the training rows alone. The first are the inputs in order, and any further categories follow."""
    columns = [
        _features(place, kind, problem.training.inputs[:, place].tolist())
        for place, kind in enumerate(problem.input_types)
    ]
    return [column[0] for column in columns] + [feature for column in columns for feature in column[1:]]


def _features(place: int, kind: str, values: list[float] | list[str]) -> list[Feature]:
    if kind == "string":
        categories = sorted(set(map(str, values)))
        return [Feature(place, category=it) for it in categories[len(categories) == 2 :]]
    numbers = np.array(values, np.float64)
    if kind == "boolean" or not (largest := float(np.abs(numbers).max())):
        return [Feature(place)]
    mean, deviation = (numbers / largest).mean(), (numbers / largest).std()
    is_far_off = abs(mean) > _FAR_OFF * deviation > 1e-9
    size = largest * float(deviation if is_far_off else math.hypot(mean, deviation))
    power = 0 if _AS_THEY_ARE[0] <= size <= _AS_THEY_ARE[1] else max(min(-round(math.log10(size)), 300), -300)
    digits = 1 - math.floor(math.log10(size) + power)
    return [Feature(place, power, round(float(mean) * largest * 10.0**power, digits) if is_far_off else 0.0)]


def output_power(problem: Problem) -> int:
    """The power of ten that a regression's answers are in units of, where they are too large or small for a stack."""
    if problem.task != "regression":
        return 0
    largest = float(np.abs(problem.numeric_answers[problem.training_cases]).max())
    is_usual = not largest or _USUAL_OUTPUTS[0] <= largest <= _USUAL_OUTPUTS[1]
    return 0 if is_usual else max(math.floor(math.log10(largest)), -300)
