"""Compiles a user's function so that it cannot hang, read astray or let an integer wrap round."""

import dis
import math
import operator
import sys
from collections.abc import Callable
from types import CellType, CodeType, FunctionType
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils, serialize, types
from numba.core.analysis import compute_cfg_from_blocks
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.compiler_machinery import register_pass
from numba.core.lowering import Lower
from numba.core.typed_passes import NativeLowering
from numba.extending import intrinsic, is_jitted

MOST_PASSES = 10_000_000
RESULT, NO_RESULT, RAISED = range(3)
TYPES = {"i": types.int64, "b": types.boolean, "f": types.float64}

_INT, _DOUBLE = ir.IntType(64), ir.DoubleType()
_CHECKED = {operator.add: ("sadd", "fadd"), operator.sub: ("ssub", "fsub"), operator.mul: ("smul", "fmul")}
_TO_INTEGER = (int, round, math.floor, math.ceil, math.trunc, types.int64)
# Compiled code holds an exception as a pickle, whose class follows a header.
_CLASS_AT = 11
_ZERO_DIVISION = b"".join(serialize.dumps((ZeroDivisionError,)).partition(b"ZeroDivisionError")[:2])[_CLASS_AT:]


class _Guards(Lower):  # type: ignore[misc]
    """Counts the passes of loops, and stops integers at the ends of their range.

    After that a result is still right if it is beyond `clamped_at`. Any other counts as a division by zero.
    """

    def pre_lower(self) -> None:
        super().pre_lower()
        self._heads = {id(self.blocks[label]) for label in compute_cfg_from_blocks(self.blocks).loops()}
        self._passes = cgutils.alloca_once_value(self.builder, _INT(0))
        self._overflowed = cgutils.alloca_once_value(self.builder, cgutils.false_bit)

    def pre_block(self, block: Any) -> None:
        super().pre_block(block)
        if id(block) in self._heads:
            builder = self.builder
            builder.store(passes := builder.add(builder.load(self._passes), _INT(1)), self._passes)
            with cgutils.if_unlikely(builder, builder.icmp_signed(">", passes, _INT(MOST_PASSES))):
                cause = f"its loops had not ended after {MOST_PASSES:,} passes"
                self.return_exception(RuntimeError, (cause,), block.terminator.loc)

    def lower_expr(self, kind: Any, expression: Any) -> Any:
        value, builder = super().lower_expr(kind, expression), self.builder
        if expression.op == "cast":  # it is about to be returned
            self._check_result(expression.value)
        elif kind == types.int64 and (found := self._overflow(expression)):
            overflows, estimate = found
            builder.store(builder.or_(builder.load(self._overflowed), overflows), self._overflowed)
            return builder.select(overflows, self._call("fptosi.sat.i64.f64", _INT, estimate), value)
        return value

    def _check_result(self, result: Any) -> None:
        builder, clamped_at = self.builder, getattr(self.func_ir.func_id.func, "clamped_at", None)
        is_wrong = builder.load(self._overflowed)
        if clamped_at and isinstance(self.typeof(result.name), types.Integer | types.Float):
            is_wrong = builder.and_(is_wrong, builder.not_(self._reaches(self._as(result, types.float64), clamped_at)))
        with cgutils.if_unlikely(builder, is_wrong):
            self.return_exception(ZeroDivisionError)

    def _overflow(self, expression: Any) -> tuple[Any, Any] | None:
        """Whether an integer result does not fit, and about what it would be."""
        builder = self.builder
        if expression.op == "call" and len(expression.args) == 1:
            function, (argument,) = self.typeof(expression.func.name), expression.args
            key = getattr(function, "typing_key", None) or getattr(function, "instance_type", None)
            if key not in _TO_INTEGER or not isinstance(self.typeof(argument.name), types.Float):
                return None
            estimate = self._as(argument, types.float64)
        elif expression.op in ("binop", "inplace_binop"):
            function = expression.fn if expression.op == "binop" else expression.immutable_fn
            if function not in (*_CHECKED, operator.pow, operator.lshift):
                return None
            operands = expression.lhs, expression.rhs
            a, b = (self._as(each, types.float64) for each in operands)
            if function in _CHECKED:
                exact, rough = _CHECKED[function]
                both = getattr(builder, f"{exact}_with_overflow")(*(self._as(each, types.int64) for each in operands))
                return builder.extract_value(both, 1), builder.fmul(getattr(builder, rough)(a, b), _DOUBLE(2))
            is_power = function is operator.pow
            power = self._call("pow.f64", _DOUBLE, a if is_power else _DOUBLE(2), b)
            estimate = power if is_power else builder.fmul(a, power)
        else:
            return None
        return self._reaches(estimate, 2.0**63), estimate

    def _as(self, variable: Any, kind: Any) -> Any:
        return self.context.cast(self.builder, self.loadvar(variable.name), self.typeof(variable.name), kind)

    def _reaches(self, number: Any, bound: float) -> Any:
        return self.builder.fcmp_unordered(">=", self._call("fabs.f64", _DOUBLE, number), _DOUBLE(bound))

    def _call(self, name: str, result: Any, *arguments: Any) -> Any:
        kind = ir.FunctionType(result, [each.type for each in arguments])
        return self.builder.call(cgutils.get_or_insert_function(self.module, kind, f"llvm.{name}"), arguments)


@register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(NativeLowering):  # type: ignore[misc]
    _name = "guarded_lowering"
    lowering_class = _Guards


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
    kind = types.unliteral(_result_type(compiled))
    return {types.Integer: "i", types.Boolean: "b", types.Float: "f"}.get(type(kind))


def _result_type(compiled: Any) -> Any:
    kind = compiled.nopython_signatures[0].return_type
    return kind.type if isinstance(kind, types.Optional) else kind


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

    return intrinsic(lambda context, rows: (types.Tuple([types.int64, TYPES[letter]])(rows), generate))  # type: ignore[no-any-return]


def _on_zero_division(builder: Any, status: Any, act: Callable[[], object]) -> None:
    """Numba's own `except` cannot tell one class from another."""
    pickled, size = (builder.extract_value(builder.load(status.excinfoptr), field) for field in (0, 1))
    with builder.if_then(builder.icmp_signed(">=", size, size.type(_CLASS_AT + len(_ZERO_DIVISION)))):
        wanted = ir.IntType(8 * len(_ZERO_DIVISION))
        named = builder.load(builder.bitcast(builder.gep(pickled, [_INT(_CLASS_AT)]), wanted.as_pointer()), align=1)
        with builder.if_then(builder.icmp_unsigned("==", named, wanted(int.from_bytes(_ZERO_DIVISION, sys.byteorder)))):
            act()
