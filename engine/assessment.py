"""How one program does on the training and the validation cases."""

from dataclasses import dataclass, field

import numpy as np

from .evaluation import Evaluator, as_number, totals
from .fitting.scores import Score, score_of
from .kernels.arrays import Floats, Ints
from .population import Population


@dataclass(frozen=True, eq=False)
class Assessed:
    """A program with its total errors. Where there are no validation cases, what depends on them is None."""

    program: Ints
    text: str
    size: int
    total_error: float
    validation_error: float | None
    solves: bool
    """Whether it is good enough for a solution on the training cases."""
    generalises: bool | None
    """The same, on the validation cases."""
    score: Score | None
    """For a regression or a classification."""
    errors: Floats = field(repr=False)
    """On the training cases, and then on the validation cases."""


def assess(evaluator: Evaluator, program: Ints) -> Assessed:
    problem, language = evaluator.problem, evaluator.language
    errors = evaluator.errors(Population.of([program]), problem.all_cases)
    sets = np.hsplit(errors, [problem.width * len(problem.training)])
    (total, solves), validated = ((as_number(totals(part)[0]), bool(evaluator.solves(part)[0])) for part in sets)
    validation, generalises = validated if len(problem.validation) else (None, None)
    text, score = language.text(program), score_of(problem, errors[0]) if problem.is_fitted else None
    return Assessed(program, text, language.size(program), total, validation, solves, generalises, score, errors[0])
