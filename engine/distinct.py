"""Hashes of rows, and the sets of equal rows."""

from typing import Any

import numpy as np

from .arrays import Array, Ints
from .bits import GOLDEN, scramble, unsigned_range
from .jit import inline, kernel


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
