"""Users' own error functions, selection methods and sampling schemes, registered by name.

A scenario or a record only ever names one. Code runs only when its user imports it or passes `--plugin`.
"""

import hashlib
import importlib
import inspect
import logging
import pickle
import runpy
import sys
import traceback
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, Literal

from ..engine.errors import InputError, excerpt
from .arguments import flattened, tidy_name

PluginKind = Literal["error", "method", "scheme"]
KEYS: dict[PluginKind, str] = {"error": "problem.error", "method": "selection.method", "scheme": "sampling.scheme"}


@dataclass(frozen=True)
class Plugin:
    function: Callable[..., Any]
    source_hash: str
    """Of the function's own text."""
    hashes: Mapping[str, str] = field(default_factory=dict)
    """As a record stores them. Empty while its module may still define what it refers to."""

    def settled(self) -> Plugin:
        from .hashing import content_hash

        hashes = self.hashes or {"source_hash": self.source_hash, "content_hash": content_hash(self.function)}
        return replace(self, hashes=hashes)


Registry = dict[tuple[PluginKind, str], Plugin]
_registered: Registry = {}
_files: list[Path] = []
_decorated: list[tuple[PluginKind, str]] = []
"""What the latest plugin file has registered."""


def error_function[Function: Callable[..., Any]](function: Function, name: str | None = None) -> Function:
    """Register `function(output, expected) -> float` for `problem.error`. 0 is a pass; `output` may be None."""
    return _enter("error", function, name)


def selection_method[Function: Callable[..., Any]](function: Function, name: str | None = None) -> Function:
    """Register `function(errors, count, rng) -> rows` for `selection.method`. Draw only from `rng`."""
    return _enter("method", function, name)


def sampling_scheme[Function: Callable[..., Any]](function: Function, name: str | None = None) -> Function:
    """Register `function(generation, cases, rate, rng) -> case numbers` for `sampling.scheme`. Draw only from `rng`."""
    return _enter("scheme", function, name)


def _enter[Function: Callable[..., Any]](kind: PluginKind, function: Function, name: str | None) -> Function:
    key = kind, _allowed(kind, name or _own_name(function))
    _registered[key] = Plugin(function, _source_hash(function))
    _decorated.append(key)
    return function


def named(settings: Mapping[str, Any]) -> dict[str, str]:
    """A function may stand where its name would. Registers each that does, and gives the names by dotted key."""
    dotted = flattened(settings)
    return {key: _register(kind, dotted[key]) for kind, key in KEYS.items() if callable(dotted.get(key))}


def _register(kind: PluginKind, function: Callable[..., Any]) -> str:
    """Part of its hash is added to its name if others may share that."""
    plugin, name = Plugin(function, _source_hash(function)).settled(), _allowed(kind, _own_name(function))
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
    return metrics if kind == "error" else METHODS if kind == "method" else SCHEMES


def _allowed(kind: PluginKind, name: str) -> str:
    if tidy_name(name) in built_in(kind):
        raise InputError(f"{KEYS[kind]}: {excerpt(name)} is built in; give your function another name")
    return name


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
    """To follow a complaint about an unknown name, which after a plugin most often means a missing decorator."""
    decorator = {"error": error_function, "method": selection_method, "scheme": sampling_scheme}[kind]
    return f" (a plugin's function needs @{decorator.__name__} above it)" if _files else ""


def _blame(error: Exception) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if frame.filename != __file__ and "runpy" not in frame.filename]
    return (f"line {own[0].lineno}: " if own else "") + f"{type(error).__name__}: {error}"


def names(kind: PluginKind) -> list[str]:
    return [name for its_kind, name in _registered if its_kind == kind]


def function(kind: PluginKind, name: str) -> Callable[..., Any]:
    """The registered function, with whatever it raises turned into a message that names it."""
    registered = _registered[kind, name].function

    def guarded(*arguments: Any) -> Any:
        try:
            return registered(*arguments)
        except InputError:
            raise
        except Exception as error:
            raise InputError(f"{KEYS[kind]}: {excerpt(name)} failed: {_blame(error)}") from error

    return guarded


def in_use(settings: Mapping[str, Any]) -> dict[str, dict[str, str]]:
    """The name and the hashes of the plugin behind each of some dotted settings, as a record stores them."""
    return {
        key: {"name": settings[key], **_registered[kind, settings[key]].settled().hashes}
        for kind, key in KEYS.items()
        if (kind, settings.get(key)) in _registered
    }


def same_function(one: Mapping[str, str], other: Mapping[str, str]) -> bool:
    """By their stored hashes. A record may have only that of the function's own text."""
    key = "content_hash" if "content_hash" in one and "content_hash" in other else "source_hash"
    return one[key] == other[key]


def present_names(recorded: Mapping[str, Mapping[str, str]]) -> dict[str, str]:
    """The name that each of a record's plugins has in this process, which may be another."""
    found = {}
    for kind, key in KEYS.items():
        if key in recorded:
            name = recorded[key]["name"]
            matches = [it for it in names(kind) if same_function(_registered[kind, it].settled().hashes, recorded[key])]
            # Every partial has the same source hash, so that alone identifies nothing under another name.
            matches = [it for it in matches if name in (it, _own_name(_registered[kind, it].function))] or (
                matches if "content_hash" in recorded[key] else []
            )
            if not matches:
                fault = "has changed since the run was made" if (kind, name) in _registered else "is not loaded"
                raise InputError(f"its {key} {excerpt(name)} {fault}; pass the original with --plugin FILE.py")
            found[key] = name if name in matches else matches[-1]
    return found


@contextmanager
def standing_in(recorded: Mapping[str, Mapping[str, str]]) -> Iterator[str | None]:
    """Let a record's scenario load though its plugins are missing or changed. Yields what is wrong, if anything."""
    stand_ins: Registry = {}
    complaints: list[str] = []

    def refuse(*arguments: Any) -> Any:
        raise InputError(complaints[0])

    for kind, key in KEYS.items():
        if key in recorded:
            hashes = {name: value for name, value in recorded[key].items() if name != "name"}
            try:
                found = _registered[kind, present_names({key: recorded[key]})[key]].function
            except InputError as error:
                complaints.append(str(error))
                found = refuse
            stand_ins[kind, recorded[key]["name"]] = Plugin(found, hashes["source_hash"], hashes)
    with overlaid(stand_ins):
        yield complaints[0] if complaints else None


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


def pickled(
    make: Callable[..., Any], arguments: tuple[Any, ...], functions: Registry, used: Mapping[str, Mapping[str, str]]
) -> tuple[Any, ...]:
    """For the `__reduce__` of something that is made with plugins. Those that it uses travel with it."""
    import cloudpickle

    keys = [(kind, used[key]["name"]) for kind, key in KEYS.items() if key in used]
    return _unpickled, (cloudpickle.dumps((make, arguments, {key: functions[key] for key in keys})),)


def _unpickled(data: bytes) -> Any:
    make, arguments, functions = pickle.loads(data)
    with overlaid(functions):
        return make(*arguments)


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
