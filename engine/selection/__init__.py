"""Sampling schemes and selection methods, and those methods as functions for anybody's error matrix.

A matrix has a row for each program and a column for each case, and lower is better. Each function returns the rows of
`count` parents. NaN and infinities rank worst, and integers compare exactly.
"""

import numpy as np
from numpy.typing import ArrayLike

from ..errors import InputError
from ..kernels.arrays import Ints
from ..kernels.rng import key_from
from .matrices import as_errors
from .methods import Method
from .probabilities.chances import chances
from .sampling import Sampling

__all__ = [
    "Method",
    "Sampling",
    "batch_lexicase",
    "chances",
    "dalex",
    "epsilon_lexicase",
    "lexicase",
    "plexicase",
    "tournament",
    "truncated_lexicase",
]

Rng = np.random.Generator | int | None


def lexicase(errors: ArrayLike, count: int, rng: Rng = None) -> Ints:
    """Lexicase selection (Spector, 2012)."""
    return _select(Method(), errors, count, rng)


def truncated_lexicase(errors: ArrayLike, count: int, rng: Rng = None, *, depth: float = 0.1) -> Ints:
    """Lexicase on only the first `depth` share of each order of the cases."""
    return _select(Method("truncated", depth=depth), errors, count, rng)


def epsilon_lexicase(errors: ArrayLike, count: int, rng: Rng = None, *, variant: str = "semi-dynamic") -> Ints:
    """Lexicase that keeps whoever is within the median absolute deviation of the best (La Cava et al., 2016)."""
    return _select(Method("epsilon", variant=variant), errors, count, rng)


def batch_lexicase(errors: ArrayLike, count: int, rng: Rng = None, *, size: int = 2) -> Ints:
    """Lexicase on the sums of batches of `size` cases."""
    return _select(Method("batch", size=size), errors, count, rng)


def dalex(errors: ArrayLike, count: int, rng: Rng = None, *, pressure: float = 20.0) -> Ints:
    """The lowest weighted sum of errors, under random weights that `pressure` makes unequal (Ni et al., 2024)."""
    return _select(Method("dalex").given(pressure=pressure), errors, count, rng)


def plexicase(errors: ArrayLike, count: int, rng: Rng = None, *, alpha: float = 1.0) -> Ints:
    """Draws from an approximation of lexicase's probabilities, raised to the power `alpha` (Ding et al., 2023)."""
    return _select(Method("plexicase").given(alpha=alpha), errors, count, rng)


def tournament(errors: ArrayLike, count: int, rng: Rng = None, *, size: int = 7) -> Ints:
    """The lowest total error among `size` programs drawn with replacement."""
    return _select(Method("tournament", size=size), errors, count, rng)


def _select(method: Method, errors: ArrayLike, count: int, rng: Rng) -> Ints:
    if count < 0:
        raise InputError("count cannot be negative")
    return method.select(as_errors(errors), int(count), key_from(np.random.default_rng(rng)))
