"""The decorators that compile kernels and their helpers with Numba."""

import gc
from collections.abc import Callable
from functools import partial
from types import SimpleNamespace
from typing import Any, cast

import numba
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target

from .cache import KernelCache

_HELPER = {"error_model": "numpy", "_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}


class _Library(JITCodeLibrary):  # type: ignore[misc]
    """Numba makes machine code of every helper, though only its copy inside a kernel ever runs. This spares that."""

    _is_helper = False

    @property
    def codegen(self) -> Any:
        """Without machine code, there is no place in which to note a function's Python environment."""
        return SimpleNamespace(set_env=lambda name, environment: None) if self._is_helper else self._codegen

    def _optimize_functions(self, module: Any) -> None:
        """Numba would set up its passes anew for each function that is only declared, too."""
        defined = [function for function in module.functions if not function.is_declaration]
        module.data_layout = self._codegen._data_layout
        super()._optimize_functions(SimpleNamespace(functions=defined))

    def _optimize_final_module(self) -> None:
        names = [function.name for function in self._final_module.functions]
        self._is_helper = self.name != "nrt" and not any(name.startswith("_ZN7cpython") for name in names)
        if not self._is_helper:
            super()._optimize_final_module()

    def _finalize_final_module(self) -> None:
        if not self._is_helper:
            super()._finalize_final_module()
        self._finalized = True


def _compile_quickly(compile: Callable[[Any], Any], signature: Any) -> Any:
    codegen, collecting = cpu_target.target_context.codegen(), gc.isenabled()
    with global_compiler_lock:
        usual, codegen._library_class = codegen._library_class, _Library
        gc.disable()  # the compiler makes little garbage, but much to look through
        try:
            return compile(signature)
        finally:
            codegen._library_class = usual
            if collecting:
                gc.enable()


# Python keeps its frames in small chunks, and maps and unmaps one whenever calls cross its edge. The compiler's deep
# recursion does that half a million times, unless it runs in the chunk that a large frame opens.
_compile_quickly.__code__ = _compile_quickly.__code__.replace(co_stacksize=2**17)


def kernel[Function: Callable[..., Any]](function: Function, allocates: bool = True) -> Function:
    """Compile a function that Python calls. It runs without the GIL."""
    compiled = numba.njit(function, nogil=True, error_model="numpy", _nrt=allocates, no_cfunc_wrapper=True)
    compiled._cache = KernelCache(function)
    compiled.compile = partial(_compile_quickly, compiled.compile)
    return cast(Function, compiled)


def bare_kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """A kernel that cannot allocate, and so need not count references."""
    return kernel(function, allocates=False)


def pasted[Function: Callable[..., Any]](function: Function) -> Function:
    """A large part of one kernel. Numba compiles other helpers again at every level of calls, but this only once."""
    return cast(Function, numba.njit(function, inline="always"))


def inline[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a helper into the kernels that call it. It counts no references, so it cannot allocate."""
    return cast(Function, numba.njit(function, forceinline=True, **_HELPER))


def called[Function: Callable[..., Any]](function: Function) -> Function:
    """Like `inline`, for a large helper that should stay out of its callers' loops."""
    return cast(Function, numba.njit(function, forceinline=False, **_HELPER))
