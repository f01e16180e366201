"""Estimates what selection does to an error matrix, by doing it many times."""

from collections.abc import Sequence

import numpy as np

from ...columns import columns_of_cases
from ...kernels.arrays import Array, Ints, Mask
from ...kernels.rng import subkey
from ...kernels.threads import Threads
from ..methods import Method
from ..sampling import Groups, Sampling


def drawn_groups(
    passes: Mask,
    sampling: Sampling,
    repeats: int,
    key: int,
    generation: int = 0,
    probe: Mask | None = None,
    width: int = 1,
) -> list[Groups]:
    """The programs and error columns of each group, in `repeats` independent generations. `passes` is by case."""
    programs, cases = passes.shape
    samples = (
        sampling.sample(programs, cases, subkey(~key & (2**63 - 1), repeat), generation, probe, passes.__getitem__)
        for repeat in range(repeats)
    )
    return [[(members, columns_of_cases(own, width)) for members, own in sample.groups] for sample in samples]


def simulate(
    errors: Array, method: Method, samples: Sequence[Groups], events: int, key: int, threads: Threads | None = None
) -> Ints:
    """[generation, program]: how often each is selected, when a generation has `events` selections."""
    programs = len(errors)
    if method.is_compiled and all(len(groups[0][0]) * len(groups[0][1]) == errors.size for groups in samples):
        # Events are independent and the matrix is always the same, so it is prepared once.
        winners = method.select(errors, events * len(samples), key, threads=threads).reshape(len(samples), events)
        return np.array([np.bincount(row, minlength=programs) for row in winners])
    children = np.zeros((len(samples), programs), np.int64)
    for repeat, groups in enumerate(samples):
        seen = 0
        for index, (members, columns) in enumerate(groups):
            count = (seen + len(members)) * events // programs - seen * events // programs
            own = (errors if len(members) == programs else errors[members]).take(columns, axis=1)
            width = errors.shape[1] // len(method.context.cases) if method.context else 1
            selected = method.on(members, columns[::width] // width).select(
                own, count, subkey(subkey(key, repeat), index), threads=threads
            )
            children[repeat, members] = np.bincount(selected, minlength=len(members))
            seen += len(members)
    return children


def mean_and_error(values: Array, grain: float) -> tuple[Array, Array]:
    """Means over generations, with standard errors. One `grain` more might have been seen, so no error is 0."""
    error = values.std(axis=0, ddof=1) / len(values) ** 0.5
    return values.mean(axis=0), np.maximum(error, grain / len(values))
