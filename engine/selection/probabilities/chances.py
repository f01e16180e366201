"""What selection would do with an error matrix: exactly where that is quick, and else by simulation."""

from dataclasses import dataclass
from itertools import combinations
from math import comb

import numpy as np
from numpy.typing import ArrayLike

from ...errors import InputError
from ...kernels.arrays import Array, Floats
from ...kernels.bits import classes, hash_rows
from ..matrices import as_errors
from ..methods import Method
from ..sampling import Sampling
from .exact import event_chances
from .simulation import drawn_groups, mean_and_error, simulate

# Each of these comes to about a second. The first allows all 2^20 pools of 100 programs on 20 pass-fail cases.
_WORK = 45_000_000
_MOST_GROUPS = 5000
_MOST_CELLS = 4_000_000


@dataclass(frozen=True, eq=False)
class Chances:
    probability: Floats
    """Each program's expected share of all selections."""
    survival: Floats
    """Its chance of being selected at least once, in a generation of one selection a program."""
    exact: bool
    standard_error: Floats
    """Of `probability`; zeros where that is exact."""
    survival_error: Floats


def chances(
    errors: ArrayLike,
    method: Method = Method(),  # noqa: B008 - frozen
    sampling: Sampling = Sampling(),  # noqa: B008
    effort: float = 1.0,
    key: int = 0,
) -> Chances:
    """`errors` has a row a program and a column a case. `effort` scales the time spent, which is about a second."""
    if not isinstance(method, Method) or not isinstance(sampling, Sampling):
        raise InputError('give a Method and a Sampling, such as Method("epsilon") and Sampling("cohort", 0.1)')
    if sampling.is_estimating:
        raise InputError(
            "a matrix has no ancestors to estimate errors from, so `sampling.estimate` and the schemes "
            "individual and ancestor-based work only in a run"
        )
    matrix = as_errors(errors)
    sampling.check(*matrix.shape)
    return _exactly(matrix, method, sampling, effort) or _estimated(matrix, method, sampling, effort, key)


def _exactly(errors: Array, method: Method, sampling: Sampling, effort: float) -> Chances | None:
    """Go through every group that the scheme can make. Those of one shape are equally likely."""
    programs, cases = errors.shape
    if not sampling.is_uniform(cases):
        return None
    shapes = sampling.shapes(programs, cases)
    probability, survival = np.zeros(programs), np.zeros(programs)
    for (members, sampled), count in shapes.items():
        ways = comb(programs, members) * comb(cases, sampled)
        if ways > 1 and ways * members * sampled > _MOST_CELLS * effort / len(shapes):
            return None
        rows, columns = (np.array(list(combinations(range(n), k))) for n, k in ((programs, members), (cases, sampled)))
        groups = errors[rows[:, None, :, None], columns[None, :, None, :]].reshape(ways, members, sampled)
        labels, firsts = classes(hash_rows(groups.reshape(ways, -1)))
        if len(firsts) > max(_MOST_GROUPS * effort / len(shapes), 1):
            return None
        distinct = []
        for first in firsts:
            distinct.append(event_chances(groups[first], method, _WORK * effort / len(shapes) / len(firsts)))
            if distinct[-1] is None:
                return None
        each, owners = np.array(distinct)[labels].ravel().clip(0, 1), np.repeat(rows, len(columns), axis=0).ravel()
        probability += np.bincount(owners, each * members / programs, programs) * count / ways
        survival += np.bincount(owners, 1 - (1 - each) ** members, programs) * count / ways
    return Chances(probability, survival.clip(0, 1), True, np.zeros(programs), np.zeros(programs))


def _estimated(errors: Array, method: Method, sampling: Sampling, effort: float, key: int) -> Chances:
    programs, cases = errors.shape
    members = programs / sampling.cohorts
    costs = {"epsilon": 2000 + 15 * members, "batch": 1000 + 8 * members, "dalex": 500 + cases * (30 + members / 8)}
    event_cost = costs.get(method.name, 200 + members / 2)
    nanoseconds = 100_000 * sampling.cohorts + programs * event_cost + 5 * programs * cases
    repeats = max(int(min(0.8e9 * effort / nanoseconds, 5e6 / programs)), 4)
    children = simulate(errors, method, drawn_groups(errors == 0, sampling, repeats, key), programs, key)
    probability, standard_error = mean_and_error(children / programs, 1 / programs)
    survival, survival_error = mean_and_error(children > 0, 1)
    return Chances(probability, survival, False, standard_error, survival_error)
