"""Finding points in a program's tokens."""

import numpy as np

from ..arrays import Array, Ints
from ..bits import unsigned_range
from ..jit import inline, kernel
from ..randomness import below
from .instructions import CLOSE, OPEN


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
