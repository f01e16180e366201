"""What the suites' answers and edge cases have in common: rounding, printing and repeating."""

import math
from collections.abc import Iterable

import numpy as np


def rounded(number: float, decimals: int) -> float:
    """Halves go up."""
    return math.floor(number * 10.0**decimals + 0.5) / 10.0**decimals


def single(number: float) -> float:
    """In single precision."""
    return float(np.float32(number))


def lines(items: Iterable[object]) -> str:
    return "\n".join(map(str, items))


def printed_float(number: float) -> str:
    from .float_texts import float_text  # it loads Numba, which naming the problems must not

    return float_text(number)


def repeated(length: int, *patterns: str) -> list[str]:
    """Each pattern, over and over, cut to the length."""
    return [(pattern * length)[:length] for pattern in patterns]
