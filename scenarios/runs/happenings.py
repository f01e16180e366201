"""What has happened in a run, read from its series."""

import numpy as np

from ...engine.arrays import Floats, Ints
from ..records.series import Series


def sweeps_in(series: Series, through: int) -> Ints:
    """The generations in which the most recent common ancestor changed."""
    return np.flatnonzero(np.diff(series.column("mrca_changes", through), prepend=0) > 0)


def new_bests_in(series: Series, through: int) -> tuple[Ints, Floats]:
    """The generations with a total error below any measured before, and the lowest error so far in every generation."""
    lowest = np.fmin.accumulate(series.column("best_error", through))
    return np.flatnonzero(lowest[1:] < lowest[:-1]) + 1, lowest
