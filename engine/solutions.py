"""Looks for a solution among the programs that passed their sample."""

import numpy as np

from .evaluation import Evaluator
from .kernels.arrays import Floats, Ints, Mask
from .population import Population

_PROBES = 4


def find_solution(evaluator: Evaluator, programs: Population, candidates: Ints, cases: Ints) -> tuple[int | None, int]:
    """The first candidate that solves each set's part of `cases`, which ascend, and the evaluations that took.

    Candidates are relatives and tend to fail alike, so the cases that stopped one are tried first on the rest.
    """
    spent, width = 0, evaluator.problem.width

    def run(rows: Ints, own: Ints) -> tuple[Floats, Mask]:
        """The errors, and the cases that alone rule a program out."""
        errors = evaluator.errors(programs, own, rows)
        return errors, ~evaluator.solves(errors.reshape(-1, width)).reshape(len(rows), len(own))

    while len(candidates):
        errors, failed = run(candidates[:1], cases)
        spent += _until_first_failure(failed)
        sets = np.hsplit(errors, [width * int((cases < len(evaluator.problem.training)).sum())])
        if all(evaluator.solves(part)[0] for part in sets):
            return int(candidates[0]), spent
        failures, candidates = np.flatnonzero(failed[0]), candidates[1:]
        if len(failures) and len(candidates):
            probes = failures[:: -(-len(failures) // _PROBES)]
            failed = run(candidates, cases[probes])[1]
            spent += _until_first_failure(failed)
            candidates = candidates[~failed.any(axis=1)]
            if not evaluator.threshold:  # small errors on them would still count towards one
                cases = np.delete(cases, probes)
    return None, spent


def _until_first_failure(failed: Mask) -> int:
    if not failed.size:
        return 0
    return int(np.where(failed.any(axis=1), failed.argmax(axis=1) + 1, failed.shape[1]).sum())
