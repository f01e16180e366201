"""The kernel that turns one output of many programs into one error column of each case."""

from enum import IntEnum
from typing import Any

import numpy as np

from ..kernels.arrays import Floats, Ints
from ..kernels.jit import inline, kernel
from .edit_distance import CHARACTERS, edit_distance, enter, shared_prefix
from .handles import length_of, span_of
from .values import HANDLE_BITS


class Comparison(IntEnum):
    DIFFERENCE = 0
    ROUNDED = 1
    """The difference, rounded to `parameter` decimals."""
    CAPPED = 2
    """The same, but never more than a missing output costs."""
    SINGLE = 3
    """The difference from the rounded output, in single precision."""
    SAME_NUMBER = 4
    SAME_SEQUENCE = 5
    INTEGER_VECTOR = 6
    """The differences of the elements, plus `parameter` times that of the lengths."""
    FLOAT_VECTOR = 7
    TEXT_EDITS = 8
    VECTOR_EDITS = 9


DECIMALS = 4
"""What floats are rounded to, unless a problem says otherwise."""


@inline
def rounded(number: float, scale: float) -> Any:
    return np.floor(number * scale + 0.5) / scale


@inline
def slice_of(handle: float) -> slice:
    start, stop = span_of(handle)
    return slice(start, stop)


@kernel
def compare(
    values: Floats,
    items: Floats,
    output: int,
    answers: Floats,
    answer_items: Floats,
    cases: Ints,
    comparison: int,
    missing: float,
    parameter: float,
    errors: Floats,
    column: int,
) -> None:
    """Fill `errors[:, :, column]` from `values[:, :, output]`. `answers` has an entry for each of a problem's cases."""
    if comparison <= Comparison.SAME_NUMBER:
        scale = 10.0**parameter
        for program in range(len(values)):
            for lane in range(len(cases)):
                value, answer = values[program, lane, output], answers[cases[lane]]
                error = _number_error(value, answer, comparison, missing, scale)
                errors[program, lane, column] = error if value == value else missing
        return

    longest = 0
    for case in cases:
        longest = max(longest, length_of(answers[case]))
    symbols = CHARACTERS
    while comparison == Comparison.VECTOR_EDITS and symbols < 8 * longest:
        symbols *= 2
    table = np.empty((longest + 63 >> 6, symbols), np.uint64)
    keys = np.empty(symbols if comparison == Comparison.VECTOR_EDITS else 0)
    carries = np.empty(2**HANDLE_BITS, np.int8)
    _compare_sequences(
        values[:, :, output], items, answers, answer_items, cases, comparison, missing, parameter,
        errors[:, :, column], table, keys, carries,
    )  # fmt: skip


@inline
def _compare_sequences(
    values: Floats,
    items: Floats,
    answers: Floats,
    answer_items: Floats,
    cases: Ints,
    comparison: int,
    missing: float,
    weight: float,
    errors: Floats,
    table: Any,
    keys: Floats,
    carries: Any,
) -> None:
    """Case by case, so that one table serves all the programs, and a program may repeat the one before."""
    for lane in range(len(cases)):
        answer = answer_items[slice_of(answers[cases[lane]])]
        if comparison >= Comparison.TEXT_EDITS:
            enter(answer, table, keys)
        before, error = answer, 0.0
        for program in range(len(values)):
            handle = values[program, lane]
            if handle != handle:
                errors[program, lane] = missing
                continue
            output = items[slice_of(handle)]
            if comparison == Comparison.SAME_SEQUENCE:
                error = 0.0 if _equal(output, answer) else 1.0
            elif comparison < Comparison.TEXT_EDITS:
                error = _vector_error(output, answer, weight, comparison == Comparison.FLOAT_VECTOR)
            elif not _equal(output, before):
                before, error = output, float(edit_distance(output, answer, table, keys, carries))
            errors[program, lane] = error


@inline
def _equal(first: Floats, second: Floats) -> bool:
    return len(first) == len(second) and shared_prefix(first, second) == len(first)


@inline
def _number_error(value: float, answer: float, comparison: int, missing: float, scale: float) -> Any:
    if comparison == Comparison.DIFFERENCE:
        return abs(answer - value)
    if comparison == Comparison.SAME_NUMBER:
        return 1.0 if value != answer else 0.0
    if comparison == Comparison.SINGLE:
        return np.float64(np.float32(abs(answer - rounded(value, scale))))
    return rounded(min(abs(answer - value), missing if comparison == Comparison.CAPPED else np.inf), scale)


@inline
def _vector_error(output: Floats, answer: Floats, weight: float, of_floats: bool) -> Any:
    total = 0.0
    for index in range(min(len(output), len(answer))):
        total += abs(answer[index] - output[index])
    return (rounded(total, 10.0**DECIMALS) if of_floats else total) + weight * abs(len(output) - len(answer))
