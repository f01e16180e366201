"""Turns one program's outputs into errors, inside the kernels of both languages."""

from typing import Any, NamedTuple

import numpy as np

from ..kernels.arrays import Array, Floats, Ints
from ..kernels.bits import ONE, bit, scramble, unsigned_range
from ..kernels.jit import inline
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
    distance = _edit_distance(items, answer, outputs.carries)
    if answers.metric == Metric.MATCH or distance == 0:
        return 1.0 if distance else 0.0
    return distance / max(len(items), len(answer))


@inline
def _edit_distance(items: Floats, answer: Floats, carries: Array) -> int:
    """Levenshtein distance by Myers's bit-parallel method (1999), 64 elements of the answer at a time."""
    shared = 0
    while shared < min(len(items), len(answer)) and items[shared] == answer[shared]:
        shared += 1
    if shared == min(len(items), len(answer)):
        return max(len(items), len(answer)) - shared
    for column in unsigned_range(shared, len(items)):
        carries[column] = 1
    for first in range(shared, len(answer), 64):
        _advance_block(items[shared:], answer[first : first + 64], carries[shared:])
    distance = len(answer) - shared
    for column in unsigned_range(shared, len(items)):
        distance += carries[column]
    return distance


@inline
def _advance_block(items: Floats, block: Floats, carries: Array) -> None:
    """Turn the differences along the row above a block of the table into those along its last row."""
    least, greatest = block[0], block[0]
    for element in block:
        least, greatest = min(least, element), max(greatest, element)
    last = bit(len(block) - 1)
    rises, falls = ~np.uint64(0), np.uint64(0)
    for column in range(len(items)):
        equal = np.uint64(0)
        if least <= items[column] <= greatest:
            for row in range(len(block)):
                equal |= np.uint64(block[row] == items[column]) << np.uint64(row)
        rises, falls, up, down = next_column(equal, rises, falls, carries[column])
        carries[column] = np.int64((up & last) != 0) - np.int64((down & last) != 0)


@inline
def next_column(equal: Any, rises: Any, falls: Any, carry: Any) -> tuple[Any, Any, Any, Any]:
    """One step of Myers's method, with a bit for each row of a block. `carry` is the difference along the row above.

    Returns the rows where the new column rises and falls from the row above, and where it is up and down on the old.
    """
    carry_up, carry_down = np.uint64(carry > 0), np.uint64(carry < 0)
    vertical = equal | falls
    equal |= carry_down
    horizontal = (((equal & rises) + rises) ^ rises) | equal
    up, down = falls | ~(horizontal | rises), rises & horizontal
    up_above, down_above = up << ONE | carry_up, down << ONE | carry_down
    return down_above | ~(vertical | up_above), up_above & vertical, up, down
