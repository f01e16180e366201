"""What each instruction computes from numbers, in every lane. As a number, a vector is its length."""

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
def has_element(length: Any, index: Any) -> Any:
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
            new[i] = has_element(a[i], b[i])
    elif op == Op.LENGTH:
        for i in lanes:
            new[i] = a[i]
    else:
        raise NotImplementedError("a linear instruction has no effect in from_numbers")
