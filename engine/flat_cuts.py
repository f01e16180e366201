"""What a simplification step proposes to remove from a flat sequence, such as a linear program's lines."""

import numpy as np

from .arrays import Ints, Mask
from .jit import kernel
from .randomness import below, coin, new_stream, start, uniform


@kernel
def random_flat_cuts(offsets: Ints, key: int) -> Mask:
    """Delete one or two codes (probability 0.8), or else a run of them, but never the last one left."""
    stream, kept = new_stream(), np.ones(offsets[-1], np.bool_)
    for program in range(len(offsets) - 1):
        start(stream, key, program)
        own = kept[offsets[program] : offsets[program + 1]]
        if len(own) < 2:
            continue
        first = below(stream, len(own))
        if uniform(stream) < 0.8:
            own[first] = False
            if len(own) > 2 and coin(stream):
                own[(first + 1 + below(stream, len(own) - 1)) % len(own)] = False
        else:
            other = below(stream, len(own))
            for index in range(min(first, other), max(first, other) + 1):
                own[index] = index == other and abs(first - other) == len(own) - 1
    return kept
