"""How well a fitted program does: R² for a regression, and accuracy for a classification."""

from typing import NamedTuple

import numpy as np

from ..kernels.arrays import Floats
from ..problems.problem import Problem


class Score(NamedTuple):
    """None where there are no such cases."""

    training: float
    validation: float | None


def score_of(problem: Problem, errors: Floats) -> Score:
    """From one program's errors on all the cases."""
    training, validation = (
        _score(problem, errors[cases], problem.numeric_answers[cases]) if len(cases) else None
        for cases in (problem.training_cases, problem.validation_cases)
    )
    assert training is not None
    return Score(training, validation)


def _score(problem: Problem, errors: Floats, answers: Floats) -> float:
    if problem.task == "classification":
        return float((errors == 0).mean())
    unit = np.abs(answers).max() or 1.0  # so that no square overflows
    with np.errstate(over="ignore"):
        left, variance = np.mean((errors / unit) ** 2), (answers / unit).var()
    # As in scikit-learn, answers that never vary give 1 for an exact fit and else 0.
    return max(float(1 - left / variance), -1e300) if variance else float(problem.passes(errors).all())
