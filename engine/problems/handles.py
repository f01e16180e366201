"""The handles of `values.py`, inside kernels."""

from typing import Any

import numpy as np

from ..kernels.jit import inline
from .values import HANDLE_BITS


@inline
def handle_of(start: Any, stop: Any) -> float:
    return float(start << HANDLE_BITS | stop - start)


@inline
def length_of(handle: Any) -> Any:
    return np.int64(handle) & 2**HANDLE_BITS - 1


@inline
def span_of(handle: Any) -> tuple[Any, Any]:
    """Where a sequence's elements start and stop."""
    start = np.int64(handle) >> HANDLE_BITS
    return start, start + length_of(handle)
