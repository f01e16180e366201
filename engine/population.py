"""Programs of either language, as one flat array."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from .kernels.arrays import Array, Ints, Mask
from .kernels.bits import classes, hash_spans, unsigned_range
from .kernels.jit import inline, kernel


@dataclass(frozen=True, eq=False)
class Population:
    """Program `i` is `codes[offsets[i]:offsets[i + 1]]`: a code for each Push token or linear line."""

    codes: Ints
    offsets: Ints

    @classmethod
    def of(cls, programs: Sequence[Ints]) -> Self:
        codes = np.concatenate([np.empty(0, np.int64), *programs])
        return cls(codes, np.cumsum([0, *map(len, programs)], dtype=np.int64))

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        if len(parts) == 1:
            return parts[0]
        lengths = np.concatenate([[0], *(part.lengths for part in parts)])
        return cls(np.concatenate([part.codes for part in parts]), lengths.cumsum())

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, index: int) -> Ints:
        index = range(len(self))[index]
        return self.codes[self.offsets[index] : self.offsets[index + 1]]

    @cached_property
    def lengths(self) -> Ints:
        return self.offsets[1:] - self.offsets[:-1]

    @cached_property
    def longest(self) -> int:
        return int(self.lengths.max(initial=0))

    @cached_property
    def hashes(self) -> Ints:
        return hash_spans(self.codes, self.offsets)

    @cached_property
    def unique(self) -> int:
        return len(classes(self.hashes)[1])

    def take(self, indices: Ints) -> Population:
        ends = np.concatenate([[0], self.lengths[indices].cumsum()])
        taken = np.empty(ends[-1], np.int64)  # NumPy asks for huge pages, where a kernel's array faults in small ones
        _take(self.codes, self.offsets, np.ascontiguousarray(indices), ends, taken)
        return Population(taken, ends)

    def keep(self, kept: Mask) -> Population:
        """The programs with only the marked codes."""
        return Population(self.codes[kept], count_marked(kept, self.offsets))


@inline
def copy_span(source: Array, start: int, stop: int, target: Array, at: int) -> int:
    """Copy source[start:stop] to target[at:], and return where the copy ends."""
    for offset in unsigned_range(0, stop - start):
        target[np.uint64(at) + offset] = source[np.uint64(start) + offset]
    return at + stop - start


@kernel
def with_room(codes: Ints, used: int, needed: int) -> Ints:
    """The same buffer if it has room for `needed` more codes, else a larger copy."""
    if used + needed <= len(codes):
        return codes
    larger = np.empty(2 * (used + needed), np.int64)
    copy_span(codes, 0, used, larger, 0)
    return larger


@kernel
def count_marked(marked: Mask, offsets: Ints) -> Ints:
    """How many codes are marked before each offset."""
    counts = np.zeros(len(offsets), np.int64)
    total = 0
    for program in range(len(offsets) - 1):
        for index in unsigned_range(offsets[program], offsets[program + 1]):
            total += marked[index]
        counts[program + 1] = total
    return counts


@kernel
def _take(codes: Ints, offsets: Ints, indices: Ints, ends: Ints, taken: Ints) -> None:
    for row in range(len(indices)):
        copy_span(codes, offsets[indices[row]], offsets[indices[row] + 1], taken, ends[row])
