"""What the conditions met so far imply."""

import math

from .expressions import FALSE, TRUE, UNFOLLOWED, Expression, constant, rebuilt
from .operations import ADD, AND, CHOICE, EQUAL, LESS, NOT, OR, SUBTRACT

_ZERO = constant(0)
_MOST_TERMS = 12
Difference = tuple[Expression, Expression, int]
"""The first less the second, and a number to compare that with."""


class Facts:
    """It knows each condition itself, and reasons about the differences between integers. It never changes."""

    def __init__(self) -> None:
        self._known: dict[Expression, bool] = {}
        self._most: dict[Expression, dict[Expression, float]] = {_ZERO: {_ZERO: 0}}
        """[a][b]: the most that a - b can be."""
        self._unequal: tuple[Difference, ...] = ()
        self._next: dict[tuple[Expression, bool], Facts] = {}
        self._applied: dict[Expression, Expression] = {}

    def given(self, condition: Expression, holds: bool) -> Facts:
        if (condition, holds) not in self._next:
            facts = self._next[condition, holds] = Facts()
            facts._known, facts._unequal = dict(self._known), self._unequal
            facts._most = {term: dict(row) for term, row in self._most.items()}
            facts._learn(condition, holds)
        return self._next[condition, holds]

    def applied(self, part: Expression) -> Expression:
        """The same value wherever the facts hold, without the conditions that they settle."""
        if part not in self._applied:
            self._applied[part] = self._apply(part)
        return self._applied[part]

    def are_equal(self, a: Expression, b: Expression) -> bool:
        if a is b or a.kind != b.kind or UNFOLLOWED in (a, b):
            return a is b
        if a.kind == "integer" and self._truth(EQUAL(a, b)):
            return True
        is_alike = a.operation is b.operation and bool(a.operation.python) and len(a.operands) == len(b.operands)
        return is_alike and all(x is y for x, y in zip(a.operands, b.operands, strict=True) if not self._same(x, y))

    def _same(self, a: Expression, b: Expression) -> bool:
        return a.kind == b.kind == "integer" and bool(self._truth(EQUAL(a, b)))

    def _apply(self, part: Expression) -> Expression:
        if part in self._known:
            return constant(self._known[part])
        if not part.operands:
            return part
        first = self.applied(part.operands[0])
        if part.operation is CHOICE and first.is_constant:
            return self.applied(part.operands[2 - first.detail])
        new = rebuilt(part, (first, *map(self.applied, part.operands[1:])))
        truth = self._truth(new) if new.kind == "boolean" else None
        return new if truth is None else TRUE if truth else FALSE

    def _truth(self, condition: Expression) -> bool | None:
        if condition.is_constant:
            return bool(condition.detail)
        if condition in self._known or not (difference := _difference(condition)):
            return self._known.get(condition)
        a, b, number = difference
        least, most = -self._most_of(b, a), self._most_of(a, b)
        if condition.operation is LESS:
            return True if most < number else False if least >= number else None
        if not least <= number <= most or difference in self._unequal or (b, a, -number) in self._unequal:
            return False
        return True if least == most else None

    def _most_of(self, a: Expression, b: Expression) -> float:
        most = self._most
        if a is b or (a in most and b in most):
            return 0 if a is b else most[a][b]
        return (most[a][_ZERO] if a in most else a.bounds.high) + (most[_ZERO][b] if b in most else -b.bounds.low)

    def _learn(self, condition: Expression, holds: bool) -> None:
        self._known[condition] = holds
        if condition.operation is NOT:
            self._learn(condition.operands[0], not holds)
        elif condition.operation is (AND if holds else OR):
            for operand in condition.operands:
                self._learn(operand, holds)
        elif (difference := _difference(condition)) and len(self._most.keys() | difference[:2]) <= _MOST_TERMS:
            a, b, number = difference
            if condition.operation is LESS:
                self._limit(*((a, b, number - 1) if holds else (b, a, -number)))
            elif holds:
                self._limit(a, b, number)
                self._limit(b, a, -number)
            else:
                self._unequal += (difference,)
            for a, b, number in self._unequal:
                if self._most_of(a, b) == number:
                    self._limit(a, b, number - 1)
                elif self._most_of(b, a) == -number:
                    self._limit(b, a, -number - 1)

    def _limit(self, a: Expression, b: Expression, number: float) -> None:
        """Note that a - b is at most `number`, with all that follows."""
        most = self._most
        for term in (a, b):
            if term not in most:
                row = {other: self._most_of(term, other) for other in (*most, term)}
                for other, limit in [(other, self._most_of(other, term)) for other in most]:
                    most[other][term] = limit
                most[term] = row
        onward = list(most[b].items())
        for row in most.values():
            if (start := row[a] + number) < row[b]:
                for term, rest in onward:
                    row[term] = min(row[term], start + rest)


def _difference(condition: Expression) -> Difference | None:
    if condition.operation not in (LESS, EQUAL) or not all(map(_is_whole, condition.operands)):
        return None
    (a, above), (b, below) = map(_split, condition.operands)
    return a, b, below - above


def _is_whole(operand: Expression) -> bool:
    """Huge bounds could not be added to infinite ones."""
    return operand.kind in ("integer", "boolean") and not 1e100 < operand.bounds.size < math.inf


def _split(number: Expression) -> tuple[Expression, int]:
    """As a term plus a constant."""
    if number.is_constant:
        return _ZERO, int(number.detail)
    if number.operation in (ADD, SUBTRACT) and number.operands[1].is_constant:
        return number.operands[0], number.operands[1].detail * (1 if number.operation is ADD else -1)
    return number, 0
