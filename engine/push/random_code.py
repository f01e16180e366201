"""Random atoms and random code, as Clojush draws them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..kernels.arrays import Array, Ints, Mask
from ..kernels.jit import inline, kernel
from ..kernels.rng import below, draw_next, new_stream, start
from ..population import with_room
from .instructions import CLOSE, INTEGER, OPEN, ROW_BITS, token

Generator = Sequence[int] | range
"""Tokens to choose among, or a range of integers."""


class Atoms(NamedTuple):
    """Equally likely generators. Generator `g` picks one of `counts[g]` atoms, from `tokens[starts[g]]` on."""

    tokens: Ints
    starts: Ints
    counts: Ints
    is_range: Mask

    @staticmethod
    def of(generators: Sequence[Generator]) -> Atoms:
        lists = [[token(INTEGER, each.start)] if isinstance(each, range) else each for each in generators]
        return Atoms(
            np.concatenate(lists, dtype=np.int64),
            np.cumsum([0, *map(len, lists[:-1])], dtype=np.int64),
            np.array([len(each) for each in generators], np.int64),
            np.array([isinstance(each, range) for each in generators]),
        )


@inline
def generate(atoms: Atoms, generator: int, stream: Array) -> Any:
    first, choice = atoms.starts[generator], below(stream, atoms.counts[generator])
    return atoms.tokens[first] + (choice << ROW_BITS) if atoms.is_range[generator] else atoms.tokens[first + choice]


@inline
def random_atom(atoms: Atoms, stream: Array) -> Any:
    return generate(atoms, below(stream, len(atoms.starts)), stream)


@inline
def write_code(atoms: Atoms, points: int, stream: Array, pending: Ints, codes: Ints, end: int) -> int:
    """Write a program of exactly `points` points at codes[end:], and return its end. `pending` needs 2 × points."""
    pending[0], top = points, 1
    while top:
        top -= 1
        size = pending[top]
        codes[end] = CLOSE if size == 0 else OPEN if size > 1 else random_atom(atoms, stream)
        end += 1
        if size > 1:
            pending[top] = 0
            first = top = top + 1
            remaining = size - 1
            while remaining:
                pending[top] = 1 + below(stream, remaining - 1)
                remaining, top = remaining - pending[top], top + 1
            for position in range(first, top):
                draw_next(stream, pending, position, top)
    return end


@kernel
def random_programs(atoms: Atoms, count: int, smallest: int, largest: int, key: int) -> tuple[Ints, Ints]:
    stream, pending = new_stream(), np.empty(2 * largest, np.int64)
    codes, offsets = np.empty(count * (smallest + largest), np.int64), np.zeros(count + 1, np.int64)
    for program in range(count):
        start(stream, key, program)
        points = smallest + below(stream, largest - smallest + 1)
        codes = with_room(codes, offsets[program], 2 * points)
        offsets[program + 1] = write_code(atoms, points, stream, pending, codes, offsets[program])
    return codes[: offsets[count]], offsets
