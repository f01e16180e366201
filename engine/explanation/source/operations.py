"""The operations that both languages share. Each means just what it does in Python."""

import math
from collections import Counter

from .expressions import FALSE, TRUE, Bounds, Expression, Operation, constant


def wider(*operands: Expression) -> str:
    """The type of arithmetic on them."""
    return "float" if any(it.kind == "float" for it in operands) else "integer"


def is_ordered(operand: Expression) -> bool:
    """Whether it cannot be NaN."""
    return "float" not in operand.kind or (operand.kind == "float" and operand.bounds.size < math.inf)


def is_number(operand: Expression) -> bool:
    return operand.kind in ("integer", "float", "boolean")


def _terms(part: Expression, factor: int) -> list[tuple[Expression, int]]:
    """Of an integer sum, each with its factor. A constant is a multiple of 1."""
    if part.is_constant:
        return [(constant(1), factor * part.detail)] if part.detail else []
    if part.operation in (ADD, SUBTRACT):
        first, second = part.operands
        return _terms(first, factor) + _terms(second, factor if part.operation is ADD else -factor)
    if part.operation is MULTIPLY and part.operands[0].is_constant:
        return [(part.operands[1], factor * part.operands[0].detail)]
    return [(part, factor)]


def _collected(a: Expression, b: Expression, sign: int) -> Expression | None:
    """With like terms together, if there are any."""
    terms, factors = _terms(a, 1) + _terms(b, sign), Counter[Expression]()
    for term, factor in terms:
        factors[term] += factor
    if len(factors) == len(terms):
        return None
    total = constant(0)
    for term, factor in sorted(factors.items(), key=lambda it: (it[1] < 0, it[0].is_constant)):
        multiple = term if abs(factor) == 1 else MULTIPLY(constant(abs(factor)), term)
        total = total if not factor else (ADD if factor > 0 else SUBTRACT)(total, multiple)
    return total


def _uncast(operand: Expression) -> Expression:
    """The same number, without a conversion that only changes its type."""
    is_exact = operand.operation in (INTEGER, FLOAT) and operand.bounds.size < 2**53
    return operand.operands[0] if is_exact and operand.operands[0].kind in ("integer", "boolean") else operand


def _sum(a: Expression, b: Expression) -> Expression | None:
    if a.is_constant:
        return ADD(b, a)
    if b.is_constant and b.kind == "boolean":
        return ADD(a, INTEGER(b))
    if b.equals(0) and a.kind in (wider(a, b), "boolean"):
        return FLOAT(a) if b.kind == "float" else a if a.kind == "float" else INTEGER(a)
    if b.is_constant and b.detail < 0:
        return SUBTRACT(a, constant(-b.detail))
    if b.operation is MULTIPLY and b.kind == "float" and (weight := b.operands[0]).is_constant and weight.detail < 0:
        return SUBTRACT(a, MULTIPLY(constant(-weight.detail), b.operands[1]))
    return _collected(a, b, 1) if wider(a, b) == "integer" else None


def _difference(a: Expression, b: Expression) -> Expression | None:
    if a is b and is_ordered(a):
        return constant(0.0 if a.kind == "float" else 0)
    if b.is_constant and b.detail <= 0:
        return ADD(a, constant(-b.detail))
    return _collected(a, b, -1) if wider(a, b) == "integer" else None


def _product(a: Expression, b: Expression) -> Expression | None:
    if b.is_constant:
        return MULTIPLY(b, a)
    if a.equals(0) and is_ordered(b):
        return constant(0.0 if wider(a, b) == "float" else 0)
    return b if a.equals(1) and b.kind == wider(a, b) else None


def product_bounds(a: Bounds, b: Bounds) -> Bounds:
    if max(a.size, b.size) > 1e150:
        return Bounds()
    corners = [x * y for x in a for y in b]
    return Bounds(min(corners), max(corners))


def sum_bounds(a: Bounds, b: Bounds) -> Bounds:
    return Bounds(a.low + b.low, a.high + b.high)


def difference_bounds(a: Bounds, b: Bounds) -> Bounds:
    return Bounds(a.low - b.high, a.high - b.low)


def _less(a: Expression, b: Expression) -> Expression | None:
    if a is b or (is_number(a) and a.bounds.low >= b.bounds.high):
        return FALSE
    return TRUE if is_number(a) and a.bounds.high < b.bounds.low else _plainer(LESS, a, b)


def _plainer(comparison: Operation, a: Expression, b: Expression) -> Expression | None:
    if (_uncast(a), _uncast(b)) != (a, b):
        return comparison(_uncast(a), _uncast(b))
    for own, other in ((a, b), (b, a)):
        if own.kind == "boolean" and not own.is_constant and other.is_constant and is_number(other):
            return CHOICE(own, *(comparison(it, b) if own is a else comparison(a, it) for it in (TRUE, FALSE)))
        if own.kind == "boolean" and own.is_constant:
            return comparison(*(INTEGER(it) if it is own else it for it in (a, b)))
        if own.operation is SUBTRACT and own.kind == "integer" and other.equals(0):
            return comparison(*(own.operands if own is a else own.operands[::-1]))
    return None


def _at_most(a: Expression, b: Expression) -> Expression | None:
    return NOT(LESS(b, a)) if is_ordered(a) and is_ordered(b) else None


def _equal(a: Expression, b: Expression) -> Expression | None:
    if a is b and is_ordered(a):
        return TRUE
    if a.bounds.high < b.bounds.low or b.bounds.high < a.bounds.low:
        return FALSE
    if a.is_constant:
        return EQUAL(b, a)
    if a.operation is MULTIPLY and b.equals(0) and all(_uncast(it).kind != "float" for it in a.operands):
        return OR(*(EQUAL(it, b) for it in a.operands))
    return _plainer(EQUAL, a, b)


def _choice(condition: Expression, yes: Expression, no: Expression) -> Expression | None:
    if condition is TRUE or yes is no:
        return yes
    if condition is FALSE:
        return no
    if condition.operation is NOT:
        return CHOICE(condition.operands[0], no, yes)
    return condition if (yes, no) == (TRUE, FALSE) else NOT(condition) if (yes, no) == (FALSE, TRUE) else None


def _either_kind(yes: Expression, no: Expression) -> str:
    if yes.kind != no.kind and is_number(yes) and is_number(no):
        return wider(yes, no)
    return no.kind if yes.kind == "none" else yes.kind


def _both(a: Expression, b: Expression) -> Expression | None:
    return b if a is TRUE or b is FALSE or a is b else a if b is TRUE or a is FALSE else None


def _any(a: Expression, b: Expression) -> Expression | None:
    return b if a is FALSE or b is TRUE or a is b else a if b is FALSE or a is TRUE else None


def _least(a: Expression, b: Expression) -> Expression | None:
    if a.kind != b.kind or not is_ordered(a) or not is_ordered(b):
        return None
    return a if a is b or a.bounds.high <= b.bounds.low else b if b.bounds.high <= a.bounds.low else None


def _greatest(a: Expression, b: Expression) -> Expression | None:
    return None if (least := _least(a, b)) is None else b if least is a else a


ADD = Operation("add", "{0} + {1}", wider, fold=_sum, bounds=sum_bounds)
SUBTRACT = Operation("subtract", "{0} - {1}", wider, fold=_difference, bounds=difference_bounds)
MULTIPLY = Operation("multiply", "{0} * {1}", wider, fold=_product, bounds=product_bounds)
MIN = Operation(
    "min", "min({0}, {1})", _either_kind, fold=_least, bounds=lambda a, b: (min(a.low, b.low), min(a.high, b.high))
)
MAX = Operation(
    "max", "max({0}, {1})", _either_kind, fold=_greatest, bounds=lambda a, b: (max(a.low, b.low), max(a.high, b.high))
)
FLOAT = Operation("float", "float({0})", "float", fold=lambda a: a if a.kind == "float" else None, bounds=lambda a: a)
INTEGER = Operation(
    "integer",
    "int({0})",
    "integer",
    fold=lambda a: a if a.kind == "integer" else None,
    bounds=lambda a: (math.trunc(a.low), math.trunc(a.high)) if a.size < math.inf else a,
)

# For > and >=, swap the operands, and for != use NOT. Printing turns them back.
LESS = Operation("less", "{0} < {1}", "boolean", fold=_less)
AT_MOST = Operation("at most", "{0} <= {1}", "boolean", fold=_at_most)
EQUAL = Operation("equal", "{0} == {1}", "boolean", fold=_equal)
NOT: Operation = Operation("not", "not {0}", "boolean", fold=lambda a: a.operands[0] if a.operation is NOT else None)
"""Like AND, OR and CHOICE's condition, it is for booleans only."""
AND = Operation("and", "{0} and {1}", "boolean", fold=_both)
OR = Operation("or", "{0} or {1}", "boolean", fold=_any)
CHOICE = Operation(
    "choice",
    "{1} if {0} else {2}",
    lambda _, yes, no: _either_kind(yes, no),
    fold=_choice,
    bounds=lambda _, yes, no: (min(yes.low, no.low), max(yes.high, no.high)),
)
LAZY = AND, OR, CHOICE
"""These compute an operand after the first only if they need it."""

TUPLE = Operation("tuple", "({all},)", "tuple")
LENGTH = Operation("length", "len({0})", "integer", bounds=lambda a: a)
RANGE = Operation("range", "range({all})", "range")
"""Only for a loop to run over."""
