"""Hashes of what outputs hold, wherever their handles point."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..kernels.arrays import Array, Floats, Ints
from ..kernels.bits import GOLDEN, hash_span, scramble
from ..kernels.jit import bare_kernel, inline, kernel
from .handles import handle_of, length_of, span_of
from .problem import OutputKind
from .values import ELEMENTS, Outcomes


def hash_outcomes(outcomes: Outcomes, kinds: Sequence[OutputKind]) -> Floats:
    """[program, case]: a finite number that stands for all of a case's outputs."""
    hashes = np.zeros(outcomes.values.shape[:2])
    for output, kind in enumerate(kinds):
        values, items = strings_as_numbers(outcomes, output) if kind == "vector_string" else outcomes
        column = np.ascontiguousarray(values[:, :, 0 if kind == "vector_string" else output]).ravel()
        _mix_in(column, items.view(np.int64), kind in ELEMENTS, hashes.ravel())
    return hashes


def strings_as_numbers(outcomes: Outcomes, output: int) -> Outcomes:
    """One output that is a vector of strings, as a vector of their hashes."""
    handles = outcomes.values[:, :, output : output + 1].copy()
    return Outcomes(handles, _hash_strings(handles.ravel(), outcomes.items, outcomes.items.view(np.int64)))


@inline
def _as_double(word: Any) -> float:
    return float(np.int64(np.uint64(word) >> np.uint64(11)))


@bare_kernel
def _mix_in(values: Floats, words: Ints, are_handles: bool, hashes: Floats) -> None:
    for index in range(len(values)):
        value, word = values[index], GOLDEN
        if value == value and are_handles:
            start, stop = span_of(value)
            word = np.uint64(hash_span(words, start, stop))
        elif value == value:
            word = np.float64(value + 0.0).view(np.uint64)
        hashes[index] = _as_double(scramble(scramble(np.uint64(hashes[index]) + GOLDEN) + word))


@kernel
def _hash_strings(handles: Floats, items: Floats, words: Ints) -> Array:
    """Returns new items, and points the handles into them."""
    total = 0
    for handle in handles:
        total += length_of(handle) if handle == handle else 0
    hashes, end = np.empty(total), 0
    for index in range(len(handles)):
        if handles[index] == handles[index]:
            first, last = span_of(handles[index])
            handles[index] = handle_of(end, end + last - first)
            for element in range(first, last):
                start, stop = span_of(items[element])
                hashes[end] = _as_double(scramble(hash_span(words, start, stop)))
                end += 1
    return hashes
