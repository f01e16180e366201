"""What each instruction does with a vector, in every lane.

A vector is a list of rows of `numbers`, one for each index and one to spare, beside a row of lengths. A changed vector
shares every row that stays the same with the old one, so most changes copy nothing.
"""

from typing import Any

import numpy as np

from ..kernels.arrays import Array, Floats
from ..kernels.bits import unsigned_range
from ..kernels.jit import inline
from .effects import has_element
from .instructions import Op


@inline
def from_vector(op: Any, numbers: Floats, vector: Array, length: Floats, b: Floats, c: Floats, new: Floats) -> None:
    lanes = range(len(new))
    if op == Op.GET:
        for i in lanes:
            new[i] = numbers[vector[int(b[i])], i] if has_element(length[i], b[i]) else c[i]
    elif op == Op.FRONT or op == Op.BACK:
        for i in lanes:
            new[i] = numbers[vector[0 if op == Op.FRONT else int(length[i]) - 1], i] if length[i] else b[i]
    elif op == Op.INDEX_OF or op == Op.OCCURRENCES:
        for i in lanes:
            new[i] = length[i] if op == Op.INDEX_OF else 0
        for index in range(len(vector) - 2, -1, -1):
            elements = numbers[vector[index]]
            for i in lanes:
                match = (elements[i] == b[i]) & (index < length[i])
                new[i] = (index if op == Op.INDEX_OF else new[i] + 1) if match else new[i]
    else:
        raise NotImplementedError("a linear instruction has no effect in from_vector")


@inline
def compare(op: Any, numbers: Floats, first: Array, second: Array, a: Floats, b: Floats, new: Floats) -> None:
    """SAME and DIFFERENT. A number has no rows of elements, and never equals a vector."""
    lanes, if_different = range(len(new)), op == Op.DIFFERENT
    for i in lanes:
        new[i] = ((a[i] == b[i]) & ((len(first) > 0) == (len(second) > 0))) != if_different
    for index in range(min(len(first), len(second)) - 1):
        left, right = numbers[first[index]], numbers[second[index]]
        for i in lanes:
            new[i] = if_different if (left[i] != right[i]) & (index < a[i]) else new[i]


@inline
def resize(op: Any, length: Floats, b: Floats, new_length: Floats) -> int:
    """Write a changed vector's lengths, and return the greatest."""
    longest = np.int32(0)
    for i in range(len(length)):
        shorter = (op == Op.REMOVE) & has_element(length[i], b[i]) | (op == Op.POP) & (length[i] > 0)
        new_length[i] = length[i] + (op == Op.APPEND) - shorter
        longest = max(longest, np.int32(new_length[i]))
    return int(longest)


@inline
def change_vector(
    op: Any, numbers: Floats, old: Array, length: Floats, b: Floats, c: Floats, new: Array, first_free: Any
) -> Any:
    """`new` starts as a copy of `old`. Rows from `first_free` on are used as needed. Returns the first that is not."""
    free, lanes = first_free, unsigned_range(0, len(length))
    if op == Op.APPEND or op == Op.SET:
        for i in lanes:
            if op == Op.APPEND or has_element(length[i], b[i]):
                index, element = (length[i], b[i]) if op == Op.APPEND else (b[i], c[i])
                free = _put(numbers, new, first_free, free, np.int64(index), i, element)
    elif op == Op.SWAP_IF_LESS:
        for i in lanes:
            if has_element(length[i], b[i]) and has_element(length[i], c[i]):
                one, other = numbers[old[int(b[i])], i], numbers[old[int(c[i])], i]
                if one < other:
                    free = _put(numbers, new, first_free, free, np.int64(b[i]), i, other)
                    free = _put(numbers, new, first_free, free, np.int64(c[i]), i, one)
    elif op != Op.POP:
        for index in range(len(new) - 1):
            elements, following, changed = numbers[old[index]], numbers[old[index + 1]], numbers[free]
            if op == Op.REVERSE:
                for i in lanes:
                    mirrored: Any = np.int64(length[i]) - 1 - index
                    changed[i] = numbers[old[np.uint64(max(mirrored, 0))], i]
            else:
                for i in lanes:
                    replaced = (op == Op.REPLACE_ALL) & (elements[i] == b[i])
                    shifted = (op == Op.REMOVE) & (b[i] > -1) & (b[i] < index + 1)
                    changed[i] = _either(replaced, c[i], _either(shifted, following[i], elements[i]))
            if are_alike(changed, elements):
                continue
            moved = old[len(new) - 2 - index if op == Op.REVERSE else index + 1]  # its row, if all the lanes agree
            if are_alike(changed, numbers[moved]):
                new[index] = moved
            else:
                new[index], free = free, free + 1
    return free


@inline
def _put(numbers: Floats, vector: Array, first_own: Any, free: Any, index: Any, lane: Any, element: Any) -> Any:
    """Set an element, after copying its row if that is shared. Returns the first free row."""
    row = vector[np.uint64(index)]
    if float_bits(numbers[row, lane]) == float_bits(element):
        return free
    if row < first_own:
        for other in unsigned_range(0, numbers.shape[1]):
            numbers[np.uint64(free), other] = numbers[row, other]
        vector[np.uint64(index)], free = free, free + 1
    numbers[vector[np.uint64(index)], lane] = element
    return free


@inline
def float_bits(number: Any) -> Any:
    return np.float64(number).view(np.uint64)


@inline
def are_alike(first: Floats, second: Floats) -> bool:
    """Whether two rows have the same bits."""
    differences = np.uint64(0)
    for lane in unsigned_range(0, len(first)):
        differences |= float_bits(first[lane]) ^ float_bits(second[lane])
    return not differences


@inline
def _either(condition: Any, yes: Any, no: Any) -> Any:
    """Both are read beforehand, so a loop of these vectorises."""
    return yes if condition else no
