"""The loops that apply a user's function in each lane. They are all that is compiled for it.

Their helpers are compiled as the user's own functions are, since ours would be announced as kernels that compile once.
"""

import ctypes
from collections.abc import Callable
from typing import Any, NamedTuple

import numba
import numpy as np
from numba.core.types.misc import CPointer

from .calls import FAILED
from .user_functions import RAISED, RESULT, attempting, guarded

_ROW, _ANSWERS = CPointer(numba.float64), CPointer(numba.int64)
# Few processors convert several 64-bit integers at once. But added to 2^52, a whole number is a double's low bits.
_HALF_RANGE = 2**40
_SHIFT = float(2**52 + _HALF_RANGE)
_SHIFT_BITS = int(np.float64(_SHIFT).view(np.int64))


class Loop(NamedTuple):
    """It keeps alive what lies at its address."""

    compiled: Any
    report: Any


@guarded
def _as_integer(number: Any) -> Any:
    return (np.float64(number + _SHIFT).view(np.int64) & 2 * _HALF_RANGE - 1) - _HALF_RANGE


@guarded
def _as_boolean(number: Any) -> Any:
    return number != 0


@guarded
def _as_float(number: Any) -> Any:
    return np.float64(number)


def loop_of(
    compiled: Any, signature: str, largest: int, tame: Callable[[Any], Any] | None, failed: Callable[..., None]
) -> Loop:
    """For Push's stacks, whose floats `tame` bounds, or without that for registers. `failed` gets a lane's numbers."""
    takes, _, gives = signature.partition(">")
    attempt, report = attempting(compiled, gives), ctypes.CFUNCTYPE(None, *[ctypes.c_double] * 3)(failed)
    readers = {"i": _as_integer, "b": _as_boolean, "f": _as_float}
    read_a, read_b, read_c = (readers[letter] for letter in takes.ljust(3, "f"))
    whole_a, whole_b, whole_c = (letter == "i" for letter in takes.ljust(3, "f"))
    # A result that replaces an argument is written by that name, or the loop would not vectorise.
    replaced = takes.index(gives) if gives in takes else 3

    def from_integer(number: Any) -> Any:
        return np.int64(min(max(number, -largest), largest) + _SHIFT_BITS).view(np.float64) - _SHIFT

    write = guarded(from_integer) if gives == "i" else guarded(tame) if gives == "f" and tame else _as_float

    def on_stacks(count: int, a: Any, b: Any, c: Any, above: Any, answers: Any) -> int:
        results, total = (a, b, c, above)[replaced], 0
        for lane in range(count):
            x, y, z = a[lane], b[lane], c[lane]
            ending, result = attempt((read_a(x), read_b(y), read_c(z)))
            if ending == RAISED:
                report(x, y, z)
                return FAILED
            results[lane] = write(result) if ending == RESULT else results[lane]
            answers[lane] = ending == RESULT
            total += ending == RESULT
        return total

    def on_registers(count: int, a: Any, b: Any, c: Any, results: Any) -> int:
        for lane in range(count):
            x, y, z = a[lane], b[lane], c[lane]
            x, y, z = np.trunc(x) if whole_a else x, np.trunc(y) if whole_b else y, np.trunc(z) if whole_c else z
            fits = (abs(x) <= largest) >= whole_a and (abs(y) <= largest) >= whole_b and (abs(z) <= largest) >= whole_c
            number = 0.0
            if fits:
                ending, result = attempt((read_a(x), read_b(y), read_c(z)))
                if ending == RAISED:
                    report(x, y, z)
                    return FAILED
                number = write(result) if ending == RESULT else 0.0
            results[lane] = number
        return count

    kind = numba.int64(numba.int64, *[_ROW] * 4, *[_ANSWERS] * bool(tame))
    return Loop(numba.cfunc(kind, error_model="numpy")(on_stacks if tame else on_registers), report)
