"""Calls from a kernel to a user's instruction. The kernel gets only an address, and so stays in the cache."""

import threading
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import int64
from numba.extending import intrinsic

from ..errors import InputError
from .jit import inline

MOST_INSTRUCTIONS = 255
FAILED = -1


class _Failure(threading.local):
    message: Callable[[], str]


failure = _Failure()
"""A loop fills this in before it returns `FAILED`."""


class InstructionError(InputError):
    """A kernel can raise only a bare class, so the message is fetched here."""

    def __init__(self, message: str | None = None) -> None:
        super().__init__(message or failure.message())


@intrinsic  # type: ignore[untyped-decorator]
def _call(context: Any, address: Any, count: Any, rows: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        arrays = (context.make_array(kind)(context, builder, builder.extract_value(arguments[2], at))
                  for at, kind in enumerate(signature.args[2]))  # fmt: skip
        given = [arguments[1], *(array.data for array in arrays)]
        kind = ir.FunctionType(arguments[1].type, [each.type for each in given])
        return builder.call(builder.inttoptr(arguments[0], kind.as_pointer()), given)

    return int64(int64, int64, rows), generate


@inline
def call_loop(address: Any, count: Any, rows: Any) -> Any:
    """Run a loop from `user_loops.py` on the first `count` lanes of some rows."""
    result = _call(address, count, rows)
    if result == FAILED:
        raise InstructionError
    return result
