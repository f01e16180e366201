"""What each instruction computes, in every lane.

A vector is a matrix, [index, lane], with at least one row to spare. As a number, it is its length.
"""

import math
from typing import Any

import numpy as np

from ..kernels.arrays import Floats
from ..kernels.jit import called, inline
from .instructions import Op


@inline
def whole(value: Any, bound: float) -> Any:
    """As x86-64 converts: toward zero, with the least integer, -bound, for NaN and for whatever does not fit."""
    return np.trunc(value) + 0.0 if (value > -bound - 1) & (value < bound) else -bound


@inline
def _has(length: Any, index: Any) -> Any:
    return (length > 0) & (index > -1) & (index < length)


@inline
def _remainder(a: Any, b: Any) -> Any:
    return a - b * np.trunc(a / b)


@called
def _real(op: Any, a: Any, b: Any) -> Any:
    if op == Op.SQUARE:
        return a * a
    if op == Op.SQRT:
        return math.sqrt(abs(a))
    if op == Op.SIN:
        return math.sin(a)
    if op == Op.COS:
        return math.cos(a)
    if op == Op.LOG:
        return math.log(abs(a)) if a else 0.0
    if op == Op.EXP:
        return math.exp(a)
    return b if (b < a if op == Op.MIN else b > a) else a


@inline
def from_numbers(op: Any, a: Floats, b: Floats, c: Floats, new: Floats, bound: float) -> None:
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
            new[i] = _remainder(whole(a[i], bound), whole(b[i], bound)) if whole(b[i], bound) else c[i]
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
    elif Op.SQUARE <= op <= Op.MAX:
        for i in lanes:
            new[i] = _real(op, a[i], b[i])
    elif op == Op.DIVISOR:
        for i in lanes:
            new[i] = b[i]
    elif op == Op.WHOLE_DIVISOR:
        for i in lanes:
            new[i] = whole(b[i], bound)
    elif op == Op.HAS_ELEMENT:
        for i in lanes:
            new[i] = _has(a[i], b[i])
    elif op == Op.LENGTH:
        for i in lanes:
            new[i] = a[i]
    else:
        raise NotImplementedError("a linear instruction has no effect in from_numbers")


@inline
def from_vector(op: Any, vector: Floats, length: Floats, b: Floats, c: Floats, new: Floats) -> None:
    lanes = range(len(new))
    if op == Op.GET:
        for i in lanes:
            new[i] = vector[int(b[i]), i] if _has(length[i], b[i]) else c[i]
    elif op == Op.FRONT or op == Op.BACK:
        for i in lanes:
            new[i] = vector[0 if op == Op.FRONT else int(length[i]) - 1, i] if length[i] else b[i]
    elif op == Op.INDEX_OF or op == Op.OCCURRENCES:
        for i in lanes:
            new[i] = length[i] if op == Op.INDEX_OF else 0
        for index in range(len(vector) - 2, -1, -1):
            elements = vector[index]
            for i in lanes:
                match = (elements[i] == b[i]) & (index < length[i])
                new[i] = (index if op == Op.INDEX_OF else new[i] + 1) if match else new[i]
    else:
        raise NotImplementedError("a linear instruction has no effect in from_vector")


@inline
def compare(op: Any, first: Floats, second: Floats, a: Floats, b: Floats, new: Floats) -> None:
    """SAME and DIFFERENT. A number has no rows of elements, and never equals a vector."""
    lanes, if_different = range(len(new)), op == Op.DIFFERENT
    for i in lanes:
        new[i] = ((a[i] == b[i]) & ((len(first) > 0) == (len(second) > 0))) != if_different
    for index in range(min(len(first), len(second)) - 1):
        for i in lanes:
            new[i] = if_different if (first[index, i] != second[index, i]) & (index < a[i]) else new[i]


@inline
def change_vector(op: Any, old: Floats, length: Floats, b: Floats, c: Floats, new: Floats, new_length: Floats) -> None:
    lanes = range(len(length))
    for index in range(len(old) - 1):
        elements, following, changed = old[index], old[index + 1], new[index]
        for i in lanes:
            replaced = (op == Op.REPLACE_ALL) & (elements[i] == b[i])
            shifted = (op == Op.REMOVE) & (b[i] > -1) & (b[i] < index + 1)
            changed[i] = _either(replaced, c[i], _either(shifted, following[i], elements[i]))
    for i in lanes:
        shorter = (op == Op.REMOVE) & _has(length[i], b[i]) | (op == Op.POP) & (length[i] > 0)
        new_length[i] = length[i] + (op == Op.APPEND) - shorter
    if op == Op.APPEND:
        for i in lanes:
            new[int(length[i]), i] = b[i]
    elif op == Op.SET:
        for i in lanes:
            if _has(length[i], b[i]):
                new[int(b[i]), i] = c[i]
    elif op == Op.REVERSE:
        for i in lanes:
            for index in range(int(length[i])):
                new[index, i] = old[int(length[i]) - 1 - index, i]
    elif op == Op.SWAP_IF_LESS:
        for i in lanes:
            if _has(length[i], b[i]) and _has(length[i], c[i]) and old[int(b[i]), i] < old[int(c[i]), i]:
                new[int(b[i]), i], new[int(c[i]), i] = old[int(c[i]), i], old[int(b[i]), i]


@inline
def _either(condition: Any, yes: Any, no: Any) -> Any:
    """Both are read beforehand, so a loop of these vectorises."""
    return yes if condition else no
