"""What each instruction computes, for one case. A vector is a column of elements; as a number, it is its length."""

from typing import Any

import numpy as np

from ..arrays import Floats
from ..jit import inline
from .instructions import Op

_LEAST_INT32 = -(2**31)


@inline
def int32(value: Any) -> Any:
    """As x86-64 converts: toward zero, with the least integer for NaN and for whatever does not fit."""
    return np.int64(value) if _LEAST_INT32 - 1 < value < -_LEAST_INT32 else _LEAST_INT32


@inline
def _has(length: Any, index: Any) -> Any:
    return length > 0 and -1 < index < length


@inline
def from_numbers(op: Any, a: Any, b: Any, c: Any) -> Any:
    """An instruction that does nothing gives back the value that it would have overwritten."""
    if op == Op.ADD:
        return a + b
    if op == Op.SUB:
        return a - b
    if op == Op.MULT:
        return a * b
    if op == Op.DIV:
        return a / b if b != 0 else c
    if op == Op.MOD:
        return int32(a) - int32(b) * np.trunc(int32(a) / int32(b)) if int32(b) else c
    if op == Op.EQUAL:
        return 1.0 if a == b else 0.0
    if op == Op.UNEQUAL:
        return 1.0 if a != b else 0.0
    if op == Op.LESS:
        return 1.0 if a < b else 0.0
    if op == Op.AT_MOST:
        return 1.0 if a <= b else 0.0
    if op == Op.GREATER:
        return 1.0 if a > b else 0.0
    if op == Op.AT_LEAST:
        return 1.0 if a >= b else 0.0
    if op == Op.FLOOR:
        return np.floor(a)
    if op == Op.NOT:
        return 1.0 if a == 0 else 0.0
    if op == Op.INC:
        return a + 1
    if op == Op.DEC:
        return a - 1
    if op == Op.DIVISOR:
        return b
    if op == Op.WHOLE_DIVISOR:
        return np.float64(int32(b))
    if op == Op.HAS_ELEMENT:
        return 1.0 if _has(a, b) else 0.0
    return a  # the length


@inline
def from_vector(op: Any, vector: Floats, length: Any, b: Any, c: Any) -> Any:
    if op == Op.GET:
        return vector[int(b)] if _has(length, b) else c
    if op == Op.FRONT or op == Op.BACK:
        return b if length == 0 else vector[0 if op == Op.FRONT else int(length) - 1]
    count = 0.0
    for index in range(int(length)):
        if vector[index] == b and op == Op.INDEX_OF:
            return float(index)
        count += vector[index] == b
    return length if op == Op.INDEX_OF else count


@inline
def same_elements(first: Floats, second: Floats, length: Any) -> bool:
    index = 0
    while index < length and first[index] == second[index]:
        index += 1
    return bool(index == length)


@inline
def change_vector(op: Any, old: Floats, length: Any, b: Any, c: Any, new: Floats) -> Any:
    """Write the changed vector to `new`, and return its length."""
    size = int(length)
    removed = int(b) if op == Op.REMOVE and _has(length, b) else size - 1 if op == Op.POP and size else size
    for index in range(size - (removed < size)):
        element = old[size - 1 - index if op == Op.REVERSE else index + (index >= removed)]
        new[index] = c if op == Op.REPLACE_ALL and element == b else element
    if op == Op.APPEND:
        new[size] = b
        return length + 1
    if op == Op.SET and _has(length, b):
        new[int(b)] = c
    if op == Op.SWAP_IF_LESS and _has(length, b) and _has(length, c) and old[int(b)] < old[int(c)]:
        new[int(b)], new[int(c)] = old[int(c)], old[int(b)]
    return length - (removed < size)
