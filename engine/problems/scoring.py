"""Turns one program's outputs into errors, inside the kernels of both languages."""

from typing import NamedTuple

import numpy as np

from ..kernels.arrays import Array, Floats, Ints
from ..kernels.bits import ONE, scramble
from ..kernels.jit import inline
from .edit_distance import direct_distance
from .problem import Metric, Problem


class Answers(NamedTuple):
    """The right answers. Case `c` has `values[c]`, or the list `items[offsets[c]:offsets[c + 1]]`."""

    metric: int
    is_list: bool
    missing_error: float
    values: Floats
    items: Floats
    offsets: Ints

    @staticmethod
    def of(problem: Problem, metric: Metric) -> Answers:
        lists = [problem.encode(answer) for answer in problem.cases.answers]
        return Answers(
            int(metric),
            problem.kind == "list",
            float(problem.missing_error),
            np.array([items[0] if items else np.nan for items in lists], np.float64),
            np.array([item for items in lists for item in items], np.float64),
            np.cumsum([0, *map(len, lists)], dtype=np.int64),
        )


class Outputs(NamedTuple):
    """One program's output in each lane: a value (NaN for none), or a list's length and its items."""

    values: Floats
    items: Floats
    carries: Array
    """Room for the edit distance."""

    @staticmethod
    def empty(lanes: int, longest_list: int) -> Outputs:
        return Outputs(np.empty(lanes), np.empty((lanes, longest_list + 1)), np.empty(longest_list + 1, np.int8))


@inline
def score(outputs: Outputs, answers: Answers, cases: Ints, errors: Floats) -> None:
    """Write the error of each lane, where lane `i` ran `cases[i]`."""
    if answers.is_list:
        for lane in range(len(cases)):
            errors[lane] = _list_error(outputs, lane, answers, cases[lane])
    else:
        for lane in range(len(cases)):
            errors[lane] = _number_error(outputs.values[lane], answers, cases[lane])


@inline
def lane_error(outputs: Outputs, answers: Answers, lane: int, case: int) -> float:
    if answers.is_list:
        return _list_error(outputs, lane, answers, case)
    return _number_error(outputs.values[lane], answers, case)


@inline
def _number_error(output: float, answers: Answers, case: int) -> float:
    if answers.metric == Metric.DIFFERENCE:
        difference = abs(output - answers.values[np.uint64(case)])
        return difference if difference == difference else answers.missing_error
    if answers.metric == Metric.MATCH:
        return 1.0 if output != answers.values[np.uint64(case)] else 0.0
    return output + 0.0  # minus zero becomes zero


@inline
def _list_error(outputs: Outputs, lane: int, answers: Answers, case: int) -> float:
    items = outputs.items[lane, : int(outputs.values[lane])]
    if answers.metric == Metric.OUTPUT:
        total = ONE
        for item in items:
            total = scramble(total + np.uint64(np.int64(item)))
        return float(np.int64(total >> np.uint64(11)))
    answer = answers.items[answers.offsets[case] : answers.offsets[case + 1]]
    distance = direct_distance(items, answer, outputs.carries)
    if answers.metric == Metric.MATCH or distance == 0:
        return 1.0 if distance else 0.0
    return distance / max(len(items), len(answer))
