"""Takes away the protections that a fitted program's operations never need on some rows."""

import math
from collections.abc import Callable, Container, Mapping, Sequence
from typing import Any

from ...problems.values import LARGEST_INTEGER
from .expressions import CONSTANT, INPUT, UNFOLLOWED, Expression, Operation, meaning, parts_of, rebuilt, rewritten
from .push.scalars import ABS, EXP, FINITE, RATIO

type Plain = Mapping[str, Sequence[Callable[..., Expression]]]
"""By an operation's name, what might stand for it, plainest first."""

_LOG, _ROOT, _ASIN, _ACOS, _LOG10 = (
    Operation(f"plain {name}", f"math.{name}({{all}})", "float", is_partial=True)
    for name in ("log", "sqrt", "asin", "acos", "log10")
)

_MODERATE = Operation(
    "moderate",
    "checked({0})",
    "float",
    ("def checked(x):\n    if not abs(x) <= 1e8:\n        raise ValueError('out of range')\n    return x",),
    bounds=lambda _: (-1e8, 1e8),
    is_partial=True,
)
"""Raising well within the limit spares every later operation its own."""
_SENSITIVE = ("ratio or one", "ln or zero")
"""For these a tiny last operand is not like 0."""
_NEVER_MET: Plain = {
    "tame": [lambda a: a if a.bounds.size <= LARGEST_INTEGER else _MODERATE(a)],
    "finite": [lambda a: a if a.bounds.size < math.inf else FINITE(a)],
    "capped exp": [EXP],
}
PROTECTIONS: Plain = {
    **dict.fromkeys(("tame", "moderate", "finite", "bounded"), (lambda a: a,)),
    "capped exp": [EXP],
    **dict.fromkeys(("ln or zero", "log"), (_LOG, lambda a: _LOG(ABS(a)))),
    **dict.fromkeys(("root or zero", "sqrt"), (_ROOT,)),
    "choice": [lambda _, yes, no: yes, lambda _, yes, no: no],
    "clamp": [lambda a: a],
    "ratio or one": [RATIO],
    "asin or zero": [_ASIN],
    "acos or zero": [_ACOS],
    "log10 or zero": [_LOG10],
}


def without_idle_limits(tree: Expression, rows: Sequence[Sequence[Any]]) -> Expression:
    """Without the limits that bounds rule out. A float below 10^-10 stays, where that is only rounding."""
    return plainly(
        tree, rows, _NEVER_MET, {it.operands[-1] for it in parts_of(tree) if it.operation.name in _SENSITIVE}
    )


def plainly(
    tree: Expression, rows: Sequence[Sequence[Any]], plain: Plain, kept: Container[Expression] = ()
) -> Expression:
    """It gives just the same on those rows. A tree with a loop stays as it is."""
    parts = list(parts_of(tree))
    if any(it.variables for it in parts):
        return tree
    columns: dict[Expression, list[Any]] = {UNFOLLOWED: [math.nan] * len(rows)}

    def column(root: Expression) -> list[Any]:
        for part in parts_of(root, skipped=columns):
            if part.operation is CONSTANT or part.operation is INPUT:
                columns[part] = [part.detail if part.is_constant else row[part.detail] for row in rows]
            else:
                columns[part] = _applied(meaning(part.operation), [columns[it] for it in part.operands])
        return columns[root]

    def step(part: Expression, operands: tuple[Expression, ...]) -> Expression:
        trials = (each(*operands) for each in plain.get(part.operation.name, ()) if part not in kept)
        return next((it for it in trials if column(it) == column(part)), None) or rebuilt(part, operands)

    return rewritten(tree, step)


def _applied(function: Callable[..., Any], columns: list[list[Any]]) -> list[Any]:
    """With NaN where it raises, which may be on a branch that the row does not take."""
    values = [math.nan] * len(columns[0])
    for row, operands in enumerate(zip(*columns, strict=True)):
        try:
            values[row] = function(*operands)
        except ArithmeticError, LookupError, ValueError, TypeError:
            continue
    return values
