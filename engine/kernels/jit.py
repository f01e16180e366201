"""The decorators that compile kernels and their helpers with Numba."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from .cache import KernelCache

Function = TypeVar("Function", bound=Callable[..., Any])

_HELPER = {"error_model": "numpy", "_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}


def _in_large_frame(function: Callable[..., Any], *arguments: Any) -> Any:
    """Python keeps its frames in small chunks, and maps and unmaps one whenever calls cross its edge.

    The compiler's deep recursion does that half a million times, unless it runs in the chunk that a large frame opens.
    """
    return function(*arguments)


_in_large_frame.__code__ = _in_large_frame.__code__.replace(co_stacksize=2**17)


def kernel(function: Function, allocates: bool = True) -> Function:
    """Compile a function that Python calls. It runs without the GIL."""
    compiled = numba.njit(function, nogil=True, error_model="numpy", _nrt=allocates)
    compiled._cache = KernelCache(function)
    compiled.compile = partial(_in_large_frame, compiled.compile)
    return cast(Function, compiled)


def bare_kernel(function: Function) -> Function:
    """A kernel that cannot allocate, and so need not count references."""
    return kernel(function, allocates=False)


def pasted(function: Function) -> Function:
    """A large part of one kernel. Numba compiles other helpers again at every level of calls, but this only once."""
    return cast(Function, numba.njit(function, inline="always"))


def inline(function: Function) -> Function:
    """Compile a helper into the kernels that call it. It counts no references, so it cannot allocate."""
    return cast(Function, numba.njit(function, forceinline=True, **_HELPER))


def called(function: Function) -> Function:
    """Like `inline`, for a large helper that should stay out of its callers' loops."""
    return cast(Function, numba.njit(function, forceinline=False, **_HELPER))


@contextmanager
def watch_compiling(report: Callable[[str], None]) -> Iterator[None]:
    """Call `report` with the name of each of our functions that starts compiling. Cached ones are not reported."""

    class Listener(event.Listener):  # type: ignore[misc]
        def on_start(self, started: Any) -> None:
            function = started.data["dispatcher"].py_func
            if function.__module__.startswith("lexiscope."):
                report(function.__name__.strip("_").replace("_", " "))

        def on_end(self, ended: Any) -> None:
            pass

    with event.install_listener("numba:compile", Listener()):
        yield
