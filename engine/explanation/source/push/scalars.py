"""What Push's instructions on numbers, booleans and chars give, as expressions."""

import math
import sys
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from ....problems.values import LARGEST_INTEGER
from ....push.operations import Op
from ..expressions import Bounds, Expression, Operation, constant
from ..operations import ADD, AND, EQUAL, FLOAT, INTEGER, LESS, MAX, MIN, MULTIPLY, NOT, OR, SUBTRACT

type Rows = dict[Op, Callable[..., Expression]]

LIMITS = Bounds(-LARGEST_INTEGER, LARGEST_INTEGER)
ZERO, ONE = constant(0), constant(1)

CLAMP_HELPER = """
def clamp(n):
    return max(-10**12, min(n, 10**12))
"""
TAME_HELPER = """
def tame(x):
    return max(-1e12, min(x, 1e12)) if abs(x) >= 1e-10 else 0.0
"""
SINGLE_HELPER = """
def single(x):
    fraction, power = math.frexp(x)
    return math.ldexp(round(fraction * 2**24), power - 24)
"""
_INTEGER_POWER = """
def integer_power(base, exponent):
    if base == 0 or exponent < 0:
        return int(base == 1)
    return clamp(base ** min(exponent, 64 + exponent % 2))
"""
_FLOAT_POWER = """
def float_power(base, exponent):
    if base == 0 or exponent < -40:
        return 0.0
    if exponent > 40 and abs(base) >= 2:
        return 1e12 if base > 0 or exponent % 2 == 0 else -1e12
    try:
        return single(tame(math.pow(base, exponent)))
    except ValueError:
        return 0.0
    except OverflowError:
        return single(-1e12 if base < 0 and exponent % 2 else 1e12)
"""
_REMAINDER = """
def remainder(a, b):
    rest = a - math.modf(a / b)[1] * b
    return rest if rest == 0 or (a > 0) == (b > 0) else rest + b
"""
_DIVIDE = """
def divide(a, b):
    return a / b if b else 1.0
"""
_LN = """
def ln(x):
    return math.log(abs(x)) if x else 0.0
"""
_LOGARITHM = """
def logarithm(x, log):
    return log(x) if x > 0 else 0.0 if x else -1e12
"""


def _clamped(a: Bounds) -> Bounds:
    return Bounds(*(max(LIMITS.low, min(end, LIMITS.high)) for end in a))


def _tamed(a: Bounds) -> Bounds:
    return _clamped(Bounds(*(end if abs(end) >= 1e-10 else 0.0 for end in a)))


def _if_tame(a: Expression) -> Expression | None:
    inner = a.operands[0] if a.operation in (NEGATE, ABS) else a
    is_not_tiny = inner.operation in (TAME, FLOAT) or a.bounds.low >= 1e-10 or a.bounds.high <= -1e-10
    return a if is_not_tiny and a.bounds.within(*LIMITS) else None


def _quotient_bounds(a: Bounds, b: Bounds) -> Bounds:
    if a.size == math.inf or b.low <= 0 <= b.high:
        return Bounds(0 if min(a.low, b.low) >= 0 else -a.size, a.size)
    corners = [int(x / y) for x in a for y in b]
    return Bounds(min(corners), max(corners))


def _modulo(a: Expression, b: Expression) -> Expression | None:
    return ZERO if a is b or b.equals(1) or a.equals(0) else a if a.bounds.within(0, b.bounds.low - 1) else None


def _quotient(a: Expression, b: Expression) -> Expression | None:
    if a is b or b.equals(1):
        return ONE if a is b else a
    if a.equals(0) or a.bounds.size < b.bounds.low:
        return ZERO
    return FLOOR_QUOTIENT(a, b) if min(a.bounds.low, b.bounds.low) >= 0 else None


def _division(operation: Operation) -> Callable[..., Expression]:
    """It is partial only where the divisor might be 0."""
    risky = replace(operation, is_partial=True)
    return lambda a, b: (risky if b.bounds.low <= 0 <= b.bounds.high else operation)(a, b)


CLAMP = Operation(
    "clamp",
    "clamp({0})",
    helpers=(CLAMP_HELPER,),
    fold=lambda a: a if a.bounds.within(*LIMITS) else None,
    bounds=_clamped,
)
TAME: Operation = Operation("tame", "tame({0})", "float", (TAME_HELPER,), _if_tame, _tamed)
FINITE = Operation("finite", f"max(-{sys.float_info.max}, min({{0}}, {sys.float_info.max}))")
NEGATE: Operation = Operation(
    "negate",
    "-{0}",
    fold=lambda a: a.operands[0] if a.operation is NEGATE else None,
    bounds=lambda a: (-a.high, -a.low),
)
ABS = Operation("abs", "abs({0})", fold=lambda a: a if a.bounds.low >= 0 else None, bounds=lambda a: (0, a.size))
FLOOR_QUOTIENT = _division(Operation("floor quotient", "{0} // {1}", bounds=_quotient_bounds))
QUOTIENT = _division(Operation("quotient", "int({0} / {1})", fold=_quotient, bounds=_quotient_bounds))
MODULO = _division(
    Operation("modulo", "{0} % {1}", fold=_modulo, bounds=lambda _, b: (min(b.low + 1, 0), max(b.high - 1, 0)))
)
RATIO = _division(Operation("ratio", "{0} / {1}"))
EXP = Operation("exp", "math.exp({0})", is_partial=True)
CAPPED_EXP = Operation("capped exp", "math.exp(min({0}, 700.0))")
ORD = Operation("ord", "ord({0})", "integer", bounds=lambda _: (0, 127))
TO_CHAR = Operation("chr", "chr({0} % 128)", "char", bounds=lambda _: (1, 1))
UPPER, LOWER = (Operation(name, f"{{0}}.{name}()", bounds=lambda a: a) for name in ("upper", "lower"))
_POWER_OF_TEN = Operation("power of ten", "math.pow(10.0, max(-308, min({0}, 308)))", "float")
_CODE_OF_SCORE = Operation("pins", "min('-123456789X/'.find({0}), 10)", "integer", bounds=lambda _: (-1, 10))


def limited(number: Expression) -> Expression:
    """As a stack would hold it."""
    return TAME(number) if number.kind == "float" else CLAMP(number)


def _then_limited(operation: Callable[..., Expression]) -> Callable[..., Expression]:
    return lambda *operands: limited(operation(*operands))


def _float(name: str, python: str, *helpers: str, **others: Any) -> Callable[..., Expression]:
    return _then_limited(Operation(name, python, "float", helpers, **others))


def _less(a: Expression, b: Expression) -> Expression:
    return AND(NOT(a), b) if a.kind == "boolean" else LESS(a, b)


def is_not_zero(number: Expression) -> Expression:
    return NOT(EQUAL(number, ZERO))


def converted(value: Expression, kind: str) -> Expression:
    number = ORD(value) if value.kind == "char" else value
    return FLOAT(number) if kind == "float" else INTEGER(number)


RESULTS: Rows = {
    Op.ADD: _then_limited(ADD),
    Op.SUB: _then_limited(SUBTRACT),
    Op.MULT: _then_limited(MULTIPLY),
    Op.DIV: QUOTIENT,
    Op.MOD: MODULO,
    Op.INC: lambda a: limited(ADD(a, ONE)),
    Op.DEC: lambda a: limited(SUBTRACT(a, ONE)),
    Op.MIN: lambda a, b: (AND if a.kind == "boolean" else MIN)(a, b),
    Op.MAX: lambda a, b: (OR if a.kind == "boolean" else MAX)(a, b),
    Op.EQ: EQUAL,
    Op.NE: lambda a, b: NOT(EQUAL(a, b)),
    Op.LT: _less,
    Op.LTE: lambda a, b: NOT(LESS(b, a)),
    Op.GT: lambda a, b: _less(b, a),
    Op.GTE: lambda a, b: NOT(LESS(a, b)),
    Op.NOT: NOT,
    Op.IS_NOT_ZERO: is_not_zero,
    Op.NEGATE: _then_limited(NEGATE),
    Op.ABS: _then_limited(ABS),
    Op.INTEGER_POW: Operation(
        "integer power", "integer_power({0}, {1})", helpers=(CLAMP_HELPER, _INTEGER_POWER), bounds=lambda *_: LIMITS
    ),
    Op.FLOAT_DIV: _then_limited(RATIO),
    Op.FLOAT_MOD: _float("remainder", "remainder({0}, {1})", _REMAINDER, is_partial=True),
    Op.FLOAT_POW: _float("float power", "float_power({0}, {1})", TAME_HELPER, SINGLE_HELPER, _FLOAT_POWER),
    Op.SQUARE: lambda a: limited(MULTIPLY(a, a)),
    Op.SQRT: _float("root or zero", "math.sqrt(max({0}, 0.0))", bounds=lambda a: (0, max(a.high, 0) ** 0.5 + 1)),
    Op.FLOOR: _float("floor", "float(math.floor({0}))"),
    Op.CEILING: _float("ceiling", "float(math.ceil({0}))"),
    Op.TRUNCATE: _then_limited(INTEGER),
    Op.SIN: _float("sin", "math.sin({0})", bounds=lambda _: (-1, 1)),
    Op.COS: _float("cos", "math.cos({0})", bounds=lambda _: (-1, 1)),
    Op.TAN: _float("tan", "math.tan({0})"),
    Op.ARCSIN: _float("asin or zero", "math.asin({0}) if abs({0}) <= 1 else 0.0"),
    Op.ARCCOS: _float("acos or zero", "math.acos({0}) if abs({0}) <= 1 else 0.0"),
    Op.ARCTAN: _float("atan", "math.atan({0})"),
    Op.PDIV: _float("ratio or one", "divide({0}, {1})", _DIVIDE),
    Op.EXP: _then_limited(CAPPED_EXP),
    Op.LN: _float("ln or zero", "ln({0})", _LN, bounds=lambda _: (-750, 750)),
    Op.TIMES_TEN: lambda a, b: FINITE(MULTIPLY(a, _POWER_OF_TEN(b))),
    Op.LOG10: _float("log10 or zero", "logarithm({0}, math.log10)", _LOGARITHM),
    Op.LOG2: _float("log2 or zero", "logarithm({0}, lambda x: math.log(x) / math.log(2))", _LOGARITHM),
    Op.TO_CHAR: lambda a: TO_CHAR(INTEGER(a)),
    Op.IS_LETTER: Operation("is letter", "{0}.isalpha()", "boolean"),
    Op.IS_DIGIT: Operation("is digit", "{0}.isdigit()", "boolean"),
    Op.IS_WHITESPACE: Operation("is whitespace", r"{0} in ' \t\n'", "boolean"),
    Op.CHAR_UPPERCASE: UPPER,
    Op.CHAR_LOWERCASE: LOWER,
    Op.BOWLING: _CODE_OF_SCORE,
}
"""From an instruction's arguments, deepest first."""

CONDITIONS: Rows = {
    **dict.fromkeys((Op.DIV, Op.MOD, Op.FLOAT_DIV, Op.FLOAT_MOD), lambda *them: is_not_zero(them[1])),
    Op.BOWLING: lambda *them: NOT(LESS(_CODE_OF_SCORE(*them), ZERO)),
}
"""Unless this holds, the instruction does nothing."""
