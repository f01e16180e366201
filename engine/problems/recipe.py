"""A built-in problem: a rule for the right answer, and a way to draw cases from a fixed seed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from .problem import Cases, Metric, Output, OutputKind

Inputs = tuple[int, ...]


class CaseRng:
    """NumPy promises never to change `RandomState`'s stream, so the cases stay the same for good."""

    def __init__(self) -> None:
        self._state = np.random.RandomState(2019)

    def between(self, low: int, high: int) -> int:
        """Both ends included."""
        return int(self._state.randint(low, high + 1, dtype=np.int64))

    def several(self, count: int, low: int, high: int) -> Inputs:
        return tuple(self.between(low, high) for _ in range(count))

    def shuffled(self, values: Sequence[int]) -> Inputs:
        return tuple(values[index] for index in self._state.permutation(len(values)))


@dataclass(frozen=True)
class Stratum:
    """A kind of case, and how many of it each set has."""

    training: int
    validation: int
    draw: Callable[[CaseRng], Inputs]


@dataclass(frozen=True)
class Recipe:
    answer: Callable[..., Output]
    kind: OutputKind
    metric: Metric
    fixed: Sequence[Inputs] = ()
    drawn: Sequence[Stratum] = ()
    labels: tuple[str, ...] = ()

    def cases(self) -> tuple[Cases, Cases]:
        """The training cases, all distinct, and the validation cases, none of which is a training case."""
        rng = CaseRng()
        training = list(self.fixed)
        validation: list[Inputs] = []
        for stratum in self.drawn:
            for _ in range(stratum.training):
                training.append(_unseen(stratum, rng, training))
        for stratum in self.drawn:
            validation += [_unseen(stratum, rng, training) for _ in range(stratum.validation)]
        width = len(training[0])
        return (
            Cases.of(training, [self.answer(*inputs) for inputs in training], width),
            Cases.of(validation, [self.answer(*inputs) for inputs in validation], width),
        )


def _unseen(stratum: Stratum, rng: CaseRng, seen: list[Inputs]) -> Inputs:
    for _ in range(10_000):
        if (inputs := stratum.draw(rng)) not in seen:
            return inputs
    raise ValueError("a recipe asks for more distinct cases than it can draw")
