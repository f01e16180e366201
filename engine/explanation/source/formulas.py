"""A regression as a SymPy expression and as LaTeX. SymPy is slow to import, so import this only when asked."""

import operator
import re
from collections.abc import Callable, Sequence
from typing import Any

import sympy
from sympy import Abs, Eq, Ne, Piecewise
from sympy.printing.latex import LatexPrinter
from sympy.printing.str import StrPrinter

from .expressions import INPUT, NONE, UNFOLLOWED, Expression, parts_of
from .operations import EQUAL
from .protections import PROTECTIONS, plainly

_MOST_PARTS = 2000
_LARGEST = sympy.Integer(10**12)
_ESCAPES = {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}


def _number(value: Any) -> Any:
    return value if isinstance(value, sympy.Expr) else Piecewise((1, value), (0, True))


def _truth(value: Any) -> Any:
    return Ne(value, 0) if isinstance(value, sympy.Expr) else value


def _either(condition: Any, yes: Any, no: Any) -> Any:
    return Piecewise((yes, condition), (no, True))


def _unevaluated(function: Any) -> Callable[..., Any]:
    """SymPy would spend seconds on trying to order the operands."""
    return lambda *operands: function(*operands, evaluate=False)


def _clamped(x: Any) -> Any:
    return _MAX(-_LARGEST, _MIN(x, _LARGEST))


def _truncated(x: Any) -> Any:
    return sympy.sign(x) * sympy.floor(Abs(x))


_MIN, _MAX = _unevaluated(sympy.Min), _unevaluated(sympy.Max)
_OF_NUMBERS: dict[str, Callable[..., Any]] = {
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "negate": operator.neg,
    "less": sympy.Lt,
    "at most": sympy.Le,
    "equal": Eq,
    "min": _MIN,
    "max": _MAX,
    "abs": Abs,
    "modulo": sympy.Mod,
    "integer": _truncated,
    "whole": _truncated,
    "floor quotient": lambda a, b: sympy.floor(a / b),
    "quotient": lambda a, b: _truncated(a / b),
    "float": lambda a: a,
    **dict.fromkeys(("ratio", "divide"), operator.truediv),
    **dict.fromkeys(("clamp", "bounded"), _clamped),
    **{name: getattr(sympy, name) for name in ("sin", "cos", "tan", "atan", "exp", "floor", "ceiling")},
    **{f"plain {name}": getattr(sympy, name) for name in ("log", "sqrt", "asin", "acos")},
    "plain log10": lambda a: sympy.log(a, 10),
    # Protections that some case needs.
    "moderate": lambda a: a,
    "tame": lambda a: _either(Abs(a) < 1e-10, 0, _clamped(a)),
    "capped exp": lambda a: sympy.exp(_MIN(a, 700)),
    "ratio or one": lambda a, b: _either(Eq(b, 0), 1, a / b),
    **dict.fromkeys(("ln or zero", "log"), lambda a: _either(Eq(a, 0), 0, sympy.log(Abs(a)))),
    "root or zero": lambda a: sympy.sqrt(_MAX(a, 0)),
    "sqrt": lambda a: sympy.sqrt(Abs(a)),
    "asin or zero": lambda a: _either(Abs(a) <= 1, sympy.asin(a), 0),
    "acos or zero": lambda a: _either(Abs(a) <= 1, sympy.acos(a), 0),
    "log10 or zero": lambda a: Piecewise((sympy.log(a, 10), a > 0), (0, a < 0), (-_LARGEST, True)),
}
_OF_TRUTHS: dict[str, Callable[..., Any]] = {"not": sympy.Not, "and": sympy.And, "or": sympy.Or}


def formula_of(tree: Expression, rows: Sequence[Sequence[Any]], names: Sequence[str]) -> Any:
    """Protections that none of the rows need are left out. None if it is too long, or is not mathematics.

    An input is the symbol of its name, and `[colour=red]` is 1 for that category and else 0.
    """
    tree = plainly(tree, rows, PROTECTIONS)
    done: dict[Expression, Any] = {NONE: sympy.nan, UNFOLLOWED: sympy.nan}
    sizes = dict.fromkeys(done, 1)
    for part in parts_of(tree, skipped=done):
        sizes[part] = 1 + sum(sizes[it] for it in part.operands)
        if sizes[part] > _MOST_PARTS:
            return None
        try:
            done[part] = _converted(part, [done[it] for it in part.operands], names)
        except TypeError, ValueError:  # SymPy refuses to compare what it takes for complex or infinite
            return None
        if done[part] is None:
            return None
    return _number(done[tree])


def _converted(part: Expression, operands: list[Any], names: Sequence[str]) -> Any:
    name, value = part.operation.name, part.detail
    if part.operation is INPUT:
        return sympy.Symbol(names[value])
    if part.is_constant:
        if isinstance(value, str):
            return sympy.Symbol(value)
        if not isinstance(value, int | float):
            return None
        return sympy.Integer(int(value)) if abs(value) < 1e15 and value == int(value) else sympy.Float(value)
    if part.operation is EQUAL and part.operands[0].kind == "string":
        return sympy.Symbol("[{}={}]".format(*operands)) if all(it.is_Symbol for it in operands) else None
    if name == "choice":
        return _either(_truth(operands[0]), *map(_number, operands[1:]))
    if name == "integer" and part.operands[0].kind == "boolean":
        return operands[0]
    if name in _OF_TRUTHS:
        return _OF_TRUTHS[name](*map(_truth, operands))
    return _OF_NUMBERS[name](*map(_number, operands)) if name in _OF_NUMBERS else None


def _rounded(number: Any) -> Any:
    """Twelve digits drop the noise that SymPy's own sums and products leave."""
    return sympy.Float(str(sympy.Float(number, 12)), 15)


class _Text(StrPrinter):  # type: ignore[misc]
    def _print_Float(self, number: Any) -> Any:
        return super()._print_Float(_rounded(number))

    def _print_Symbol(self, symbol: Any) -> Any:
        is_clear = symbol.name.isidentifier() or re.fullmatch(r"\[[^][]*\]", symbol.name)
        return symbol.name if is_clear else f"`{symbol.name}`"


class _Latex(LatexPrinter):  # type: ignore[misc]
    def _print_Float(self, number: Any) -> Any:
        return super()._print_Float(_rounded(number))


def text_of(formula: Any) -> str:
    """A name that could be read as several, or as arithmetic, stands in backticks."""
    return str(_Text({"full_prec": False}).doprint(formula))


def latex_of(formula: Any) -> str:
    """Without dollar signs."""
    names = {it: _name_in_latex(it.name) for it in formula.free_symbols}
    return str(_Latex({"symbol_names": names, "mul_symbol": r"\,"}).doprint(formula))


def _name_in_latex(name: str) -> str:
    if found := re.fullmatch(r"([A-Za-z])([0-9]*)", name):
        return f"{found[1]}_{{{found[2]}}}" if found[2] else name
    text = re.sub(r"[\\^~#$%&_{}]", lambda it: _ESCAPES.get(it[0], f"\\{it[0]}"), " ".join(name.split()))
    return rf"\text{{{text}}}"
