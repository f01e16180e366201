"""A hash of a function's code and of every value and function of the user's that it refers to.

A function may keep a counter or a cache. So a container, and any name that the code assigns to, counts with what it
held when this process first hashed it.
"""

import copyreg
import hashlib
import logging
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from enum import Enum
from functools import cached_property, partial
from pathlib import Path, PurePath
from types import FunctionType, MappingProxyType, MethodType, ModuleType
from typing import Any

import numpy as np

from .code import read_code
from .libraries import is_installed

_ABSENT = object()
_ATOMS = (type(None), bool, int, float, complex, str, bytes)
_CONTAINERS = (list, tuple, deque, set, frozenset, dict, MappingProxyType)
_SURROUNDINGS = (Iterator, logging.Logger, type(os.environ))
_ORDERING_DEPTH = 3
_first_seen: dict[tuple[int, str], tuple[object, Any]] = {}
"""Each entry keeps its owner alive, so that no other object takes its id."""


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
        if kind is str or isinstance(value, PurePath):
            return repr(self._portable(str(value))), []
        if kind in _ATOMS:
            return hex(value) if kind is int else repr(value), []
        if isinstance(value, ModuleType):
            if is_installed(value):
                return value.__name__, []
            self._modules.setdefault(value, set())
            return "module", []
        if isinstance(value, FunctionType):
            return self._function(value)
        if isinstance(value, type):
            return (_library_name(value), []) if is_installed(value) else ("class", self._class_parts(value))
        if isinstance(value, MethodType):
            return "method", [value.__func__, value.__self__]
        if isinstance(value, partial):
            return "partial", [value.func, value.args, value.keywords]
        if isinstance(value, property):
            return "property", [value.fget]
        if isinstance(value, cached_property):
            return "property", [value.func]
        if isinstance(value, staticmethod | classmethod):
            return kind.__name__, [value.__func__]
        if isinstance(value, Enum):
            return value.name, [kind, value.value]
        own = [] if is_installed(kind) else [kind, *self._attributes(value)]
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
        if is_installed(function) and function is not self._root:
            wrapped = vars(function).get("__wrapped__")
            return _library_name(function), [wrapped] if wrapped else cells
        reading = read_code(code)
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
