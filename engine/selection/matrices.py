"""Puts any error matrix into the forms that the selection kernels take, without losing precision."""

import numpy as np
from numpy.typing import ArrayLike

from ..errors import InputError
from ..kernels.arrays import Array, Ints

_INFINITY_BITS = 0x7FF0000000000000


def as_errors(errors: ArrayLike) -> Array:
    """A contiguous matrix of int64 or float64, in which NaN and both infinities are worse than any number."""
    try:
        matrix = np.asarray(errors)
        if matrix.dtype.kind == "O":
            matrix = np.array(matrix.tolist())
        whole = matrix.dtype.kind in "biu" and int(matrix.max(initial=0)) < 2**63
        matrix = np.ascontiguousarray(matrix, np.int64 if whole else np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"errors must be a matrix of numbers: {error}") from error
    if matrix.ndim != 2 or not matrix.size:
        raise InputError(
            f"errors must have a row for each program and a column for each case, not shape {matrix.shape}"
        )
    if whole:
        return matrix.copy() if not matrix.flags.writeable else matrix
    huge = (np.abs(matrix) >= 2**53) & np.isfinite(matrix)
    if huge.any() and len(set(np.asarray(errors, object)[huge])) > len(np.unique(matrix[huge])):
        raise InputError(
            "errors beyond 2^53 would be rounded into ties, since not all the errors are whole numbers below 2^63"
        )
    return np.where(np.isnan(matrix), np.nan, np.where(np.isinf(matrix), np.inf, matrix + 0.0))


def as_ranks(errors: Array) -> Ints:
    """Integers in the same order as the errors, with NaN last. Floats of one sign are ordered as their bits are."""
    bits = errors.view(np.int64)
    if errors.dtype.kind == "i" or bits.min() >= 0:
        return bits
    ranks: Ints = np.where(np.isnan(errors), _INFINITY_BITS + 1, np.where(bits < 0, -(bits & (2**63 - 1)), bits))
    return ranks


def summable(errors: Array, terms: int) -> Array:
    """The errors in a type that adds `terms` of them exactly, where one does."""
    largest = float(np.abs(errors.astype(np.float64, copy=False)).max()) * terms
    if errors.dtype.kind == "i":
        return errors if largest < 2**62 else errors.astype(np.float64)
    return errors.astype(np.int64) if 2**53 <= largest < 2**62 and (errors % 1 == 0).all() else errors


def adds_exactly(values: Array, terms: int) -> bool:
    """Whether every sum of `terms` values, as `summable` gives them, is exact."""
    return values.dtype.kind == "i" or bool(np.abs(values).max() * terms < 2**53 and (values == np.floor(values)).all())
