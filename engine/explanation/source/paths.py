"""Follows inputs through a program, and joins their paths into one tree of choices."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from .expressions import CONSTANT, FOR, INPUT, NONE, RESULT, UNFOLLOWED, WHILE, Expression, Loop, meaning
from .operations import AND, CHOICE, LAZY, NOT, TUPLE

MOST_PATHS, MOST_CONDITIONS = 200, 3000


class Declined(Exception):
    """No faithful source can be made. The message says why, as a clause such as "it takes too many paths"."""


class Trail:
    """One input's way through a program: the value of any expression on it, and the conditions met so far."""

    def __init__(self, inputs: Sequence[Expression], row: Sequence[Any]) -> None:
        self.inputs = inputs
        self.row = row
        self.conditions: dict[Expression, bool] = {}
        self._values: dict[Expression, Any] = {}

    def decide(self, condition: Expression) -> bool:
        """Whether a boolean holds for this input. The path then depends on it."""
        if condition.operation is NOT:
            return not self.decide(condition.operands[0])
        holds = bool(self.value(condition))
        if not condition.is_constant:
            self.conditions.setdefault(condition, holds)
        return holds

    def value(self, expression: Expression) -> Any:
        return self._value(expression, self._values)

    def _value(self, part: Expression, known: dict[Expression, Any]) -> Any:
        """`known` also has the variables of the loops that are running."""
        operation, operands = part.operation, part.operands
        if operation is CONSTANT:
            return part.detail
        if operation is INPUT:
            return self.row[part.detail]
        if operands and not part.variables:
            known = self._values
        if part in known:
            return known[part]
        if operation in LAZY:
            first = self._value(operands[0], known)
            chosen = operands[2 - bool(first)] if operation is CHOICE else operands[bool(first) == (operation is AND)]
            value = self._value(chosen, known)
        elif operation is FOR or operation is WHILE:
            value = self._looped(Loop.of(operands), {it: known[it] for it in part.variables}, known)
        elif operation is RESULT:
            value = self._value(operands[0], known)[part.detail]
        else:
            value = meaning(operation)(*[self._value(it, known) for it in operands])
        known[part] = value
        return value

    def _looped(self, loop: Loop, outer: dict[Expression, Any], known: dict[Expression, Any]) -> list[Any]:
        state = [self._value(it, known) for it in loop.starts]
        is_while = loop.element is NONE
        for element in iter(int, 1) if is_while else self._value(loop.over, known):
            inner = outer | dict(zip(loop.variables, state, strict=True)) | {loop.element: element}
            if is_while and not self._value(loop.over, inner):
                break
            state = [self._value(it, inner) for it in loop.nexts]
        return state


Tracer = Callable[[Trail], Sequence[Expression]]
"""Runs a program on `trail.inputs`, asking `trail.decide` at each branch, and gives an expression for each output.

They must be right for all inputs that meet the same conditions. A label is a constant string, and NONE is no output.
It may raise `Declined`, or give only UNFOLLOWED where the source should raise.
"""


@dataclass(slots=True)
class _Node:
    """A condition with its branches, no and yes; or else what a path gives."""

    expression: Expression = UNFOLLOWED
    branches: list[_Node] = field(default_factory=list)
    is_followed: bool = False


class Paths:
    def __init__(self, tracer: Tracer, inputs: Sequence[Expression]) -> None:
        self.count = 0
        self._tracer = tracer
        self._inputs = inputs
        self._root = _Node()
        self._conditions = 0

    def follow(self, rows: Iterable[Sequence[Any]]) -> None:
        """Trace those that take a new path."""
        for row in rows:
            node, trail = self._root, Trail(self._inputs, row)
            while node.branches:
                node = node.branches[trail.decide(node.expression)]
            if not node.is_followed:
                self._add(node, trail)

    def _add(self, node: _Node, trail: Trail) -> None:
        met, trail.conditions = trail.conditions, {}
        outputs = self._tracer(trail)
        for condition, holds in trail.conditions.items():
            if condition not in met:
                node.expression, node.branches = condition, [_Node(), _Node()]
                node = node.branches[holds]
                self._conditions += 1
        node.expression = TUPLE(*outputs) if len(outputs) > 1 else outputs[0]
        node.is_followed = True
        self.count += 1
        if self.count > MOST_PATHS:
            raise Declined(f"it takes more than {MOST_PATHS} different paths")
        if self._conditions > MOST_CONDITIONS:
            raise Declined(f"its paths test more than {MOST_CONDITIONS:,} conditions")

    def tree(self) -> Expression:
        return _joined(self._root)


def _joined(node: _Node) -> Expression:
    if not node.branches:
        return node.expression
    return CHOICE(node.expression, _joined(node.branches[1]), _joined(node.branches[0]))
