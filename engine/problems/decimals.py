"""Floats of up to eleven digits in 48 bits, so that a code can hold one. The low byte is the power of ten.

These are plain functions, which kernels compile with `inline`.
"""

import math
from decimal import Decimal
from typing import Any

import numpy as np

DIGITS = 11
_POWERS = 10.0 ** np.arange(23)
"""All that a double holds exactly, so a decimal's value is the nearest double."""


def decimal_value(decimal: Any) -> Any:
    digits, power = decimal >> 8, (decimal + 128 & 255) - 128
    return digits * _POWERS[power] if power >= 0 else digits / _POWERS[-power]


def decimal_near(number: Any, step: Any) -> Any:
    """A finite number within ±10^22, rounded to about `step` or to eleven digits."""
    power = max(math.floor(math.log10(max(step, abs(number) * 10.0 ** (1 - DIGITS), 1e-22))), -22)
    digits = round(number / _POWERS[power] if power >= 0 else number * _POWERS[-power])
    while digits and digits % 10 == 0:
        digits, power = digits // 10, power + 1
    return digits << 8 | power & 255 if digits else 0


def decimal_of(number: float) -> int | None:
    """The decimal with exactly this value, if there is one."""
    sign, digits, power = Decimal(repr(number)).normalize().as_tuple()
    if len(digits) > DIGITS or not isinstance(power, int) or abs(power) >= len(_POWERS):
        return None
    return (1 - 2 * sign) * int("".join(map(str, digits))) << 8 | power & 255


def is_decimal(bits: int) -> bool:
    return abs((bits + 128 & 255) - 128) < len(_POWERS) and decimal_of(float(decimal_value(bits))) == bits
