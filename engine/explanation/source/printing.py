"""Prints an expression as the function `solve`. All goes through `ast`, so no text of a user's can become code."""

import ast
import math
import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import Any

from .expressions import FALSE, FOR, NONE, RESULT, TRUE, UNFOLLOWED, WHILE, Expression, Loop, Operation, parts_of
from .names import Names
from .operations import AND, CHOICE, EQUAL, LAZY, LESS, MAX, MIN, NOT, is_ordered
from .paths import Declined

MOST_LINES = 200
_TOO_MANY_LINES = f"its source would be over {MOST_LINES} lines long"
_WORTH_A_NAME, _TOO_LONG = 14, 80
"""In characters: an expression that is needed twice, and any expression."""
_OWN_NAMES = "solve", "math", "ValueError", "len", "min", "max", "range"

Scope = dict[Expression, str]
"""The values that have names so far."""


def printed(
    tree: Expression, inputs: Sequence[Expression], names: Sequence[str], guarded: Sequence[Expression]
) -> tuple[str, tuple[str, ...]]:
    """The text, and the names of its arguments. It raises if one of the `guarded` inputs is out of its bounds."""
    operations = dict.fromkeys(it.operation for it in parts_of(tree))
    helpers = list(dict.fromkeys(helper.strip() for it in operations for helper in it.helpers))
    words = [word for it in operations for word in re.findall(r"(?<![.{\w])[^\W\d]\w*", it.python)]
    words += [word for helper in helpers for word in re.findall(r"(?m)^def (\w+)", helper)]
    printer = _Printer(Names([*_OWN_NAMES, *words]))
    scope = {it: printer.names.new(name) for it, name in zip(inputs, names, strict=True)}
    body = [*_guard(guarded, scope), *printer.returning(tree, dict(scope))]
    arguments = ast.arguments(args=[ast.arg(name) for name in scope.values()])
    module = ast.fix_missing_locations(ast.Module([ast.FunctionDef("solve", arguments, body)]))
    text = "\n\n\n".join([*helpers, ast.unparse(module)]) + "\n"
    if text.count("\n") > MOST_LINES:
        raise Declined(_TOO_MANY_LINES)
    uses_math = any(isinstance(it, ast.Name) and it.id == "math" for it in ast.walk(ast.parse(text)))
    return "import math\n\n\n" * uses_math + text, tuple(scope.values())


def _guard(guarded: Sequence[Expression], scope: Scope) -> list[ast.stmt]:
    groups: dict[tuple[float, float], list[str]] = {}
    for it in guarded:
        groups.setdefault(it.bounds, []).append(scope[it] if it.kind in ("integer", "float") else f"len({scope[it]})")
    tests = [
        f"{low:.0f} <= {own[0] if len(own) == 1 else 'min({0}) <= max({0})'.format(', '.join(own))} <= {high:.0f}"
        for (low, high), own in groups.items()
    ]
    return [ast.If(_negated(_parsed(" and ".join(tests))), [_raising("out of range")])] if tests else []


def _raising(message: str) -> ast.stmt:
    return ast.Raise(ast.Call(ast.Name("ValueError"), [ast.Constant(message)]))


def _parsed(text: str) -> ast.expr:
    return ast.parse(text, mode="eval").body


def _negated(test: ast.expr) -> ast.expr:
    return ast.UnaryOp(ast.Not(), test)


def _assignment(name: str, value: ast.expr) -> ast.stmt:
    return ast.Assign([ast.Name(name)], value)


def _literal(value: Any) -> ast.expr:
    if isinstance(value, list | tuple):
        return (ast.List if isinstance(value, list) else ast.Tuple)([_literal(it) for it in value])
    if isinstance(value, range):
        return _parsed(repr(value))
    if isinstance(value, int | float) and value < 0:
        return ast.UnaryOp(ast.USub(), _literal(-value))
    return _parsed(f"math.{value}") if isinstance(value, float) and not math.isfinite(value) else ast.Constant(value)


@cache
def _form(operation: Operation, operands: int) -> str:
    return operation.form([f"_{place}" for place in range(operands)])


class _Filler(ast.NodeTransformer):
    def __init__(self, operands: Sequence[ast.expr]) -> None:
        self._operands = {f"_{place}": operand for place, operand in enumerate(operands)}

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return self._operands.get(node.id, node)


class _Printer:
    """Each method adds to `lines` the statements that must come before the value that it returns."""

    def __init__(self, names: Names) -> None:
        self.names = names
        self._uses = Counter[Expression]()
        self._lines = 0

    def _count_line(self) -> None:
        """Branches repeat what they share, so the whole text could take exponential time."""
        self._lines += 1
        if self._lines > MOST_LINES:
            raise Declined(_TOO_MANY_LINES)

    def _named(self, part: Expression, scope: Scope) -> str:
        self._count_line()
        scope[part] = self.names.numbered()
        return scope[part]

    def returning(self, tree: Expression, scope: Scope) -> list[ast.stmt]:
        self._count_line()
        if tree is UNFOLLOWED:
            return [_raising("no input took this path")]
        self._count_uses(tree, scope)
        lines: list[ast.stmt] = []
        if tree.operation is not CHOICE or tree in scope:
            value = self._value(tree, scope, lines, may_be_named=False)
            return [*lines, ast.Return(value)]
        condition, inner, rest = tree.operands
        if _weight(inner) > _weight(rest):
            condition, inner, rest = NOT(condition), rest, inner
        test = self._value(condition, scope, lines)
        return [*lines, ast.If(test, self.returning(inner, dict(scope))), *self.returning(rest, scope)]

    def _count_uses(self, tree: Expression, scope: Scope) -> None:
        self._uses = Counter()
        for part in parts_of(tree, skipped=scope):
            for place, operand in enumerate(part.operands):
                self._uses[operand] += part.operation.python.count(f"{{{place}}}") or 1

    def _value(self, part: Expression, scope: Scope, lines: list[ast.stmt], may_be_named: bool = True) -> ast.expr:
        if part in scope:
            return ast.Name(scope[part])
        if part.is_constant:
            return _literal(part.detail)
        if part.operation is RESULT:
            self._loop(Loop.of(part.operands[0].operands), scope, lines)
            return ast.Name(scope[part])
        value = self._lazy(part, scope, lines) if part.operation in LAZY else self._applied(part, scope, lines)
        longest = _WORTH_A_NAME if self._uses[part] > 1 else _TOO_LONG
        if not may_be_named or isinstance(value, ast.Name) or len(ast.unparse(value)) <= longest:
            return value
        lines.append(_assignment(self._named(part, scope), value))
        return ast.Name(scope[part])

    def _applied(self, part: Expression, scope: Scope, lines: list[ast.stmt]) -> ast.expr:
        operands = [self._value(it, scope, lines) for it in part.operands]
        value: ast.expr = _Filler(operands).visit(_parsed(_form(part.operation, len(operands))))
        if part.operation is NOT and isinstance(test := operands[0], ast.Compare):
            inner = part.operands[0]
            if inner.operation is EQUAL:
                return ast.Compare(test.left, [ast.NotEq()], test.comparators)
            if inner.operation is LESS and all(map(is_ordered, inner.operands)):
                return ast.Compare(
                    test.left, [ast.GtE() if isinstance(test.ops[0], ast.Lt) else ast.LtE()], test.comparators
                )
        if part.operation in (MIN, MAX) and isinstance(value, ast.Call) and all(map(is_ordered, part.operands)):
            pairs = zip(part.operands, operands, strict=True)
            lists = [
                own.args if it.operation is part.operation and isinstance(own, ast.Call) else [own] for it, own in pairs
            ]
            return ast.Call(value.func, [*lists[0], *lists[1]])
        if part.operation is LESS and part.operands[0].is_constant:
            return ast.Compare(operands[1], [ast.Gt()], operands[:1])
        return value

    def _lazy(self, part: Expression, scope: Scope, lines: list[ast.stmt]) -> ast.expr:
        """What might raise or loop must stay behind its condition, even if it needs statements."""
        test, arms = self._value(part.operands[0], scope, lines), part.operands[1:]
        risky: set[Expression] = set()
        for inner in parts_of(*arms, skipped=scope):
            if inner.operation.is_partial or inner.operation in (FOR, WHILE) or not risky.isdisjoint(inner.operands):
                risky.add(inner)
            elif self._uses[inner] > 1 and inner.operands and all(it in scope for it in inner.variables):
                self._value(inner, scope, lines)
        if part.operation is not CHOICE:
            arms = (arms[0], FALSE) if part.operation is AND else (TRUE, arms[0])
        before: list[list[ast.stmt]] = [[], []]
        yes, no = (self._value(arm, dict(scope), own) for arm, own in zip(arms, before, strict=True))
        if any(before):
            name = self._named(part, scope)
            lines.append(ast.If(test, [*before[0], _assignment(name, yes)], [*before[1], _assignment(name, no)]))
            return ast.Name(name)
        if part.operation is CHOICE:
            return ast.IfExp(test, yes, no)
        word, second = (ast.And, yes) if part.operation is AND else (ast.Or, no)
        sides = [it.values if isinstance(it, ast.BoolOp) and isinstance(it.op, word) else [it] for it in (test, second)]
        return ast.BoolOp(word(), [*sides[0], *sides[1]])

    def _loop(self, loop: Loop, scope: Scope, lines: list[ast.stmt]) -> None:
        self._count_line()
        names = [self.names.new(_word(it)) for it in loop.variables]
        for name, start in zip(names, loop.starts, strict=True):
            lines.append(_assignment(name, self._value(start, scope, lines)))
        over = None if loop.element is NONE else self._value(loop.over, scope, lines)
        own = dict(zip(loop.variables, names, strict=True))
        own |= {loop.element: self.names.new(_word(loop.element))} if over else {}
        inner = {it: name for it, name in scope.items() if it.variables.isdisjoint(own)} | own
        body: list[ast.stmt] = []
        test = ast.Constant(True) if over else self._value(loop.over, inner, body)
        if body:
            test, body = ast.Constant(True), [*body, ast.If(_negated(test), [ast.Break()])]
        rows = zip(names, loop.variables, loop.nexts, strict=True)
        changes = {name: self._value(new, inner, body) for name, old, new in rows if new is not old}
        body = [*body, *_all_at_once(changes)] or [ast.Pass()]
        lines.append(ast.For(ast.Name(own[loop.element]), over, body) if over else ast.While(test, body))
        scope |= {loop.result(place): name for place, name in enumerate(names)}


def _word(variable: Expression) -> str:
    return str(variable.detail).rstrip("0123456789_")


def _all_at_once(changes: dict[str, ast.expr]) -> list[ast.stmt]:
    """A line for each name that no other change still reads, and one for the rest together."""
    reads = {name: {it.id for it in ast.walk(value) if isinstance(it, ast.Name)} for name, value in changes.items()}
    lines, left = list[ast.stmt](), dict(changes)
    while free := next((it for it in left if all(it not in reads[other] for other in left if other != it)), None):
        lines.append(_assignment(free, left.pop(free)))
    together = ast.Assign([ast.Tuple([ast.Name(it) for it in left])], ast.Tuple(list(left.values())))
    return [*lines, together] if left else lines


def _weight(tree: Expression) -> int:
    """The lighter branch goes inside the `if`, which keeps the source flat."""
    return sum(it.operation is CHOICE for it in parts_of(tree)) - (tree is UNFOLLOWED)
