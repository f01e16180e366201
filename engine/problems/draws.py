"""The random draws that cases and constants are made of."""

from collections.abc import Iterator, Sequence
from itertools import chain, count, islice

import numpy as np

VISIBLE = "".join(map(chr, range(33, 127)))
PRINTABLE = " " + VISIBLE
ANY = "\t\n" + PRINTABLE


def shuffler(seed: int | None) -> np.random.RandomState:
    return np.random.RandomState(2019 if seed is None else divmod(seed, 2**32))


class CaseRng:
    """NumPy promises never to change `RandomState`'s stream, so a seed's cases stay the same for good.

    Its words are taken in bulk, as a call to NumPy costs as much as twenty draws.
    """

    def __init__(self, seed: int | None = None) -> None:
        state = shuffler(seed)
        batches = (state.randint(2**32, size=4096, dtype=np.uint32).tolist() for _ in count())
        self._words: Iterator[int] = chain.from_iterable(batches)

    def between(self, low: int, high: int) -> int:
        """Both ends included."""
        span = high - low
        if span >= 2**32:
            upper = self.between(0, span >> 32) << 32
            return drawn if (drawn := low + upper + next(self._words)) <= high else self.between(low, high)
        mask, drawn = (1 << span.bit_length()) - 1, 0
        while span and (drawn := next(self._words) & mask) > span:
            pass
        return low + drawn

    def several(self, count: int, low: int, high: int) -> tuple[int, ...]:
        return tuple(self.between(low, high) for _ in range(count))

    def shuffled[Item](self, values: Sequence[Item]) -> tuple[Item, ...]:
        order = list(values)
        for last in range(len(order) - 1, 0, -1):
            other = self.between(0, last)
            order[last], order[other] = order[other], order[last]
        return tuple(order)

    def real(self, low: float = 0.0, high: float = 1.0) -> float:
        """From `low` up to, but not including, `high`."""
        return low + (high - low) * (next(self._words) << 21 | next(self._words) >> 11) / 2**53

    def reals(self, count: int, low: float, high: float) -> list[float]:
        return [self.real(low, high) for _ in range(count)]

    def chance(self, probability: float) -> bool:
        return next(self._words) < probability * 2**32

    def choice[Item](self, values: Sequence[Item]) -> Item:
        return values[self.between(0, len(values) - 1)]

    def choices[Item](self, values: Sequence[Item], count: int) -> list[Item]:
        size = len(values)
        return [values[word * size >> 32] for word in islice(self._words, count)]

    def vector(self, length: int, low: int, high: int) -> list[int]:
        return self.choices(range(low, high + 1), length)

    def text(self, alphabet: str, shortest: int, longest: int, *others: tuple[str, float]) -> str:
        """Each character is from one of the `others`, with its chance, and else from `alphabet`."""
        characters = self.choices(alphabet, self.between(shortest, longest))
        for place in range(len(characters) if others else 0):
            left = next(self._words) / 2**32
            for other, share in others:
                if (left := left - share) < 0:
                    characters[place] = self.choice(other)
                    break
        return "".join(characters)
