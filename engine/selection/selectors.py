"""Our selection methods for anybody's error matrix: a row a program, a column a case, and lower is better.

Each function returns the rows of `count` parents. NaN and infinities rank worst, and integers compare exactly.
"""

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Ints
from ..errors import InputError, unknown
from ..randomness import key_from
from .matrices import as_errors
from .methods import VARIANTS, Method

Rng = np.random.Generator | int | None


def lexicase(errors: ArrayLike, count: int, rng: Rng = None) -> Ints:
    """Lexicase selection (Spector, 2012)."""
    return _select(Method(), errors, count, rng)


def truncated_lexicase(errors: ArrayLike, count: int, rng: Rng = None, *, depth: float = 0.1) -> Ints:
    """Lexicase on only the first `depth` share of each order of the cases."""
    if not 0 < depth <= 1:
        raise InputError(f"depth is a share of the cases, above 0 and at most 1, not {depth}")
    return _select(Method("truncated", depth=depth), errors, count, rng)


def epsilon_lexicase(errors: ArrayLike, count: int, rng: Rng = None, *, variant: str = "semi-dynamic") -> Ints:
    """Lexicase that keeps whoever is within the median absolute deviation of the best (La Cava et al., 2016)."""
    if variant not in VARIANTS:
        raise InputError(unknown("variant", variant, VARIANTS))
    return _select(Method("epsilon", variant=variant), errors, count, rng)


def batch_lexicase(errors: ArrayLike, count: int, rng: Rng = None, *, size: int = 2) -> Ints:
    """Lexicase on the sums of batches of `size` cases."""
    return _select(Method("batch", size=size), errors, count, rng)


def tournament(errors: ArrayLike, count: int, rng: Rng = None, *, size: int = 7) -> Ints:
    """The lowest total error among `size` programs drawn with replacement."""
    return _select(Method("tournament", size=size), errors, count, rng)


def _select(method: Method, errors: ArrayLike, count: int, rng: Rng) -> Ints:
    if count < 0 or method.size < 1:
        raise InputError("count cannot be negative, and size must be at least 1")
    return method.select(as_errors(errors), int(count), key_from(np.random.default_rng(rng)))
