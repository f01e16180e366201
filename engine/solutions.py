"""The check that turns a program which passed its sample into a solution."""

import numpy as np

from .evaluation import Evaluator
from .kernels.arrays import Ints, Mask
from .population import Population

_PROBES = 4


def find_solution(evaluator: Evaluator, programs: Population, candidates: Ints, cases: Ints) -> tuple[int | None, int]:
    """The first candidate that passes all of `cases`, and the evaluations that finding it took.

    Candidates are relatives and tend to fail alike, so the cases that stopped one are tried first on the rest.
    """
    spent = 0
    while len(candidates):
        failed = evaluator.errors(programs, cases, candidates[:1]) != 0
        spent += _until_first_failure(failed)
        if not failed.any():
            return int(candidates[0]), spent
        failures = np.flatnonzero(failed[0])
        probes = failures[:: -(-len(failures) // _PROBES)]
        failed = evaluator.errors(programs, cases[probes], candidates[1:]) != 0
        spent += _until_first_failure(failed)
        candidates, cases = candidates[1:][~failed.any(axis=1)], np.delete(cases, probes)
    return None, spent


def _until_first_failure(failed: Mask) -> int:
    if not failed.size:
        return 0
    return int(np.where(failed.any(axis=1), failed.argmax(axis=1) + 1, failed.shape[1]).sum())
