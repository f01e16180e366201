"""Rolls a chain of branches, each of which gives a list one item longer, back into a `while`.

Evolved programs loop in odd ways, such as by recursion or until the step limit, but their paths show the pattern.
"""

from .expressions import NONE, Expression, Loop, Operation, constant, substituted, variable
from .operations import ADD, AND, CHOICE, LENGTH, LESS, NOT, SUBTRACT

INTEGERS = Operation("list", "[{all}]", "vector_integer")
"""A list that a linear program submits. It may be empty."""
_APPEND = Operation("append", "{0} + [{1}]")
_FEWEST_PASSES = 4


def rolled(tree: Expression) -> Expression:
    if tree.operation is not CHOICE:
        return tree
    condition, yes, no = tree.operands
    return _loop(tree) or CHOICE(condition, rolled(yes), rolled(no))


def _items(leaf: Expression) -> tuple[Expression, ...] | None:
    if leaf.is_constant and leaf.kind == "vector_integer":
        return tuple(map(constant, leaf.detail))
    return leaf.operands if leaf.operation is INTEGERS else None


def _link(tree: Expression) -> tuple[Expression, tuple[Expression, ...], Expression] | None:
    """The condition for going on, the items if it fails, and what comes next."""
    if tree.operation is not CHOICE:
        return None
    condition, yes, no = tree.operands
    ways = ((condition, _items(no), yes), (NOT(condition), _items(yes), no))
    links = [(test, items, rest) for test, items, rest in ways if items is not None]
    return min(links, key=lambda it: len(it[1]), default=None)


def _loop(tree: Expression) -> Expression | None:
    links = []
    while link := _link(tree):
        links.append(link)
        tree = link[2]
    if len(links) <= _FEWEST_PASSES or len(links[2][1]) != len(links[0][1]) + 2:
        return None
    *before, first, second = links[2][1]
    value, items, step = variable("value", "integer"), variable("items", "vector_integer"), SUBTRACT(second, first)
    test = substituted(links[0][0], {first: value}) if not first.is_constant else NONE
    # The loop stands for a link only if running it that far gives that very link.
    passes, now, listed = 0, first, tuple(before)
    while passes < len(links) and links[passes][:2] == (substituted(test, {value: now}), listed):
        passes, now, listed = passes + 1, ADD(now, step), (*listed, now)
    if passes <= _FEWEST_PASSES:
        return None
    _, longest, rest = links[passes - 1]
    goes_on = AND(test, LESS(LENGTH(items), constant(len(longest) + (is_cut := _items(rest) == listed))))
    loop = Loop(goes_on, NONE, (items, value), (INTEGERS(*before), first), (_APPEND(items, value), ADD(value, step)))
    return (
        loop.result(0) if is_cut else CHOICE(substituted(test, {value: loop.result(1)}), rolled(rest), loop.result(0))
    )
