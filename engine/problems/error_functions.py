"""The error functions of typed problems."""

from collections.abc import Sequence
from typing import NamedTuple

from ..kernels.arrays import Floats, Ints
from .problem import OutputKind, Problem, Term
from .values import Outcomes


def default_terms(kinds: Sequence[OutputKind], missing: float) -> tuple[Term, ...]:
    """The usual error for each output."""
    raise NotImplementedError


class Expected(NamedTuple):
    """A problem's right answers and terms, as the kernel reads them."""

    values: Floats

    @staticmethod
    def of(problem: Problem) -> "Expected":
        raise NotImplementedError


def score_outcomes(outcomes: Outcomes, expected: Expected, cases: Ints) -> Floats:
    """A row for each program, with every error column of `cases`, case after case."""
    raise NotImplementedError


def hash_outcomes(outcomes: Outcomes, kinds: Sequence[OutputKind]) -> Floats:
    """[program, case]: a finite number that stands for all of a case's outputs."""
    raise NotImplementedError
