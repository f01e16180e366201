"""A hash of a function's code and of every value and function of the user's that it refers to.

A function may keep a counter or a cache. So a container, and any name that the code assigns to, counts with what it
held when this process first hashed it.
"""

import ast
import copyreg
import dis
import hashlib
import linecache
import logging
import os
import sys
import sysconfig
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from enum import Enum
from functools import cache, cached_property, lru_cache, partial
from pathlib import Path, PurePath
from types import CodeType, FunctionType, MappingProxyType, MethodType, ModuleType
from typing import Any, NamedTuple

import numpy as np

_ABSENT = object()
_ATOMS = (type(None), bool, int, float, complex, str, bytes)
_CONTAINERS = (list, tuple, deque, set, frozenset, dict, MappingProxyType)
_SURROUNDINGS = (Iterator, logging.Logger, type(os.environ))
_ORDERING_DEPTH = 3
_first_seen: dict[tuple[int, str], tuple[object, Any]] = {}
"""Each entry keeps its owner alive, so that no other object takes its id."""
_Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
_LOOK_UPS = ("LOAD_ATTR", "LOAD_CONST")
_IDLE_FIELDS = ("annotation", "returns", "type_comment", "kind", "ctx")
_HERE = Path(__file__).resolve().parents[1]
_HOMES = (Path(sysconfig.get_path("stdlib")).resolve(), _HERE / "engine", _HERE / "scenarios")


def content_hash(function: Callable[..., Any]) -> str:
    survey = _Walk(function, set())
    survey.digest()
    return _Walk(function, survey.assigned).digest()


def _at_first(owner: object, name: str, read: Callable[[], Any]) -> Any:
    if (id(owner), name) not in _first_seen:
        _first_seen[id(owner), name] = owner, read()
    return _first_seen[id(owner), name][1]


class _Walk:
    def __init__(self, root: Callable[..., Any], changing: set[str]) -> None:
        self.assigned: set[str] = set()
        self._root, self._changing = root, changing
        self._names: set[str] = set()
        self._modules: dict[ModuleType, set[str]] = {}
        self._folders: set[str] = set()

    def digest(self) -> str:
        hashed, waiting = hashlib.sha256(), deque[Any]([self._root])
        seen: dict[int, tuple[int, object]] = {}
        while waiting:
            value = waiting.popleft()
            label, parts = (f"as {seen[id(value)][0]}", []) if id(value) in seen else self._described(value)
            if parts and not isinstance(value, tuple | frozenset):  # whether equal tuples are shared is up to Python
                seen[id(value)] = len(seen), value
            hashed.update(ascii((label, len(parts))).encode())
            waiting += parts
            if not waiting:
                waiting += self._used_of_modules()
        return hashed.hexdigest()[:16]

    def _used_of_modules(self) -> Iterator[Any]:
        """Only what some code names, so that the rest of a module may change."""
        for module, done in self._modules.items():
            names = self._names - done
            done |= names
            yield from self._entries(module, vars(module), filter(_is_ordinary, names))

    def _described(self, value: Any) -> tuple[str, list[Any]]:
        """A label, and the values that it is made of."""
        kind = type(value)
        if kind is str:
            return repr(self._portable(value)), []
        if isinstance(value, PurePath):
            return repr(self._portable(str(value)).replace(os.sep, "/")), []
        if kind in _ATOMS:
            return hex(value) if kind is int else repr(value), []
        if isinstance(value, ModuleType):
            if _is_installed(value):
                return value.__name__, []
            self._modules.setdefault(value, set())
            return "module", []
        if isinstance(value, FunctionType):
            return self._function(value)
        if isinstance(value, type):
            return (_library_name(value), []) if _is_installed(value) else ("class", self._class_parts(value))
        if isinstance(value, MethodType):
            return "method", [value.__func__, value.__self__]
        if isinstance(value, partial):
            return "partial", [value.func, value.args, value.keywords]
        if isinstance(value, property | cached_property):
            return "property", [value.fget if isinstance(value, property) else value.func]
        if isinstance(value, staticmethod | classmethod):
            return kind.__name__, [value.__func__]
        if isinstance(value, Enum):
            return value.name, [kind, value.value]
        own = [] if _is_installed(kind) else [kind, *self._attributes(value)]
        if isinstance(value, _CONTAINERS):
            return "object" if own else kind.__name__, [*own, *self._items(value)]
        if own:
            return "object", [*own, *value.__getnewargs__()] if issubclass(kind, _ATOMS) else own
        return _library_name(kind), _at_first(value, "", lambda: _state(value))

    def _function(self, function: FunctionType) -> tuple[str, list[Any]]:
        code, cells = function.__code__, []
        for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
            with suppress(ValueError):  # it is not filled yet
                cells += self._entries(cell, {name: cell.cell_contents}, [name])
        if _is_installed(function) and function is not self._root:
            wrapped = vars(function).get("__wrapped__")
            return _library_name(function), [wrapped] if wrapped else cells
        reading = _read_code(code)
        self.assigned |= reading.assigned
        self._names |= reading.names
        if file := function.__globals__.get("__file__"):
            self._folders |= {str(Path(file).absolute().parent), str(Path(file).resolve().parent)}
        used = self._entries(function.__globals__, function.__globals__, filter(_is_ordinary, reading.globals))
        defaults = function.__defaults__, function.__kwdefaults__
        return reading.text, [*defaults, *cells, *used, *self._attributes(function)]

    def _class_parts(self, kind: type) -> list[Any]:
        """Without the members that Python and `dataclass` add, which differ between versions."""

        def is_written(name: str, member: Any) -> bool:
            origin = member.__code__.co_qualname if isinstance(member, FunctionType) else ""
            return _is_ordinary(name) or name == "__call__" or origin == f"{kind.__qualname__}.{name}"

        names = {name for name, member in vars(kind).items() if is_written(name, member)}
        return [*kind.__bases__, *self._entries(kind, vars(kind), names | self._changing)]

    def _attributes(self, owner: object) -> list[Any]:
        state: Any = object.__getstate__(owner) if hasattr(owner, "__slots__") else getattr(owner, "__dict__", None)
        held = {**(state[0] or {}), **state[1]} if isinstance(state, tuple) else state or {}
        names = {name for name in held if not isinstance(getattr(type(owner), name, None), cached_property)}
        return self._entries(owner, held, {name for name in names if not name.endswith("__")} | self._changing)

    def _entries(self, owner: object, held: Mapping[str, Any], names: Iterable[str]) -> list[Any]:
        entries = []
        for name in sorted(names):
            read = partial(held.get, name, _ABSENT)
            if (value := _at_first(owner, name, read) if name in self._changing else read()) is not _ABSENT:
                entries += [name, value]
                self._names |= {value} if type(value) is str else set()  # it may be for `getattr`
        return entries

    def _items(self, container: Any) -> list[Any]:
        if isinstance(container, tuple):
            return list(container)
        if isinstance(container, Mapping):
            pairs = _at_first(container, "", lambda: list(container.items()))
            return sorted(pairs, key=lambda pair: self._order(pair[0]))
        items: list[Any] = _at_first(container, "", lambda: list(container))
        return sorted(items, key=self._order) if isinstance(container, set | frozenset) else items

    def _order(self, value: Any, depth: int = _ORDERING_DEPTH) -> str:
        """A set's own order, and that of a dictionary made from one, differs between processes."""
        if depth < _ORDERING_DEPTH and isinstance(value, set | frozenset | Mapping):  # it may hold its own holder
            return str(sorted(repr(item) for item in value if type(item) in _ATOMS))
        if isinstance(value, ModuleType):
            return value.__name__
        label, parts = self._described(value)
        return label + "".join(self._order(part, depth - 1) for part in parts if depth)

    def _portable(self, text: str) -> str:
        """A path beside the user's code is the same wherever that code is kept."""
        for folder in sorted(self._folders, key=len):
            if text == folder or text.startswith(folder + os.sep):
                return text.removeprefix(folder).replace(os.sep, "/")
        return text


def _is_ordinary(name: str) -> bool:
    return not (len(name) > 2 and name[0] == name[-1] == "_") and name != "_abc_impl"


def _library_name(thing: FunctionType | type) -> str:
    """Libraries move things between their private modules."""
    return f"{str(thing.__module__).partition('.')[0].lstrip('_')}.{thing.__qualname__}"


def _state(value: Any) -> list[Any]:
    """What an object of a library holds."""
    if isinstance(value, np.ndarray | np.generic):
        data = value.tolist() if value.dtype.hasobject else hashlib.sha256(value.tobytes()).digest()
        return [str(value.dtype), value.shape, data]
    if hasattr(type(value), "axes") and hasattr(type(value), "to_numpy"):  # from pandas
        return [value.to_numpy(), *map(list, value.axes)]
    if wrapped := getattr(value, "__dict__", {}).get("__wrapped__"):  # cached or compiled
        return [wrapped]
    if isinstance(value, _SURROUNDINGS):
        return []
    if isinstance(value, np.ufunc):
        return [value.__name__]
    try:
        reduce = copyreg.dispatch_table.get(type(value))
        reduced = reduce(value) if reduce else value.__reduce_ex__(4)
    except Exception:  # a lock or the like, which holds no data
        return []
    if isinstance(reduced, str):
        return [reduced]
    return [dict(part) if isinstance(part, dict) else part for part in reduced[1:3]]


class _Code(NamedTuple):
    """What a function's code says and which names it uses, whatever its layout, comments and version of Python."""

    text: str
    globals: frozenset[str]
    names: frozenset[str]
    """Any that it may look up in a module."""
    assigned: frozenset[str]
    """The names and attributes outside the function that a call may give other values."""


@cache
def _read_code(code: CodeType) -> _Code:
    steps = [step for part in _nested(code) for step in dis.get_instructions(part)]
    stores = ("STORE_GLOBAL",) if code.co_name in ("__init__", "__post_init__") else ("STORE_GLOBAL", "STORE_ATTR")
    assigned = {step.argval for step in steps if step.opname in stores}
    assigned |= {step.argval for step in steps if step.opname == "STORE_DEREF"} & set(code.co_freevars)
    node = _definition(code)
    return _Code(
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


def _is_installed(thing: FunctionType | ModuleType | type) -> bool:
    """A hash only names installed code."""
    if isinstance(thing, FunctionType):
        return _is_installed_file(thing.__globals__.get("__file__") or thing.__code__.co_filename)
    module = thing if isinstance(thing, ModuleType) else sys.modules.get(thing.__module__)
    if module is None:  # a plugin's modules are forgotten once it has loaded
        return False
    if file := vars(module).get("__file__"):
        return _is_installed_file(file)
    is_imported = module.__name__ != "__main__" and sys.modules.get(module.__name__) is module
    return is_imported and all(map(_is_installed_file, vars(module).get("__path__", ())))


@cache
def _is_installed_file(name: str) -> bool:
    path = Path(name).resolve()
    return not {"site-packages", "dist-packages"}.isdisjoint(path.parts) or any(map(path.is_relative_to, _HOMES))
