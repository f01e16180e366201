"""A built-in problem: a rule for the right answer, and a way to draw cases from a seed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from .draws import CaseRng
from .problem import Cases, Metric, Output, OutputKind, Task, Term
from .values import ValueType

Inputs = tuple[Any, ...]
Sets = tuple[Sequence[Inputs], Sequence[Inputs]]
"""Training and validation inputs."""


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
    error: Metric | tuple[Term, ...] | str
    """A string is a name in `error_functions.OWN_TERMS`."""
    fixed: Sequence[Inputs] = ()
    """The edge cases, which every training set has."""
    drawn: Sequence[Stratum] = ()
    labels: tuple[str, ...] = ()
    types: tuple[ValueType, ...] = ()
    """By default every input is an integer."""
    further_kinds: tuple[OutputKind, ...] = ()
    dealt: Callable[[CaseRng], Sets] = lambda _: ((), ())
    """Cases that are not drawn one by one."""
    distinct: bool = False
    """Whether a case is drawn again if it is already a training case. The suites allow repeats."""
    task: Task = "exact"

    def cases(self, seed: int | None = None) -> tuple[Cases, Cases]:
        """The training cases and the validation cases."""
        rng = CaseRng(seed)
        dealt = self.dealt(rng)
        training, validation = [*self.fixed, *dealt[0]], list(dealt[1])
        avoided = training if self.distinct else []
        for stratum in self.drawn:
            for _ in range(stratum.training):
                training.append(_unseen(stratum, rng, avoided))
        for stratum in self.drawn:
            validation += [_unseen(stratum, rng, avoided) for _ in range(stratum.validation)]
        types = self.types or len(training[0])
        return (
            Cases.of(training, [self.answer(*inputs) for inputs in training], types),
            Cases.of(validation, [self.answer(*inputs) for inputs in validation], types),
        )


def singly(*values: Any) -> list[Inputs]:
    """The inputs of cases that have one each."""
    return [(value,) for value in values]


def _unseen(stratum: Stratum, rng: CaseRng, seen: list[Inputs]) -> Inputs:
    for _ in range(10_000):
        if (inputs := stratum.draw(rng)) not in seen:
            return inputs
    raise ValueError("a recipe asks for more distinct cases than it can draw")
