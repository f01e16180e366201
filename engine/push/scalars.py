"""Functions of numbers and chars, on one case. A result of NaN means that the instruction does nothing."""

import math
from typing import Any

import numpy as np

from ..kernels.jit import inline
from ..problems.numerals import is_digit
from ..problems.values import LARGEST_INTEGER
from .data_stacks import clamp
from .operations import Op

_SMALLEST, _LARGEST_FLOAT = 1e-10, float(np.finfo(np.float64).max)
_LARGEST_EXPONENT = 40
_CAPITAL_A, _SMALL_A, _ZERO, _STRIKE, _SPARE, _MISS, _SPACE, _TAB, _NEWLINE = map(ord, "Aa0X/- \t\n")


@inline
def tame(number: Any) -> Any:
    """No stack holds NaN, an infinity, minus zero or a tiny result."""
    return clamp(number) if abs(number) >= _SMALLEST else 0.0


@inline
def single(number: Any) -> Any:
    return np.float64(np.float32(number))


@inline
def in_case(code: Any, upper: Any) -> Any:
    first, other = (_SMALL_A, _CAPITAL_A) if upper else (_CAPITAL_A, _SMALL_A)
    return code - first + other if first <= code < first + 26 else code


@inline
def scalar_result(op: Any, a: Any, b: Any) -> Any:
    if op >= Op.TO_CHAR:
        return _on_chars(op, a)
    if b == 0 and (op == Op.FLOAT_DIV or op == Op.FLOAT_MOD):
        return np.nan
    if op == Op.TIMES_TEN:
        return min(max(a * math.pow(10.0, min(max(b, -308.0), 308.0)), -_LARGEST_FLOAT), _LARGEST_FLOAT) + 0.0
    return tame(_on_numbers(op, a, b))


@inline
def _on_numbers(op: Any, a: Any, b: Any) -> Any:
    if op == Op.NEGATE:
        return -a
    if op == Op.ABS:
        return abs(a)
    if op == Op.INTEGER_POW:
        return _integer_power(a, b)
    if op == Op.FLOAT_DIV:
        return a / b
    if op == Op.FLOAT_MOD:
        rest = a - np.trunc(a / b) * b
        return rest if rest == 0 or (a > 0) == (b > 0) else rest + b
    if op == Op.FLOAT_POW:
        return _float_power(a, b)
    if op == Op.SQUARE:
        return a * a
    if op == Op.SQRT:
        return math.sqrt(a)
    if op == Op.FLOOR:
        return np.floor(a)
    if op == Op.CEILING:
        return np.ceil(a)
    if op == Op.TRUNCATE:
        return np.trunc(a)
    if op == Op.SIN:
        return math.sin(a)
    if op == Op.COS:
        return math.cos(a)
    if op == Op.TAN:
        return math.tan(a)
    if op == Op.ARCSIN:
        return math.asin(a)
    if op == Op.ARCCOS:
        return math.acos(a)
    if op == Op.ARCTAN:
        return math.atan(a)
    if op == Op.PDIV:
        return a / b if b else 1.0
    if op == Op.EXP:
        return math.exp(a)
    if op == Op.LN:
        return math.log(abs(a)) if a else 0.0
    if op == Op.LOG10:
        return math.log10(a)
    if op == Op.LOG2:
        return math.log(a) / math.log(2.0)
    raise NotImplementedError("a Push instruction has no effect in _on_numbers")


@inline
def _integer_power(base: Any, exponent: Any) -> Any:
    if base == 0 or base == 1 or exponent < 0:
        return 1.0 if base == 1 else 0.0
    power = 1.0
    for _ in range(np.int64(exponent) if exponent < 64 else 64 + np.int64(exponent) % 2):
        power = clamp(power * base)
    return power


@inline
def _float_power(base: Any, exponent: Any) -> Any:
    """With Clojush's short cuts."""
    if base == 0 or exponent < -_LARGEST_EXPONENT:
        return 0.0
    if exponent > _LARGEST_EXPONENT and abs(base) >= 2:
        return LARGEST_INTEGER * (1.0 if base > 0 or exponent / 2 == np.floor(exponent / 2) else -1.0)
    return single(tame(math.pow(base, exponent)))


@inline
def _on_chars(op: Any, a: Any) -> Any:
    if op == Op.TO_CHAR:
        return float(np.int64(a) & 127)
    if op == Op.IS_LETTER:
        return np.float64(_SMALL_A <= np.int64(a) | _SMALL_A - _CAPITAL_A < _SMALL_A + 26)
    if op == Op.IS_DIGIT:
        return np.float64(is_digit(a))
    if op == Op.IS_WHITESPACE:
        return np.float64(a == _SPACE or a == _TAB or a == _NEWLINE)
    if op == Op.CHAR_UPPERCASE or op == Op.CHAR_LOWERCASE:
        return in_case(a, op == Op.CHAR_UPPERCASE)
    if op == Op.BOWLING:
        pins = 10.0 if a == _STRIKE or a == _SPARE else 0.0 if a == _MISS else np.nan
        return a - _ZERO if is_digit(a) and a != _ZERO else pins
    raise NotImplementedError("a Push instruction has no effect in _on_chars")
