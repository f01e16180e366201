"""Compiles a user's function so that it cannot hang, read astray or let an integer wrap round."""

import dis
import sys
from collections.abc import Callable
from types import CellType, CodeType, FunctionType
from typing import Any

import numba
from llvmlite import ir
from numba import boolean, float64, int64
from numba.core import cgutils, serialize
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.compiler_machinery import register_pass
from numba.core.typed_passes import NativeLowering
from numba.core.types.containers import Tuple
from numba.core.types.misc import Optional
from numba.extending import intrinsic, is_jitted

from .guards import Guards

RESULT, NO_RESULT, RAISED = range(3)
TYPES = {"b": boolean, "i": int64, "f": float64}

_INT = ir.IntType(64)
# Compiled code holds an exception as a pickle, whose class follows a header.
_CLASS_AT = 11
_ZERO_DIVISION = b"".join(serialize.dumps((ZeroDivisionError,)).partition(b"ZeroDivisionError")[:2])[_CLASS_AT:]


@register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(NativeLowering):  # type: ignore[misc]
    _name = "guarded_lowering"
    lowering_class = Guards


class _Compiler(CompilerBase):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        passes = DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.passes = [(_Lowering if each is NativeLowering else each, name) for each, name in passes.passes]
        passes.finalize()
        return [passes]


def guarded(function: Any, clamped_at: float | None = None, callers: tuple[Any, ...] = ()) -> Any:
    """A Numba function of it, and of each function of the user's that it calls by name."""
    function = function.py_func if is_jitted(function) else function
    if function in callers:  # it could overflow the stack, which ends the process
        raise RecursionError(f"{function.__name__} calls itself; write a loop instead")

    def inside(value: Any) -> Any:
        is_plain = isinstance(value, FunctionType) and not str(value.__module__).startswith(("numpy", "numba"))
        return guarded(value, None, (*callers, function)) if is_plain or is_jitted(value) else value

    names, known = _global_names(function.__code__), function.__globals__
    used = {name: inside(known[name]) for name in names & known.keys()}
    cells = tuple(CellType(inside(cell.cell_contents)) for cell in function.__closure__ or ())
    copy: Any = FunctionType(function.__code__, used, None, function.__defaults__, cells)
    copy.clamped_at = clamped_at
    return numba.njit(copy, boundscheck=True, forceinline=True, no_cfunc_wrapper=True, pipeline_class=_Compiler)


def _global_names(code: CodeType) -> set[str]:
    own = {step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL"}
    return own.union(*(_global_names(each) for each in code.co_consts if isinstance(each, CodeType)))


def result_letter(compiled: Any) -> str | None:
    """The type that it returns, apart from None, if that is one of `TYPES`."""
    kind = _result_type(compiled)
    return next((letter for letter, each in TYPES.items() if isinstance(kind, type(each))), None)


def _result_type(compiled: Any) -> Any:
    kind = compiled.nopython_signatures[0].return_type
    return kind.type if isinstance(kind, Optional) else kind


def draws_random_numbers(compiled: Any) -> bool:
    return "_random_state" in str(compiled.overloads[compiled.signatures[0]].library.get_llvm_str())


def attempting(compiled: Any, letter: str) -> Callable[..., tuple[int, Any]]:
    """For compiled code: calls it on the first of a tuple's items, and gives how that ended and any result."""
    found = compiled.overloads[compiled.signatures[0]]

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        context.add_linking_libs([found.library])
        given = cgutils.unpack_tuple(builder, arguments[0])[: len(found.signature.args)]
        status, value = context.call_internal_no_propagate(builder, found.fndesc, found.signature, given)
        ending = cgutils.alloca_once_value(builder, builder.select(status.is_none, _INT(NO_RESULT), _INT(RESULT)))
        with cgutils.if_unlikely(builder, status.is_error):
            builder.store(_INT(RAISED), ending)
            with builder.if_then(status.is_user_exc):
                _on_zero_division(builder, status, lambda: builder.store(_INT(NO_RESULT), ending))
        result = context.cast(builder, value, _result_type(compiled), TYPES[letter])
        return context.make_tuple(builder, signature.return_type, [builder.load(ending), result])

    return intrinsic(lambda context, rows: (Tuple([int64, TYPES[letter]])(rows), generate))  # type: ignore[no-any-return]


def _on_zero_division(builder: Any, status: Any, act: Callable[[], object]) -> None:
    """Numba's own `except` cannot tell one class from another."""
    pickled, size = (builder.extract_value(builder.load(status.excinfoptr), field) for field in (0, 1))
    with builder.if_then(builder.icmp_signed(">=", size, size.type(_CLASS_AT + len(_ZERO_DIVISION)))):
        wanted = ir.IntType(8 * len(_ZERO_DIVISION))
        named = builder.load(builder.bitcast(builder.gep(pickled, [_INT(_CLASS_AT)]), wanted.as_pointer()), align=1)
        with builder.if_then(builder.icmp_unsigned("==", named, wanted(int.from_bytes(_ZERO_DIVISION, sys.byteorder)))):
            act()
