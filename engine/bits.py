"""Operations on 64-bit words, for kernels."""

from typing import Any

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from .jit import inline

ONE = np.uint64(1)
GOLDEN = np.uint64(0x9E3779B97F4A7C15)


@inline
def scramble(word: Any) -> Any:
    """The output function of SplitMix64 (Steele, Lea and Flood, 2014)."""
    word = np.uint64(word)
    word = (word ^ (word >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    word = (word ^ (word >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return word ^ (word >> np.uint64(31))


@inline
def bit(position: Any) -> Any:
    """The word with one bit set; positions wrap round at 64."""
    return ONE << np.uint64(position & 63)


@inline
def lowest_bit(word: Any) -> Any:
    return np.int64(trailing_zeros(word))


@inline
def count_bits(word: Any) -> int:
    count = 0
    while word:  # LLVM turns this loop into one instruction
        word &= word - ONE
        count += 1
    return count


@inline
def unsigned_range(start: Any, stop: Any) -> range:
    """A range whose indices Numba need not wrap round, which lets the loop vectorise."""
    return range(np.uint64(start), np.uint64(stop))
