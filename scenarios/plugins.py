"""Users' own error functions, selection methods, sampling schemes, operators, measures and instructions, by name.

A scenario or a record only ever names one. Code runs only when its user imports it or passes `--plugin`.
"""

import hashlib
import importlib
import inspect
import logging
import re
import runpy
import sys
import traceback
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, Literal, NamedTuple

from ..engine.errors import InputError, excerpt
from ..engine.functions import Function
from .arguments import flattened, tidy_name

PluginKind = Literal["error", "method", "scheme", "operator", "measure", "instruction"]


class Kind(NamedTuple):
    key: str
    """The key that names such a function, or the table in which its name is a key."""
    decorator: str
    given: int
    """How many arguments every such function gets."""


KINDS: dict[PluginKind, Kind] = {
    "error": Kind("problem.error", "error_function", 2),
    "method": Kind("selection.method", "selection_method", 3),
    "scheme": Kind("sampling.scheme", "sampling_scheme", 4),
    "operator": Kind("variation", "variation_operator", 2),
    "measure": Kind("measures.extra", "measure", 1),
    "instruction": Kind("program.instructions", "instruction", 3),
}
KEYS = {kind: it.key for kind, it in KINDS.items() if kind in ("error", "method", "scheme")}
"""The kinds of which a scenario has one. A record lists each of the others under `KEY.NAME`."""


@dataclass(frozen=True)
class Plugin:
    entry: Function
    source_hash: str
    """Of the function's own text."""
    hashes: Mapping[str, str] = field(default_factory=dict)
    """As a record stores them. Empty while its module may still define what it refers to."""

    @classmethod
    def of(cls, kind: PluginKind, function: Callable[..., Any]) -> Plugin:
        return cls(
            Function.of(function, KINDS[kind].key, KINDS[kind].given, _own_name(function)), _source_hash(function)
        )

    @property
    def function(self) -> Callable[..., Any]:
        return self.entry.call

    def settled(self) -> Plugin:
        from .hashing import content_hash

        hashes = self.hashes or {"source_hash": self.source_hash, "content_hash": content_hash(self.function)}
        if self.entry.key == KINDS["instruction"].key and "signature" not in hashes:
            from ..engine.user_instructions import signature_of

            hashes = {**hashes, "signature": signature_of(self.entry)}
        return replace(self, hashes=hashes)


Registry = dict[tuple[PluginKind, str], Plugin]
_registered: Registry = {}
_files: list[Path] = []
_decorated: list[tuple[PluginKind, str]] = []
"""What the latest plugin file has registered."""


def error_function[Plain: Callable[..., Any]](function: Plain, name: str | None = None) -> Plain:
    """Register `function(output, expected) -> float` for `problem.error`. 0 is a pass; `output` may be None."""
    return _enter("error", function, name)


def selection_method[Plain: Callable[..., Any]](function: Plain, name: str | None = None) -> Plain:
    """Register `function(errors, count, rng) -> rows` for `selection.method`. Draw only from `rng`."""
    return _enter("method", function, name)


def sampling_scheme[Plain: Callable[..., Any]](function: Plain, name: str | None = None) -> Plain:
    """Register `function(generation, cases, rate, rng) -> case numbers` for `sampling.scheme`. Draw only from `rng`."""
    return _enter("scheme", function, name)


def variation_operator[Plain: Callable[..., Any]](function: Plain, name: str | None = None) -> Plain:
    """Register `function(genome, rng) -> genome`, or one of two genomes, whose weight is `variation.NAME`."""
    return _enter("operator", function, name)


def measure[Plain: Callable[..., Any]](function: Plain, name: str | None = None) -> Plain:
    """Register `function(generation) -> a number, or a dictionary of them` for `measures.extra`."""
    return _enter("measure", function, name)


def instruction[Plain: Callable[..., Any]](function: Plain, name: str | None = None) -> Plain:
    """Register a function of up to three ints, floats and bools, with annotations, for `program.instructions`."""
    from .instruction_names import define

    define(replace(Plugin.of("instruction", function).entry, name=name or _own_name(function)))
    return _enter("instruction", function, name)


def _enter[Plain: Callable[..., Any]](kind: PluginKind, function: Plain, name: str | None) -> Plain:
    key = kind, _allowed(kind, name or _own_name(function))
    _registered[key] = Plugin.of(kind, function)
    _decorated.append(key)
    return function


def named(settings: Mapping[str, Any]) -> dict[str, Any]:
    """A function may stand where its name would. Registers each that does, and gives the names by dotted key."""
    dotted = flattened(settings)
    found: dict[str, Any] = {
        key: _register(kind, dotted[key]) for kind, key in KEYS.items() if callable(dotted.get(key))
    }
    measures = dotted.get(key := KINDS["measure"].key)
    if any(map(callable, measures := measures if isinstance(measures, list | tuple) else [measures])):
        found[key] = [_register("measure", it) if callable(it) else it for it in measures]
    return found


def _register(kind: PluginKind, function: Callable[..., Any]) -> str:
    """Part of its hash is added to its name if others may share that."""
    plugin, name = Plugin.of(kind, function).settled(), _allowed(kind, _own_name(function))
    holder, is_def = _registered.get((kind, name)), _is_one_of_a_kind(function)
    if not (holder and _is_one_of_a_kind(holder.function)):
        _registered[kind, name] = plugin  # a record without a content hash knows it only by this name
    elif is_def and (holder.function is function or same_function(holder.settled().hashes, plugin.hashes)):
        _registered[kind, name] = replace(plugin, hashes=holder.hashes and plugin.hashes)
    if not (is_def and _registered[kind, name].function is function):
        stem = _own_name(function.func if isinstance(function, partial) else function).strip("<>")
        name = f"{stem}-{plugin.hashes['content_hash'][:8]}"
        _registered[kind, name] = plugin
    return name


def _own_name(function: Callable[..., Any]) -> str:
    return getattr(function, "__name__", type(function).__name__)


def _is_one_of_a_kind(function: Callable[..., Any]) -> bool:
    """Whether it is a plain `def`, decorated or not, and so no lambda, closure, partial, method or object."""
    plain = inspect.unwrap(function)
    is_def = inspect.isfunction(plain) and plain.__name__.isidentifier() and not plain.__closure__
    return is_def and not isinstance(function, partial)


def built_in(kind: PluginKind) -> Collection[str]:
    from ..engine.problems.problem import Metric  # these load Numba
    from ..engine.selection.methods import METHODS
    from ..engine.selection.sampling import SCHEMES

    metrics = [metric.name.lower() for metric in Metric if metric != Metric.OUTPUT]
    names: dict[PluginKind, Collection[str]] = {"error": metrics, "method": METHODS, "scheme": SCHEMES}
    return names.get(kind, ())


def is_reserved(kind: PluginKind, key: str) -> bool:
    """Whether a key of the kind's table chooses functions, and so can be no parameter."""
    from ..engine.variation.operators import OPERATORS

    is_weight = kind == "operator" and any(key in operators for operators in OPERATORS.values())
    return is_weight or key == KINDS[kind].key.partition(".")[2]


_OPEN_NAMES = ("dalex", "plexicase", "individual", "ancestor-based")
"""Researchers have their own versions of these, which then stand in place of ours."""


def _allowed(kind: PluginKind, name: str) -> str:
    if kind == "operator" and not re.fullmatch(r"[A-Za-z][\w-]*", name):
        raise InputError(
            f"variation: {excerpt(name)} cannot be a key; give the decorator a name as its second argument"
        )
    if (tidy_name(name) in built_in(kind) and tidy_name(name) not in _OPEN_NAMES) or (
        kind == "operator" and _is_origin(name)
    ):
        raise InputError(f"{KINDS[kind].key}: {excerpt(name)} is built in; give your function another name")
    return name


def _is_origin(name: str) -> bool:
    from ..engine.generation import Origin

    return name.upper() in Origin.__members__


def _source_hash(function: Callable[..., Any]) -> str:
    try:
        source = inspect.getsource(function)
    except OSError, TypeError:  # typed at a prompt, or not a plain function
        source = getattr(function, "__qualname__", type(function).__qualname__)
    return hashlib.sha256(source.encode()).hexdigest()[:16]


def load_plugin(path: Path) -> None:
    """Run a Python file, which registers its functions with the decorators above."""
    if not path.is_file():
        raise InputError(f"{path}: there is no such plugin file")
    _decorated.clear()
    try:
        with _importing_from(path.resolve().parent):
            runpy.run_path(str(path.resolve()))
    except Exception as error:
        raise InputError(f"{path}: {_blame(error)}") from error
    _files.append(path)
    for kind, name in dict.fromkeys(_decorated):
        _registered[kind, name] = _registered[kind, name].settled()
        if _decorated.count((kind, name)) > 1:
            advice = "which stands for the last; give each its own, as the decorator's second argument"
            logging.getLogger(__name__).warning(f"{path}: several functions have the name {excerpt(name)}, {advice}")


def hint(kind: PluginKind) -> str:
    """To follow a complaint about an unknown name, which often means a missing file or decorator."""
    if not _files:
        return " (if it is your own, pass its file with --plugin FILE.py)"
    return f" (a plugin's function needs @{KINDS[kind].decorator} above it)"


def _blame(error: Exception) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if frame.filename != __file__ and "runpy" not in frame.filename]
    return (f"line {own[0].lineno}: " if own else "") + f"{type(error).__name__}: {error}"


def registered(kind: PluginKind, name: str) -> Plugin:
    return _registered[kind, name]


def names(kind: PluginKind) -> list[str]:
    return [name for its_kind, name in _registered if its_kind == kind]


def functions(kind: PluginKind) -> dict[str, Function]:
    """Every function of a kind that a scenario can name: the built-in ones that are plain functions, and users'."""
    from ..engine.selection.methods import METHODS

    own = {name: it.function for name, it in METHODS.items() if it.function and kind == "method"}
    return own | {name: replace(_registered[kind, name].entry, name=name) for name in names(kind)}


def chosen(kind: PluginKind, table: Mapping[str, Any]) -> list[str]:
    """The names that a scenario's table chooses. Any that is unknown stays as it was written."""
    if kind == "operator":
        return sorted(name for name in names(kind) if table.get(name, 0) not in (0, None))
    if kind == "instruction":
        return sorted({*names(kind)} & {*table.get("instructions", ())})
    value, known = table.get(KINDS[kind].key.partition(".")[2]), [*built_in(kind), *names(kind)]
    spellings = {tidy_name(name): name for name in known}
    written = [name for name in (value if isinstance(value, list | tuple) else [value]) if isinstance(name, str)]
    return list(dict.fromkeys(spellings.get(tidy_name(name), name) for name in written))


def same_function(one: Mapping[str, str], other: Mapping[str, str]) -> bool:
    """By their stored hashes. A record may have only that of the function's own text."""
    key = "content_hash" if "content_hash" in one and "content_hash" in other else "source_hash"
    return one[key] == other[key] and one.get("signature") == other.get("signature")


def snapshot() -> Registry:
    return {key: plugin.settled() for key, plugin in _registered.items()}


@contextmanager
def overlaid(functions: Registry) -> Iterator[None]:
    """Let some names stand for other functions for a while."""
    before = dict(_registered)
    _registered.update(functions)
    try:
        yield
    finally:
        _registered.update(before)
        for key in functions.keys() - before.keys():
            del _registered[key]


@contextmanager
def _importing_from(folder: Path) -> Iterator[None]:
    """Let a plugin import the files beside it, which are forgotten afterwards. Installed modules come first.

    cloudpickle sends a forgotten module whole, so workers need no file, and another plugin may use its name.
    """
    before = set(sys.modules)
    sys.path.append(str(folder))
    importlib.invalidate_caches()
    try:
        yield
    finally:
        new = {name: name.partition(".")[0] for name in sys.modules.copy().keys() - before}
        own = {top for top in new.values() if top not in before and _lives_in(folder, top)}
        for name, top in new.items():
            if top in own:
                del sys.modules[name]
        sys.path.remove(str(folder))


def _lives_in(folder: Path, name: str) -> bool:
    spec = getattr(sys.modules.get(name), "__spec__", None)
    places = (spec.submodule_search_locations or [spec.origin]) if spec else []
    return any(place and Path(place).parent == folder for place in places)
