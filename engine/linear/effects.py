"""What each instruction computes. A vector is one lane's column of elements; as a number, it is its length."""

from typing import Any

import numpy as np

from ..arrays import Floats
from ..jit import inline
from .instructions import Op

_LEAST_INT32 = -(2.0**31)


@inline
def int32(value: Any) -> Any:
    """As x86-64 converts: toward zero, with the least integer for NaN and for whatever does not fit."""
    return np.trunc(value) + 0.0 if (value > _LEAST_INT32 - 1) & (value < -_LEAST_INT32) else _LEAST_INT32


@inline
def _has(length: Any, index: Any) -> Any:
    return (length > 0) & (index > -1) & (index < length)


@inline
def _remainder(a: Any, b: Any) -> Any:
    return a - b * np.trunc(a / b)


@inline
def from_numbers(op: Any, a: Floats, b: Floats, c: Floats, new: Floats) -> None:
    """A loop each, so that they vectorise. One that does nothing gives the value that it would have overwritten."""
    lanes = range(len(new))
    if op == Op.ADD:
        for i in lanes:
            new[i] = a[i] + b[i]
    elif op == Op.SUB:
        for i in lanes:
            new[i] = a[i] - b[i]
    elif op == Op.MULT:
        for i in lanes:
            new[i] = a[i] * b[i]
    elif op == Op.DIV:
        for i in lanes:
            new[i] = a[i] / b[i] if b[i] != 0 else c[i]
    elif op == Op.MOD:
        for i in lanes:
            new[i] = _remainder(int32(a[i]), int32(b[i])) if int32(b[i]) else c[i]
    elif op == Op.EQUAL:
        for i in lanes:
            new[i] = a[i] == b[i]
    elif op == Op.UNEQUAL:
        for i in lanes:
            new[i] = a[i] != b[i]
    elif op == Op.LESS:
        for i in lanes:
            new[i] = a[i] < b[i]
    elif op == Op.AT_MOST:
        for i in lanes:
            new[i] = a[i] <= b[i]
    elif op == Op.GREATER:
        for i in lanes:
            new[i] = a[i] > b[i]
    elif op == Op.AT_LEAST:
        for i in lanes:
            new[i] = a[i] >= b[i]
    elif op == Op.FLOOR:
        for i in lanes:
            new[i] = np.floor(a[i])
    elif op == Op.NOT:
        for i in lanes:
            new[i] = a[i] == 0
    elif op == Op.INC:
        for i in lanes:
            new[i] = a[i] + 1
    elif op == Op.DEC:
        for i in lanes:
            new[i] = a[i] - 1
    elif op == Op.DIVISOR:
        for i in lanes:
            new[i] = b[i]
    elif op == Op.WHOLE_DIVISOR:
        for i in lanes:
            new[i] = int32(b[i])
    elif op == Op.HAS_ELEMENT:
        for i in lanes:
            new[i] = _has(a[i], b[i])
    elif op == Op.LENGTH:
        for i in lanes:
            new[i] = a[i]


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
