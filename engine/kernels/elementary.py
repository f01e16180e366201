"""Exponentials and logarithms from sums, products and quotients alone, so that every processor gives the same bits.

The C library's differ in their last bit from one system to the next. These are good to about 15 digits.
"""

import math
from typing import Any

import numpy as np

from .arrays import Array, Floats
from .jit import inline
from .rng import uniform

# ln 2 in two parts, of which the first has an exact product with any exponent.
_LN2_HIGH, _LN2_LOW = 0.6931471803691238, 1.9082149292705877e-10
_EXP_TERMS = tuple(1 / math.factorial(power) for power in range(13, -1, -1))
_ATANH_TERMS = tuple(2 / power for power in range(19, 0, -2))
_ROOT_HALF_BITS = 0x3FE6A09E667F3BCD
LEAST_EXPONENT = -700.0


@inline
def exp(x: float) -> Any:
    """For x up to 700. Below `LEAST_EXPONENT` it is 0."""
    if x < LEAST_EXPONENT:
        return 0.0
    twos = math.floor(x * (1 / _LN2_HIGH) + 0.5)
    rest, total = x - twos * _LN2_HIGH - twos * _LN2_LOW, 0.0
    for term in _EXP_TERMS:
        total = total * rest + term
    return total * np.int64((twos + 1023) << 52).view(np.float64)


@inline
def log(x: float) -> Any:
    """For finite x above 10^-307."""
    bits = np.float64(x).view(np.int64)
    twos = (bits - _ROOT_HALF_BITS) >> 52
    near_one = np.int64(bits - (twos << 52)).view(np.float64)
    ratio, total = (near_one - 1) / (near_one + 1), 0.0
    for term in _ATANH_TERMS:
        total = total * (ratio * ratio) + term
    return twos * _LN2_HIGH + (twos * _LN2_LOW + ratio * total)


@inline
def fill_normal(stream: Array, draws: Floats) -> None:
    """Marsaglia's polar method. `draws` has an even length."""
    filled = 0
    while filled < len(draws):
        x, y = 2 * uniform(stream) - 1, 2 * uniform(stream) - 1
        draws[np.uint64(filled)], draws[np.uint64(filled + 1)] = x, y
        filled += 2 * (0 < x * x + y * y < 1)
    for pair in range(len(draws) // 2):
        x, y = draws[2 * pair], draws[2 * pair + 1]
        scale = math.sqrt(-2 * log(x * x + y * y) / (x * x + y * y))
        draws[2 * pair], draws[2 * pair + 1] = x * scale, y * scale
