"""Alternation (Spector and Helmuth, 2014): ULTRA's second stage, and by itself a crossover of Plushy genomes."""

from typing import NamedTuple

import numpy as np

from ..kernels.arrays import Array, Ints, Mask
from ..kernels.jit import inline, kernel
from ..kernels.rng import coin, gap, gap_scale, new_stream, normal, start
from ..population import copy_span, with_room
from .random_code import Atoms


class Alternation(NamedTuple):
    rate: float
    alignment_deviation: float
    most_genes: int


@inline
def alternate(
    codes: Ints,
    starts: tuple[int, int],
    lengths: tuple[int, int],
    scale: float,
    deviation: float,
    most: int,
    stream: Array,
    child: Ints,
) -> int:
    """Copy from two spans of `codes` by turns. Returns the child's length, which is `most` + 1 if it is too long."""
    current, cursor, length = np.int64(coin(stream)), 0, 0
    while True:
        room = min(lengths[current] - cursor, most + 1 - length)
        run, first = gap(stream, scale), starts[current] + cursor
        length = copy_span(codes, first, first + max(0, min(run, room)), child, length)
        if run >= room:
            return length
        current = 1 - current
        cursor = max(0, cursor + run + int(np.floor(deviation * normal(stream) + 0.5)))


@kernel
def alternation(
    settings: Alternation, atoms: Atoms, genes: Ints, offsets: Ints, parents: Ints, key: int, first_child: int
) -> tuple[Ints, Ints, Mask]:
    stream, children = new_stream(), np.empty(len(genes) + 64, np.int64)
    ends, oversize = np.zeros(len(parents) + 1, np.int64), np.zeros(len(parents), np.bool_)
    scale, most = gap_scale(settings.rate), settings.most_genes
    for child in range(len(parents)):
        start(stream, key, first_child + child)
        first, second, at = parents[child, 0], parents[child, 1], ends[child]
        starts = offsets[first], offsets[second]
        lengths = offsets[first + 1] - starts[0], offsets[second + 1] - starts[1]
        children = with_room(children, at, max(most + 1, lengths[0]))
        length = alternate(genes, starts, lengths, scale, settings.alignment_deviation, most, stream, children[at:])
        oversize[child] = length > most
        ends[child + 1] = (
            copy_span(genes, starts[0], offsets[first + 1], children, at) if length > most else at + length
        )
    return children[: ends[-1]], ends, oversize
