"""The survival of a lone specialist, after Ferguson et al. (2020), Eqs. 1.1 to 1.3."""

from fractions import Fraction
from math import comb

import numpy as np

from ...kernels.arrays import Ints, Mask
from ..sampling import Sampling


def specialist_survival(population: float, cases: float, divisor: float) -> dict[str, float]:
    """One specialist passes only one case, and everybody else passes all the others. The rate is 1 ÷ divisor."""
    missed = max(1 - divisor / cases, 0.0)
    return {
        "all": 1 - (1 - 1 / cases) ** population,
        "down-sampled": (1 - missed**population) / divisor,
        "cohort": 1.0 if population <= divisor else (1 - missed ** (population / divisor)) / divisor,
    }


def specialist_matrix(population: int, cases: int, pass_rate: float, rng: np.random.Generator) -> Ints:
    """The paper's test population. Program 0 alone passes case 0, and the rest pass other cases at `pass_rate`."""
    errors = (rng.random((population, cases)) >= pass_rate).astype(np.int64)
    errors[0], errors[:, 0] = 1, 1
    errors[0, 0] = 0
    return errors


MAX_CASES = 24
"""Cohorts need a table of all the subsets of the cases."""


def exact_survival(errors: Ints, sampling: Sampling) -> float:
    """Program 0's chance of being a parent at least once, where it alone passes case 0 and passes nothing else."""
    programs, cases = errors.shape
    passes = errors[1:, 1:] == 0
    survival = 0.0
    for (members, sampled), groups in sorted(sampling.shapes(programs, cases).items()):
        share = groups * members / programs
        for contested, chance in _contested_counts(passes, members - 1).items():
            survival += share * chance * _survival_in_group(members, cases, sampled, contested)
    return min(survival, 1.0)


def _survival_in_group(members: int, cases: int, sampled: int, contested: int) -> float:
    """The mean over all samples of the cases."""
    idle = cases - 1 - contested
    # With its own case, it wins if that comes before every contested one. Without, only if the whole group ties.
    with_own = sum(
        comb(contested, drawn) * comb(idle, sampled - 1 - drawn) * (1 - (1 - 1 / (1 + drawn)) ** members)
        for drawn in range(sampled)
    )
    without = comb(idle, sampled) * (1 - (1 - 1 / members) ** members)
    return (with_own + without) / comb(cases, sampled)


def _contested_counts(passes: Mask, others: int) -> dict[int, float]:
    """The distribution of the number of cases that a random choice of so many others passes between them."""
    generalists, cases = passes.shape
    if others == generalists:
        return {int(passes.any(axis=0).sum()): 1.0}
    # For each set of cases, count the generalists that pass nothing outside it.
    confined, set_sizes = np.zeros(2**cases, np.int32), np.zeros(1, np.int32)
    np.add.at(confined, passes @ (1 << np.arange(cases)), 1)
    for case in range(cases):
        halves = confined.reshape(-1, 2, 2**case)
        halves[:, 1] += halves[:, 0]
        set_sizes = np.concatenate([set_sizes, set_sizes + 1])
    sets = np.bincount(set_sizes * (generalists + 1) + confined).tolist()
    choices = [0] * (cases + 1)
    for cell, count in enumerate(sets):
        if count:
            choices[cell // (generalists + 1)] += count * comb(cell % (generalists + 1), others)
    # Inclusion and exclusion turns "within a set of this size" into "exactly this many", in whole numbers.
    exactly = (
        sum(
            (-1) ** (size - smaller) * comb(cases - smaller, size - smaller) * choices[smaller]
            for smaller in range(size + 1)
        )
        for size in range(cases + 1)
    )
    return {size: float(Fraction(ways, comb(generalists, others))) for size, ways in enumerate(exactly) if ways}
