"""Operations on 64-bit words, for kernels."""

from typing import Any

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from .arrays import Array, Ints
from .jit import inline, kernel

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


@inline
def hash_span(values: Array, start: int, stop: int) -> Any:
    total = np.uint64(stop - start)
    salt = GOLDEN
    for index in unsigned_range(start, stop):
        total += scramble(np.uint64(values[index]) + salt)
        salt += GOLDEN
    return np.int64(total)


@kernel
def hash_spans(values: Ints, offsets: Ints) -> Ints:
    """A 64-bit hash of each values[offsets[i]:offsets[i + 1]]."""
    hashes = np.empty(len(offsets) - 1, np.int64)
    for row in range(len(hashes)):
        hashes[row] = hash_span(values, offsets[row], offsets[row + 1])
    return hashes


def hash_rows(matrix: Array) -> Ints:
    """A 64-bit hash of each row of a matrix of 8-byte numbers."""
    rows, width = matrix.shape
    return hash_spans(np.ascontiguousarray(matrix).view(np.int64).ravel(), np.arange(rows + 1) * width)


@kernel
def classes(hashes: Ints) -> tuple[Ints, Ints]:
    """Number the distinct hashes in order of appearance. Returns each item's class and each class's first item.

    Rows with one 64-bit hash count as equal: two different rows collide once in 10^19 pairs.
    """
    capacity = 4
    while capacity < 4 * len(hashes):
        capacity *= 2
    slots = np.zeros(capacity, np.int32)
    labels = np.empty(len(hashes), np.int64)
    firsts = np.empty(len(hashes), np.int64)
    count = 0
    for item in range(len(hashes)):
        slot = hashes[item] & (capacity - 1)
        while slots[slot] and hashes[firsts[slots[slot] - 1]] != hashes[item]:
            slot = (slot + 1) & (capacity - 1)
        if not slots[slot]:
            firsts[count] = item
            count += 1
            slots[slot] = count
        labels[item] = slots[slot] - 1
    return labels, firsts[:count]
