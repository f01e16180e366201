"""What the linear machine's instructions compute, as expressions.

The machine has only doubles. One stays a Python integer or boolean while its bounds show that it is exact.
"""

import math
from collections.abc import Callable
from functools import cache, reduce

from ...linear.instructions import Op
from ...problems.values import LARGEST_INTEGER
from .expressions import FALSE, TRUE, Bounds, Expression, Operation, constant
from .operations import (
    ADD,
    AND,
    AT_MOST,
    CHOICE,
    EQUAL,
    FLOAT,
    INTEGER,
    LESS,
    MAX,
    MIN,
    MULTIPLY,
    NOT,
    SUBTRACT,
    is_ordered,
)

Vector = tuple[Expression, ...]
"""Its length is the same all along a path."""
ZERO, ONE = constant(0), constant(1)
_EXACT = 2**53


def number(value: float) -> Expression:
    return constant(int(value) if value.is_integer() and abs(value) <= _EXACT else value)


def exact(value: Expression) -> Expression:
    return value if value.bounds.size <= _EXACT else FLOAT(value)


def _rounded(operation: Operation) -> Callable[[Expression, Expression], Expression]:
    def apply(a: Expression, b: Expression) -> Expression:
        result = operation(a, b)
        return result if result.kind == "float" or result.bounds.size <= _EXACT else operation(FLOAT(a), b)

    return apply


add, subtract, multiply = map(_rounded, (ADD, SUBTRACT, MULTIPLY))


def _alike(a: Expression, b: Expression) -> tuple[Expression, Expression]:
    common = FLOAT if "float" in (a.kind, b.kind) else INTEGER
    return (a, b) if a.kind == b.kind else (common(a), common(b))


def choose(condition: Expression, yes: Expression, no: Expression) -> Expression:
    return yes if condition is TRUE else no if condition is FALSE else CHOICE(condition, *_alike(yes, no))


def is_true(value: Expression) -> Expression:
    return NOT(EQUAL(value, ZERO))


@cache
def truncation(bound: int) -> Operation:
    def fold(a: Expression) -> Expression | None:
        if a.operation is FLOAT and a.bounds.size <= _EXACT:
            return truncation(bound)(a.operands[0])
        return INTEGER(a) if a.bounds.within(-bound, bound - 1) else None

    power = f"2**{bound.bit_length() - 1}"
    helper = f"def whole(x):\n    return int(x) if -{power} <= x < {power} else -{power}"
    return Operation("whole", "whole({0})", "integer", (helper,), fold, lambda _: (-bound, bound - 1))


def _quotient_bounds(a: Bounds, b: Bounds) -> Bounds:
    if b.low <= 0 <= b.high or max(a.size, b.size) == math.inf:
        return Bounds()
    corners = [x / y for x in a for y in b]
    return Bounds(min(corners), max(corners))


def _remainder_bounds(a: Bounds, b: Bounds) -> Bounds:
    return Bounds(max(min(a.low, 0), -b.size), min(max(a.high, 0), b.size))


DIVIDE = Operation("divide", "{0} / {1}", "float", bounds=_quotient_bounds, is_partial=True)
_DIVIDE_BY_WHOLE = Operation(
    "divide", "{0} / {1}", "float", bounds=lambda a, _: (-float(a.size), float(a.size)), is_partial=True
)
MODULO = Operation("modulo", "{0} % {1}", bounds=lambda _, b: (0, b.high), is_partial=True)
_REMAINDER = Operation(
    "remainder",
    "int(math.fmod({0}, {1}))",
    fold=lambda a, b: MODULO(a, b) if min(a.bounds.low, b.bounds.low) >= 0 else None,
    bounds=_remainder_bounds,
    is_partial=True,
)


def _protected(name: str, plain: Operation, is_safe: Callable[[Bounds], bool], body: str) -> Operation:
    """Python raises where the machine gives an infinity or NaN."""
    helper = f"def {name}(x):\n    return {body}"
    return Operation(name, f"{name}({{0}})", "float", (helper,), lambda a: plain(a) if is_safe(a.bounds) else None)


def _periodic(name: str) -> Operation:
    plain = Operation(name, f"math.{name}({{0}})", "float", bounds=lambda _: (-1.0, 1.0))
    return _protected(name, plain, lambda a: a.size < math.inf, f"math.{name}(x) if math.isfinite(x) else math.nan")


_FLOOR = _protected(
    "floor",
    Operation("floor", "{0} // 1", "float", bounds=lambda a: (a.low - 1, a.high)),
    lambda a: a.size < math.inf,
    "x // 1 if math.isfinite(x) else x",
)
_EXP = _protected(
    "exp",
    Operation("exp", "math.exp({0})", "float", bounds=lambda a: (0.0, 2 * math.exp(a.high))),
    lambda a: a.high < 700,
    "math.inf if x > 709.782712893384 else math.exp(x)",
)
_LOG = Operation(
    "log",
    "log({0})",
    "float",
    ("def log(x):\n    return math.log(abs(x)) if x else 0.0",),
    bounds=lambda a: (-745.0, 710.0) if a.size < math.inf else a,
)
_SQRT = Operation("sqrt", "math.sqrt(abs({0}))", "float", bounds=lambda a: (0.0, math.sqrt(a.size)))
BOUNDED = Operation(
    "bounded",
    "bounded({0})",
    "float",
    ("def bounded(x):\n    return min(max(x, -1e12), 1e12) if x == x else 0.0",),
    lambda a: a if is_ordered(a) and a.bounds.size <= LARGEST_INTEGER else None,
    lambda _: (-1e12, 1e12),
)

FROM_NUMBERS: dict[Op, Callable[..., Expression]] = {
    Op.ADD: add,
    Op.SUB: subtract,
    Op.MULT: multiply,
    Op.EQUAL: EQUAL,
    Op.UNEQUAL: lambda a, b: NOT(EQUAL(a, b)),
    Op.LESS: LESS,
    Op.AT_MOST: AT_MOST,
    Op.GREATER: lambda a, b: LESS(b, a),
    Op.AT_LEAST: lambda a, b: AT_MOST(b, a),
    Op.FLOOR: lambda a: _FLOOR(a) if a.kind == "float" else a,
    Op.NOT: lambda a: EQUAL(a, ZERO),
    Op.INC: lambda a: add(a, ONE),
    Op.DEC: lambda a: subtract(a, ONE),
    Op.SQUARE: lambda a: multiply(a, a),
    Op.SQRT: _SQRT,
    Op.SIN: _periodic("sin"),
    Op.COS: _periodic("cos"),
    Op.LOG: _LOG,
    Op.EXP: _EXP,
    Op.MIN: lambda a, b: MIN(*_alike(a, b)),
    Op.MAX: lambda a, b: MAX(*_alike(a, b)),
}


def quotient(a: Expression, b: Expression) -> tuple[Expression, Expression]:
    """Whether the instruction acts, and what it then writes. `remainder` and `element` give the same two."""
    if a.equals(0) and b.kind != "float":
        return is_true(b), ZERO
    return is_true(b), (DIVIDE if b.kind == "float" or b.is_constant else _DIVIDE_BY_WHOLE)(a, b)


def remainder(a: Expression, b: Expression, whole: Operation) -> tuple[Expression, Expression]:
    return is_true(whole(b)), _REMAINDER(whole(a), whole(b))


def is_inside(vector: Vector, index: Expression) -> Expression:
    return AND(AT_MOST(ZERO, index), LESS(index, constant(len(vector)))) if vector else FALSE


def element(vector: Vector, index: Expression) -> tuple[Expression, Expression]:
    found = vector[-1] if vector else ZERO
    for place in reversed(range(len(vector) - 1)):
        found = choose(EQUAL(index, constant(place)), vector[place], found)
    return is_inside(vector, index), found


def with_element(vector: Vector, index: Expression, new: Expression, acts: Expression = TRUE) -> Vector:
    return tuple(choose(AND(acts, EQUAL(index, constant(place))), new, old) for place, old in enumerate(vector))


def without_element(vector: Vector, index: Expression) -> Vector:
    return tuple(choose(LESS(constant(at), index), vector[at], vector[at + 1]) for at in range(len(vector) - 1))


def swapped_if_less(vector: Vector, first: Expression, second: Expression) -> Vector:
    (has_a, a), (has_b, b) = element(vector, first), element(vector, second)
    acts = AND(AND(has_a, has_b), LESS(a, b))
    return with_element(with_element(vector, first, b, acts), second, a, acts)


def index_of(vector: Vector, wanted: Expression) -> Expression:
    found = constant(len(vector))
    for place in reversed(range(len(vector))):
        found = choose(EQUAL(vector[place], wanted), constant(place), found)
    return found


def are_same(a: Expression | Vector, b: Expression | Vector) -> Expression:
    if isinstance(a, tuple) and isinstance(b, tuple):
        return reduce(AND, map(EQUAL, a, b, strict=False), constant(len(a) == len(b)))
    return FALSE if isinstance(a, tuple) or isinstance(b, tuple) else EQUAL(a, b)
