"""Runs a sample and estimates the rest from ancestors, so that selection has all the cases (Lalejini et al., 2023)."""

from dataclasses import replace

import numpy as np

from ..columns import columns_of_cases
from ..evaluation import Evaluator, Scores
from ..kernels.arrays import Floats, Mask
from ..kernels.bits import hash_rows
from ..population import Population
from ..taxa import Taxa
from .sampling import Sample


def estimated(
    evaluator: Evaluator, programs: Population, sample: Sample, taxa: Taxa | None, depth: int
) -> tuple[Sample, list[Scores], Taxa]:
    """The same groups on all the cases, their errors, and the taxa with what was measured."""
    problem = evaluator.problem
    ran, measured = _run(evaluator, programs, sample)
    taxa = (taxa or Taxa.founded(len(programs), problem.width)).remembering(ran, measured)
    errors = taxa.estimates(len(problem.training), depth)
    groups = [(members, problem.training_cases) for members, _ in sample.groups]
    parts = [errors] if len(groups) == 1 else [errors[members] for members, _ in groups]
    widened = replace(sample, groups=groups, ran=None if ran.all() else ran)
    return widened, [Scores(part, hash_rows(part)) for part in parts], taxa


def _run(evaluator: Evaluator, programs: Population, sample: Sample) -> tuple[Mask, Floats]:
    """Which cases each program ran, and its errors there."""
    if sample.ran is not None:
        return sample.ran, evaluator.errors_where(programs, sample.ran)
    count, width = len(evaluator.problem.training), evaluator.problem.width
    ran, errors = np.zeros((len(programs), count), np.bool_), np.empty((len(programs), count * width))
    for members, cases in sample.groups:
        ran[members[:, None], cases] = True
        errors[members[:, None], columns_of_cases(cases, width)] = evaluator.errors(programs, cases, members)
    return ran, errors
