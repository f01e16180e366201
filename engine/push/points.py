"""Finding points in a program's tokens."""

from collections.abc import Iterator

import numpy as np

from ..kernels.arrays import Array, Ints, Mask
from ..kernels.bits import unsigned_range
from ..kernels.jit import inline, kernel
from ..kernels.rng import below, coin, new_stream, start, uniform
from .instructions import CLOSE, OPEN

_REACH = 24


@inline
def count_points(tokens: Ints) -> int:
    points = 0
    for index in range(len(tokens)):
        points += tokens[index] != CLOSE
    return points


@kernel
def program_sizes(codes: Ints, offsets: Ints) -> Ints:
    sizes = np.zeros(len(offsets) - 1, np.int64)
    for program in range(len(sizes)):
        points = 0
        for index in unsigned_range(offsets[program], offsets[program + 1]):
            points += codes[index] != CLOSE
        sizes[program] = points
    return sizes


@kernel
def end_of_point(tokens: Ints, start: int) -> int:
    """Where the atom or list that starts at `start` ends."""
    depth, end = np.int64(tokens[start] == OPEN), start + 1
    while depth:
        depth += (tokens[end] == OPEN) - np.int64(tokens[end] == CLOSE)
        end += 1
    return end


@inline
def random_point(tokens: Ints, stream: Array) -> int:
    """Where a uniformly drawn point starts. At least half of all tokens start one."""
    while True:
        start: int = below(stream, len(tokens))
        if tokens[start] != CLOSE:
            return start


@kernel
def random_cuts(codes: Ints, offsets: Ints, key: int) -> Mask:
    """Delete one or two points (probability 0.8), or else one pair of brackets."""
    stream, kept = new_stream(), np.ones(len(codes), np.bool_)
    for program in range(len(offsets) - 1):
        start(stream, key, program)
        tokens, own = codes[offsets[program] : offsets[program + 1]], kept[offsets[program] : offsets[program + 1]]
        brackets = uniform(stream) >= 0.8
        for _ in range(1 if brackets or coin(stream) else 2):
            first = _draw_point(tokens, own, brackets, stream)
            if first:
                end = end_of_point(tokens, first)
                for index in range(first, end):
                    own[index] = brackets and first < index < end - 1
    return kept


@inline
def _draw_point(tokens: Ints, kept: Mask, lists_only: bool, stream: Array) -> int:
    """Where a point other than the whole program starts, among those still kept; 0 if there is none."""
    chosen = seen = 0
    for index in range(1, len(tokens)):
        seen += kept[index] & (tokens[index] == OPEN if lists_only else tokens[index] != CLOSE)
    countdown = below(stream, seen) + 1 if seen else 0
    while countdown:
        chosen += 1
        countdown -= kept[chosen] & (tokens[chosen] == OPEN if lists_only else tokens[chosen] != CLOSE)
    return chosen


def single_cuts(tokens: Ints, position: int) -> Iterator[Mask]:
    """Delete the point that starts here; for a list, also try its brackets alone."""
    if position == 0 or tokens[position] == CLOSE:
        return
    end = end_of_point(tokens, position)
    kept = np.ones(len(tokens), np.bool_)
    kept[position:end] = False
    yield kept
    if end - position > 2:
        kept = np.ones(len(tokens), np.bool_)
        kept[[position, end - 1]] = False
        yield kept


def paired_cuts(tokens: Ints, position: int) -> Iterator[Mask]:
    """Delete an atom and one that soon follows: in a formula, an argument can only go with its function."""
    atoms = np.flatnonzero((tokens != OPEN) & (tokens != CLOSE))
    for other in atoms[atoms > position][:_REACH] if position in atoms else ():
        kept = np.ones(len(tokens), np.bool_)
        kept[[position, other]] = False
        yield kept
