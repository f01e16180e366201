"""Informed down-sampling: a sample of cases that tell programs apart in different ways."""

import numpy as np

from ..kernels.arrays import Ints, Mask
from ..kernels.jit import kernel
from ..kernels.rng import below, new_stream, start


@kernel
def farthest_first(passes: Mask, size: int, key: int) -> Ints:
    """Start from a random case and keep adding the one farthest from its nearest sampled case, ties at random."""
    programs, cases = passes.shape
    stream = new_stream()
    start(stream, key, 0)
    nearest = np.full(cases, programs + 1)
    chosen = np.empty(size, np.int64)
    for count in range(size):
        farthest, ties = -1, 0
        for case in range(cases):
            if nearest[case] > farthest:
                farthest, ties = nearest[case], 0
            if nearest[case] == farthest:
                ties += 1
                if below(stream, ties) == 0:
                    chosen[count] = case
        distances = np.zeros(cases, np.int64)
        for program in range(programs):
            for case in range(cases):
                distances[case] += passes[program, case] != passes[program, chosen[count]]
        for case in range(cases):
            nearest[case] = min(nearest[case], distances[case])
        nearest[chosen[count]] = -2
    return chosen
