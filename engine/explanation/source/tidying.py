"""Makes a tree of choices smaller. It gives the same on every input, and raises on just the same ones."""

from .expressions import FOR, UNFOLLOWED, WHILE, Expression, parts_of, rebuilt, rewritten
from .facts import Facts
from .operations import AND, CHOICE, EQUAL, LESS, MAX, MIN, NOT, OR
from .progressions import rolled

_MOST_WORK = 6000
"""Visits to a node. After that, conditions stay in the order in which they are."""
_CANDIDATES = 8


def tidied(tree: Expression) -> Expression:
    tidier, facts = _Tidier(), Facts()
    return _compact(tidier.reordered(rolled(tidier.pruned(tree, facts)), facts))


class _Tidier:
    def __init__(self) -> None:
        self._work = 0
        self._sizes: dict[Expression, int] = {}

    def pruned(self, tree: Expression, facts: Facts) -> Expression:
        """Without the conditions that are implied, or that do not matter."""
        tree = self._settled(tree, facts)
        return self._split(tree, tree.operands[0], facts) if tree.operation is CHOICE else tree

    def reordered(self, tree: Expression, facts: Facts) -> Expression:
        """From the top down, test first whichever condition leaves the smallest tree."""
        if tree.operation is not CHOICE or self._work > _MOST_WORK:
            return tree
        trials = [self._split(tree, it, facts) for it in _safe_conditions(tree)[:_CANDIDATES]]
        best = min([tree, *trials], key=self._size)
        if best is not tree:
            return self.reordered(best, facts)
        condition, yes, no = tree.operands
        yes, no = self.reordered(yes, facts.given(condition, True)), self.reordered(no, facts.given(condition, False))
        return self._joined(condition, yes, no, facts)

    def _settled(self, tree: Expression, facts: Facts) -> Expression:
        """With the facts applied as far as its first open condition."""
        self._work += 1
        while tree.operation is CHOICE:
            condition = facts.applied(tree.operands[0])
            if not condition.is_constant:
                return CHOICE(condition, *tree.operands[1:])
            tree = tree.operands[2 - condition.detail]
        return facts.applied(tree)

    def _split(self, tree: Expression, condition: Expression, facts: Facts) -> Expression:
        if self._work > 5 * _MOST_WORK:
            return tree
        is_top = condition is tree.operands[0]
        if (condition := facts.applied(condition)).is_constant and not is_top:
            return tree
        yes, no = tree.operands[1:] if is_top else (tree, tree)
        yes, no = self.pruned(yes, facts.given(condition, True)), self.pruned(no, facts.given(condition, False))
        return self._joined(condition, yes, no, facts)

    def _joined(self, condition: Expression, yes: Expression, no: Expression, facts: Facts) -> Expression:
        """One branch will do for both if it gives the same on the other's side, and is safe to run there."""
        for kept, other, side in ((no, yes, True), (yes, no, False)):
            if self._agree(kept, other, facts.given(condition, side)) and (kept is other or not _risky(kept)):
                return kept
        return CHOICE(condition, yes, no)

    def _agree(self, a: Expression, b: Expression, facts: Facts) -> bool:
        if a is b or self._work > 5 * _MOST_WORK:
            return a is b
        a, b = self._settled(a, facts), self._settled(b, facts)
        if a.operation is not CHOICE:
            a, b = b, a
        if a.operation is not CHOICE:
            return facts.are_equal(a, b)
        condition, yes, no = a.operands
        # Most trees differ, and a leaf shows that soonest.
        sides = sorted([(yes, True), (no, False)], key=lambda it: it[0].operation is CHOICE)
        return all(self._agree(branch, b, facts.given(condition, holds)) for branch, holds in sides)

    def _size(self, tree: Expression) -> int:
        """About its length in print."""
        if tree not in self._sizes:
            own = 4 if tree.operation is CHOICE or tree is UNFOLLOWED else 1
            self._sizes[tree] = own + sum(map(self._size, tree.operands))
        return self._sizes[tree]


def _risky(tree: Expression) -> set[Expression]:
    """The parts that could raise or loop for ever, if run where no path ran them."""
    risky: set[Expression] = set()
    for part in parts_of(tree):
        if part.operation.is_partial or part.operation in (FOR, WHILE) or not risky.isdisjoint(part.operands):
            risky.add(part)
    return risky


def _safe_conditions(tree: Expression) -> list[Expression]:
    risky = _risky(tree)
    return [it for it in parts_of(tree) if it.operation in (LESS, EQUAL) and it not in risky and not it.variables]


def _compact(tree: Expression) -> Expression:
    """With `and`, `or`, `min` and `max` in place of choices. They come last, as they hide conditions."""

    def step(part: Expression, operands: tuple[Expression, ...]) -> Expression:
        new = rebuilt(part, operands)
        return _compact_choice(*new.operands) if new.operation is CHOICE else new

    return rewritten(tree, step)


def _compact_choice(condition: Expression, yes: Expression, no: Expression) -> Expression:
    if condition.operation is LESS and {yes, no} == {*condition.operands} and yes.kind == no.kind == "integer":
        return (MIN if yes is condition.operands[0] else MAX)(*condition.operands)
    for test, inner, other in ((condition, yes, no), (NOT(condition), no, yes)):
        if inner.operation is not CHOICE or any(it.variables for it in parts_of(inner.operands[0])):
            continue  # a loop would have to be written twice
        if other is inner.operands[2]:
            return CHOICE(AND(test, inner.operands[0]), inner.operands[1], other)
        if other is inner.operands[1]:
            return CHOICE(OR(NOT(test), inner.operands[0]), other, inner.operands[2])
    return CHOICE(condition, yes, no)
