"""Machine code for a user's function in which every loop ends and no integer wraps round.

Few processors divide or convert several 64-bit integers at once, so those that are small enough go by way of doubles.
"""

import math
import operator
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.analysis import compute_cfg_from_blocks
from numba.core.lowering import Lower

MOST_PASSES = 10_000_000

_INT, _DOUBLE = ir.IntType(64), ir.DoubleType()
_SMALL, _LARGEST = 2**50, 2**63 - 1
# Added to this, a small whole number is a double's low bits.
_SHIFT = float(2**52 + 2 * _SMALL)
_SHIFT_BITS = int(np.float64(_SHIFT).view(np.int64))
_ROUNDINGS = {int: "trunc", types.int64: "trunc", round: "rint"} | {
    each: each.__name__ for each in (math.trunc, math.floor, math.ceil)
}
_DIVISIONS = (operator.truediv, operator.floordiv, operator.mod)
_GROWING = (operator.add, operator.sub, operator.mul, operator.pow, operator.lshift)
type _Code = Callable[[], Any]
"""Writes some code, and gives its value."""


class Guards(Lower):  # type: ignore[misc]
    """An integer that overflows stops at the end of its range.

    After that a result is still right if it is beyond the function's `clamped_at`. Any other is a division by zero.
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
        usual = partial(super().lower_expr, kind, expression)
        if expression.op == "cast":  # it is about to be returned
            self._check_result(expression.value)
        elif expression.op == "call" and kind == types.int64 and len(expression.args) == 1:
            function, (argument,) = self.typeof(expression.func.name), expression.args
            key = getattr(function, "instance_type", None) or getattr(function, "typing_key", None)
            if key in _ROUNDINGS and isinstance(self.typeof(argument.name), types.Float):
                return self._whole(self._call(_ROUNDINGS[key], self._as(argument, types.float64)))
        elif expression.op in ("binop", "inplace_binop") and kind in (types.int64, types.float64):
            function = expression.fn if expression.op == "binop" else expression.immutable_fn
            operands = expression.lhs, expression.rhs
            if all(self._is_integer(self.typeof(each.name)) for each in operands):
                a, b = (self._as(each, types.int64) for each in operands)
                if function in _GROWING and kind == types.int64:
                    return self._bounded(usual(), *self._overflow(function, a, b))
                if function in _DIVISIONS and not isinstance(self.typeof(expression.rhs.name), types.Literal):
                    return self._divided(function, a, b, usual)
        return usual()

    def _is_integer(self, kind: Any) -> bool:
        return bool(self.context.typing_context.unify_pairs(kind, types.int64) == types.int64)

    def _check_result(self, result: Any) -> None:
        builder, clamped_at = self.builder, getattr(self.func_ir.func_id.func, "clamped_at", None)
        is_wrong, kind = builder.load(self._overflowed), self.typeof(result.name)
        if clamped_at and isinstance(kind, types.Integer):
            is_wrong = builder.and_(is_wrong, self._is_within(self._as(result, types.int64), clamped_at))
        with cgutils.if_unlikely(builder, is_wrong):
            self.return_exception(ZeroDivisionError)

    def _overflow(self, function: Any, a: Any, b: Any) -> tuple[Any, Any]:
        """Whether the result does not fit, and if so whether it is negative."""
        builder = self.builder
        if function in (operator.add, operator.sub):
            checked = builder.sadd_with_overflow if function is operator.add else builder.ssub_with_overflow
            return builder.extract_value(checked(a, b), 1), builder.icmp_signed("<", a, _INT(0))
        x, y = self._double(a), self._double(b)
        if function is operator.pow:
            rough = self._call("pow", x, y)
        else:
            rough = builder.fmul(x, y if function is operator.mul else self._call("exp2", y))
        return self._reaches(rough, 2.0**63 * (1 - 1e-12)), builder.fcmp_ordered("<", rough, _DOUBLE(0))

    def _bounded(self, value: Any, overflows: Any, is_negative: Any) -> Any:
        builder = self.builder
        builder.store(builder.or_(builder.load(self._overflowed), overflows), self._overflowed)
        return builder.select(overflows, builder.select(is_negative, _INT(-_LARGEST), _INT(_LARGEST)), value)

    def _divided(self, function: Any, a: Any, b: Any, usual: _Code) -> Any:
        builder = self.builder

        def in_doubles() -> Any:
            x, y = self._double(a), self._double(b)
            if function is operator.truediv:
                return builder.fdiv(x, y)
            quotient = self._call("floor", builder.fdiv(x, y))
            return self._small(builder.fsub(x, builder.fmul(quotient, y)) if function is operator.mod else quotient)

        with cgutils.if_zero(builder, b):
            self.return_exception(ZeroDivisionError)
        return self._either(builder.and_(self._is_within(a, _SMALL), self._is_within(b, _SMALL)), in_doubles, usual)

    def _whole(self, number: Any) -> Any:
        """By its two halves, each of which is small. NaN counts as an overflow to 0."""
        builder = self.builder
        high = self._call("trunc", builder.fmul(number, _DOUBLE(2.0**-32)))
        low = builder.fsub(number, builder.fmul(high, _DOUBLE(2.0**32)))
        value = builder.add(builder.shl(self._small(high), _INT(32)), self._small(low))
        value = self._bounded(value, self._reaches(number, 2.0**63), builder.fcmp_ordered("<", number, _DOUBLE(0)))
        return builder.select(builder.fcmp_ordered("==", number, number), value, _INT(0))

    def _small(self, number: Any) -> Any:
        bits = self.builder.bitcast(self.builder.fadd(number, _DOUBLE(_SHIFT)), _INT)
        return self.builder.sub(self.builder.and_(bits, _INT(4 * _SMALL - 1)), _INT(2 * _SMALL))

    def _double(self, integer: Any) -> Any:
        builder = self.builder
        shifted = builder.fsub(builder.bitcast(builder.add(integer, _INT(_SHIFT_BITS)), _DOUBLE), _DOUBLE(_SHIFT))
        return builder.select(self._is_within(integer, _SMALL), shifted, builder.sitofp(integer, _DOUBLE))

    def _either(self, condition: Any, yes: _Code, no: _Code) -> Any:
        builder, ends = self.builder, []
        with builder.if_else(condition) as branches:
            for branch, code in zip(branches, (yes, no), strict=True):
                with branch:
                    ends.append((code(), builder.block))
        value = builder.phi(ends[0][0].type)
        for end in ends:
            value.add_incoming(*end)
        return value

    def _as(self, variable: Any, kind: Any) -> Any:
        return self.context.cast(self.builder, self.loadvar(variable.name), self.typeof(variable.name), kind)

    def _is_within(self, integer: Any, bound: int) -> Any:
        return self.builder.icmp_unsigned("<", self.builder.add(integer, _INT(bound)), _INT(2 * bound))

    def _reaches(self, number: Any, bound: float) -> Any:
        return self.builder.fcmp_unordered(">=", self._call("fabs", number), _DOUBLE(bound))

    def _call(self, name: str, *arguments: Any) -> Any:
        kind = ir.FunctionType(_DOUBLE, [each.type for each in arguments])
        return self.builder.call(cgutils.get_or_insert_function(self.module, kind, f"llvm.{name}.f64"), arguments)
