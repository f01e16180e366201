"""A vector *dominates* another if it differs from it and is nowhere worse. DALex and plexicase never pick the other."""

import numpy as np

from ..kernels.arrays import Array, Floats, Ints, Mask
from ..kernels.jit import inline, kernel


def undominated(ranks: Ints, elite: Mask, most_rivals: int) -> Ints:
    """Those of some distinct rows that none dominates, in order. Beyond `most_rivals` of them, some others stay too."""
    sums = ranks.sum(axis=1, dtype=np.float64)
    order = np.argsort(sums, kind="stable")
    words = np.zeros((len(ranks), (ranks.shape[1] + 63) // 64 * 8), np.uint8)
    words[:, : (ranks.shape[1] + 7) // 8] = np.packbits(elite, axis=1)
    return np.sort(_undominated(ranks, words.view(np.uint64), sums, order, most_rivals))


@inline
def _dominates(ranks: Ints, elite: Array, rival: int, row: int) -> bool:
    lacking = np.uint64(0)
    for word in range(elite.shape[1]):
        lacking |= elite[np.uint64(row), word] & ~elite[np.uint64(rival), word]
    if lacking:
        return False
    for case in range(ranks.shape[1]):  # noqa: SIM110 - Numba has no `all`
        if ranks[np.uint64(rival), case] > ranks[np.uint64(row), case]:
            return False
    return True


@kernel
def _undominated(ranks: Ints, elite: Array, sums: Floats, order: Ints, most_rivals: int) -> Ints:
    """A row's rivals come before it in the order of the sums, unless rounding has made their sums equal."""
    kept, count = np.empty(len(order), np.int64), 0
    for place in range(len(order)):
        row, beaten = order[place], False
        for rival in kept[: min(count, most_rivals)]:
            if _dominates(ranks, elite, rival, row):
                beaten = True
                break
        for rival in order[place + 1 :][:most_rivals]:
            if beaten or sums[rival] != sums[row]:
                break
            beaten = _dominates(ranks, elite, rival, row)
        kept[count], count = row, count + (not beaten)
    return kept[:count]
