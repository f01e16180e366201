"""Lines and their 16-bit tags. A line is an instruction's number in its low 16 bits, with three tags above."""

from functools import cache
from typing import Any

import numpy as np

from ..kernels.arrays import Array
from ..kernels.jit import inline

REGISTERS = 16
TAG_BITS = 16
TAG_MASK = 2**TAG_BITS - 1

REGISTER_TAGS = [
    sum(((register & bit).bit_count() % 2 == 0) << bit for bit in range(TAG_BITS)) for register in range(REGISTERS)
]
"""The rows of a Hadamard matrix, so every two are 8 bits apart."""


@cache
def preferences() -> Array:
    """[rank, tag]: the registers from nearest to farthest, with the lower index first on a tie."""
    tags = np.arange(TAG_MASK + 1, dtype=np.uint16)[:, None]
    distances = np.bitwise_count(tags ^ np.array(REGISTER_TAGS, np.uint16)).astype(np.uint16)
    ordered = np.sort(distances * REGISTERS + np.arange(REGISTERS, dtype=np.uint16))
    return np.ascontiguousarray((ordered % REGISTERS).astype(np.uint8).T)


@cache
def packed_preferences() -> Array:
    """[tag]: the same in one word, four bits a register, from the lowest up."""
    packed: Array = (preferences().astype(np.int64) << 4 * np.arange(REGISTERS)[:, None]).sum(axis=0)
    return packed


@inline
def tag_of(line: Any, position: int) -> Any:
    return line >> TAG_BITS * (position + 1) & TAG_MASK


@inline
def nearest_register(ranked: Any, candidates: Any) -> Any:
    """The nearest of the registers whose bits are set in `candidates`. There must be one."""
    while not candidates >> (ranked & 15) & 1:
        ranked >>= 4
    return ranked & 15


def split_line(line: int) -> tuple[int, list[int]]:
    """A line's instruction number and tags."""
    return line & TAG_MASK, [line >> TAG_BITS * position & TAG_MASK for position in (1, 2, 3)]
