"""Typed expressions. Equal ones are one object, so `is` compares them and a dict can hold them."""

import math
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple
from weakref import WeakValueDictionary


class Bounds(NamedTuple):
    """Of a number, or of a sequence's length. A float that may be NaN has none."""

    low: float = -math.inf
    high: float = math.inf

    @property
    def size(self) -> float:
        return max(-self.low, self.high)

    def within(self, low: float, high: float) -> bool:
        return low <= self.low and self.high <= high


@dataclass(frozen=True, eq=False)
class Operation:
    """Calling one makes an expression. Any module may define more."""

    name: str
    python: str = ""
    """Its whole meaning: an expression in {0}, {1} and so on, or in {all} for any number. It may use `math`."""
    kind: str | Callable[..., str] | None = None
    """The result's type, or a function from the operands to it. By default it is the first operand's."""
    helpers: tuple[str, ...] = ()
    """The text of each `def` that `python` needs, those that they call included."""
    fold: Callable[..., Expression | None] | None = None
    """From the operands to something simpler that is always equal, or None. Constants alone are folded anyway."""
    bounds: Callable[..., tuple[float, float]] | None = None
    """From the operands' `Bounds` to the result's."""
    is_partial: bool = False
    """Whether it may raise, unless some condition has been tested first."""

    def __call__(self, *operands: Expression) -> Expression:
        if (known := _MADE.get((self, operands, None))) is not None:
            return known
        kind = self.kind(*operands) if callable(self.kind) else self.kind or operands[0].kind
        if self.python and all(it.operation is CONSTANT for it in operands):
            try:
                return constant(meaning(self)(*(it.detail for it in operands)), kind)
            except ArithmeticError, LookupError, ValueError:
                pass  # it stands in a branch that cannot be reached
        if self.fold and (simpler := self.fold(*operands)) is not None:
            return simpler
        return _made(self, operands, None, kind, self.bounds(*(it.bounds for it in operands)) if self.bounds else None)

    def form(self, operands: Sequence[str]) -> str:
        return self.python.format(*operands, all=", ".join(operands))


@dataclass(frozen=True, eq=False, repr=False, slots=True, weakref_slot=True)
class Expression:
    operation: Operation
    operands: tuple[Expression, ...]
    detail: Any
    """A constant's value, an input's place, a variable's name, or which of a loop's results."""
    kind: str
    """A `ValueType`, "tuple", "range", "scores" or "none". A char is a string, and a vector is a list."""
    bounds: Bounds
    variables: frozenset[Expression]
    """Those that it reads, of the loops around it."""

    @property
    def is_constant(self) -> bool:
        return self.operation is CONSTANT

    def equals(self, number: float) -> bool:
        return self.is_constant and bool(self.detail == number)

    def __repr__(self) -> str:
        if self.operands:
            return f"{self.operation.name}({', '.join(map(repr, self.operands))})"
        return repr(self.detail) if self.is_constant else f"{self.operation.name}:{self.detail}"


CONSTANT, INPUT, VARIABLE, FOR, WHILE, RESULT = map(
    Operation, ("constant", "input", "variable", "for", "while", "result")
)
_MADE: WeakValueDictionary[tuple[Any, ...], Expression] = WeakValueDictionary()


def _made(
    operation: Operation, operands: tuple[Expression, ...], detail: Any, kind: str, bounds: tuple[float, float] | None
) -> Expression:
    key = operation, operands, detail if operands else (repr(detail), kind, bounds)
    if (known := _MADE.get(key)) is not None:
        return known
    if bounds is None or not bounds[0] <= bounds[1]:
        bounds = Bounds() if kind in ("integer", "float") else (0, 1 if kind == "boolean" else math.inf)
    if kind == "float" and Bounds(*bounds).size == math.inf:
        bounds = Bounds()
    read = frozenset[Expression]().union(
        *(it.variables | {it} if it.operation is VARIABLE else it.variables for it in operands)
    )
    if operation in (FOR, WHILE):
        parts = Loop.of(operands)
        read -= {parts.element, *parts.variables}
    return _MADE.setdefault(key, Expression(operation, operands, detail, kind, Bounds(*bounds), read))


@cache
def meaning(operation: Operation) -> Callable[..., Any]:
    """The operation as a function of plain values."""
    scope: dict[str, Any] = {"math": math}
    exec("\n".join(operation.helpers), scope)
    body = operation.python.format(*(f"_[{place}]" for place in range(operation.python.count("{") + 3)), all="*_")
    function: Callable[..., Any] = eval(f"lambda *_: {body}", scope)
    return function


def constant(value: Any, kind: str | None = None) -> Expression:
    """Give the kind of a char or a vector."""
    kind = kind or {bool: "boolean", int: "integer", float: "float", str: "string", type(None): "none"}[type(value)]
    size = len(value) if isinstance(value, str | list) else value if isinstance(value, int | float) else None
    return _made(CONSTANT, (), value, kind, None if size is None else (size, size))


def input_at(place: int, kind: str, bounds: tuple[float, float] | None = None) -> Expression:
    return _made(INPUT, (), place, kind, bounds)


def variable(name: str, kind: str, bounds: tuple[float, float] | None = None) -> Expression:
    """A loop's element, or a value that it carries along. A loop inside its body needs other names."""
    return _made(VARIABLE, (), name, kind, bounds)


class Loop(NamedTuple):
    """`for element in over`, or `while over`. The variables begin as `starts`, and each pass sets all to `nexts`."""

    over: Expression
    element: Expression
    """NONE in a `while`."""
    variables: tuple[Expression, ...]
    starts: tuple[Expression, ...]
    nexts: tuple[Expression, ...]

    @staticmethod
    def of(operands: tuple[Expression, ...]) -> Loop:
        return Loop(operands[0], operands[1], operands[2::3], operands[3::3], operands[4::3])

    def result(self, place: int) -> Expression:
        """One variable's value at the end."""
        rows = zip(self.variables, self.starts, self.nexts, strict=True)
        operands = self.over, self.element, *(it for row in rows for it in row)
        loop = _made(WHILE if self.element is NONE else FOR, operands, None, "tuple", None)
        return _made(RESULT, (loop,), place, self.variables[place].kind, self.variables[place].bounds)


NONE, TRUE, FALSE = constant(None), constant(True), constant(False)
"""NONE is the output where there is none."""
UNFOLLOWED = _made(Operation("unfollowed"), (), None, "none", None)
"""Stands for a path that no input took. The source raises there."""


def parts_of(*roots: Expression, skipped: Container[Expression] = ()) -> Iterator[Expression]:
    """Each distinct subexpression, after its operands. They may lie too deep for recursion."""
    seen: set[Expression] = set()
    pending = [(root, False) for root in reversed(roots)]
    while pending:
        part, is_ready = pending.pop()
        if is_ready:
            yield part
        elif part not in seen and part not in skipped:
            seen.add(part)
            pending.append((part, True))
            pending += [(operand, False) for operand in reversed(part.operands)]


def rebuilt(part: Expression, operands: tuple[Expression, ...]) -> Expression:
    """The same operation on other operands, folded anew."""
    if operands == part.operands:
        return part
    if part.operation is RESULT:
        return Loop.of(operands[0].operands).result(part.detail)
    if part.operation in (FOR, WHILE):
        return _made(part.operation, operands, None, "tuple", None)
    return part.operation(*operands)


def rewritten(root: Expression, step: Callable[[Expression, tuple[Expression, ...]], Expression]) -> Expression:
    """From the leaves up. `step` is given each part, and its operands as they have been rewritten."""
    done: dict[Expression, Expression] = {}
    for part in parts_of(root):
        done[part] = step(part, tuple(done[it] for it in part.operands))
    return done[root]


def substituted(root: Expression, replacements: Mapping[Expression, Expression]) -> Expression:
    done = dict(replacements)
    for part in parts_of(root, skipped=replacements):
        done[part] = rebuilt(part, tuple(done[it] for it in part.operands))
    return done[root]
