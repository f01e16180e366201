"""What a function's code says and which names it uses, whatever its layout, comments and version of Python."""

import ast
import dis
import linecache
from collections.abc import Iterator
from functools import cache, lru_cache
from types import CodeType
from typing import Any, NamedTuple

_Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
_LOOK_UPS = ("LOAD_ATTR", "LOAD_METHOD", "LOAD_CONST")
_IDLE_FIELDS = ("annotation", "returns", "type_comment", "kind", "ctx")


class Reading(NamedTuple):
    text: str
    globals: frozenset[str]
    names: frozenset[str]
    """Any that it may look up in a module."""
    assigned: frozenset[str]
    """The names and attributes outside the function that a call may give other values."""


@cache
def read_code(code: CodeType) -> Reading:
    steps = [step for part in _nested(code) for step in dis.get_instructions(part)]
    stores = ("STORE_GLOBAL",) if code.co_name in ("__init__", "__post_init__") else ("STORE_GLOBAL", "STORE_ATTR")
    assigned = {step.argval for step in steps if step.opname in stores}
    assigned |= {step.argval for step in steps if step.opname == "STORE_DEREF"} & set(code.co_freevars)
    node = _definition(code)
    return Reading(
        repr(_outline([node.args, node.body]) if node else _compiled(code)),
        frozenset(step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_NAME")),
        frozenset(step.argval for step in steps if step.opname in _LOOK_UPS and isinstance(step.argval, str)),
        frozenset(assigned),
    )


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def _definition(code: CodeType) -> _Definition | None:
    linecache.checkcache(code.co_filename)
    found = _definitions("".join(linecache.getlines(code.co_filename))).get((code.co_name, code.co_firstlineno), [])
    if len(found) > 1:  # lambdas on one line: the innermost whose body holds all of the code
        steps = [step for step in dis.get_instructions(code) if step.positions and step.positions.end_col_offset]
        found = [node for node in found if all(_holds(node, step) for step in steps)]
        if not steps:  # Python 3.12 gives no place to a lambda that only returns a constant
            last = code.co_consts[-1]
            found = [node for node in found if isinstance(node.body, ast.Constant) and node.body.value == last]
    return found[-1] if found else None


def _holds(node: _Definition, step: dis.Instruction) -> bool:
    assert step.positions
    # Some versions of Python place a lambda's return at its keyword.
    part = node.body if isinstance(node, ast.Lambda) and not step.opname.startswith("RETURN") else node
    place = step.positions.lineno or 0, step.positions.col_offset or 0
    return (part.lineno, part.col_offset) <= place < (part.end_lineno or 0, part.end_col_offset or 0)


@lru_cache(maxsize=16)
def _definitions(source: str) -> dict[tuple[str, int], list[_Definition]]:
    """By name and first line, the outer before the inner."""
    found: dict[tuple[str, int], list[_Definition]] = {}
    try:
        tree = ast.parse(source)
    except SyntaxError:  # the file is being edited
        return found
    for node in ast.walk(tree):
        if isinstance(node, ast.Lambda):
            found.setdefault(("<lambda>", node.lineno), []).append(node)
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            found[node.name, min(part.lineno for part in (node, *node.decorator_list))] = [node]
    return found


def _outline(node: Any) -> Any:
    """Without docstrings and annotations, and without empty fields, of which each version of Python has more."""
    if isinstance(node, list):
        return [_outline(it) for it in node if not (isinstance(it, ast.Expr) and isinstance(it.value, ast.Constant))]
    if not isinstance(node, ast.AST):
        return node
    fields = [(name, value) for name, value in ast.iter_fields(node) if name not in _IDLE_FIELDS]
    return type(node).__name__, [(name, _outline(value)) for name, value in fields if value not in (None, [])]


def _compiled(value: Any) -> Any:
    """For code that was typed at a prompt, and so has no source."""
    if isinstance(value, CodeType):
        return value.co_code, value.co_names, value.co_varnames, [*map(_compiled, value.co_consts)]
    return sorted(map(repr, value)) if isinstance(value, frozenset) else value
