"""Tournament selection."""

import numpy as np

from ..kernels.arrays import Ints
from ..kernels.jit import kernel
from ..kernels.rng import below, new_stream, start


@kernel
def entrants(programs: int, size: int, key: int, event: int) -> Ints:
    stream = new_stream()
    start(stream, key, event)
    drawn = np.empty(size, np.int64)
    for index in range(size):
        drawn[index] = below(stream, programs)
    return drawn


@kernel
def select_tournament(ranks: Ints, size: int, key: int, count: int) -> Ints:
    winners = np.empty(count, np.int64)
    for event in range(count):
        drawn = entrants(len(ranks), size, key, event)
        winners[event] = drawn[0]
        for program in drawn:
            if ranks[program] <= ranks[winners[event]]:
                winners[event] = program
    return winners
