"""Tunes all of a regression's constants together, by the method of Levenberg and Marquardt."""

import numpy as np

from ..evaluation import Evaluator, totals
from ..fitting.front import Front, unbeaten
from ..kernels.arrays import Floats, Ints
from ..population import Population

_ROUNDS = 20
_DAMPINGS = 10.0 ** np.arange(-8, 3)
"""All are tried in each round, as running a few more programs costs less than a round does."""
_NUDGE = 1e-5
_LEAST_GAIN = 8
"""The total error must fall by this many cases' worth, or the gain may be only noise."""


def tuned_front(evaluator: Evaluator, front: Front) -> Front:
    """A short program with the right shape may beat the best once its constants are right."""
    programs = Population.of([tuned(evaluator, front.programs[place]) for place in range(len(front.programs))])
    errors = totals(evaluator.errors(programs, evaluator.problem.training_cases))
    kept = unbeaten(front.sizes, errors)
    return Front(programs.take(kept), front.sizes[kept], errors[kept], front.generations[kept])


def tuned(evaluator: Evaluator, program: Ints) -> Ints:
    """The same program with other constants, or else as it was. Only the training cases count."""
    language, problem = evaluator.language, evaluator.problem
    constants, cases = language.constants(program), problem.training_cases
    if problem.task != "regression" or not len(constants):
        return program
    answers = problem.numeric_answers[cases]
    unit = np.abs(answers).max() or 1.0

    def residuals(trials: Floats) -> Floats:
        programs = Population.of([language.with_constants(program, trial) for trial in trials])
        outputs = np.empty((len(trials), len(cases)))
        for rows, columns, outcomes in language.outcomes(programs, np.arange(len(trials)), problem, cases):
            outputs[rows, columns] = outcomes.values[:, :, 0]
        with np.errstate(over="ignore"):
            return np.asarray(np.nan_to_num(outputs / unit - answers / unit, nan=1e9).clip(-1e9, 1e9))

    first = now = residuals(constants[None])[0]
    for _ in range(_ROUNDS):
        nudges = _NUDGE * np.where(constants, np.abs(constants), 1.0)
        slopes = residuals(constants + np.diag(nudges)) - now
        lengths = np.linalg.norm(slopes, axis=1) + 1e-300
        left, values, right = np.linalg.svd(slopes / lengths[:, None], full_matrices=False)
        moves = (values / (values**2 + _DAMPINGS[:, None]) * (right @ now)) @ left.T
        trials = np.clip(constants - moves * (nudges / np.maximum(lengths, 1e-30)), -1e12, 1e12)
        tried = residuals(trials)
        best = int((tried**2).sum(axis=1).argmin())
        if tried[best] @ tried[best] > 0.9999 * (now @ now):
            break
        constants, now = trials[best], tried[best]
    if np.abs(now).sum() > np.abs(first).sum() * (1 - min(_LEAST_GAIN / len(cases), 0.5)):
        return program
    # As few digits as leave the error as it is.
    roundings = np.array([[float(f"{it:.{digits}g}") for it in constants] for digits in range(2, 12)])
    errors = np.abs(residuals(roundings)).sum(axis=1)
    return language.with_constants(program, roundings[np.argmax(errors <= 1.001 * errors.min() + 1e-12 * len(cases))])
