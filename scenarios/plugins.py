"""Users' own error functions, selection methods and sampling schemes, registered by name.

A scenario or a record only ever names one. Code runs only when its user imports it or passes `--plugin`.
"""

import hashlib
import inspect
import runpy
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, TypeVar

from ..engine.errors import InputError, excerpt
from .neighbours import importing_from

Kind = Literal["error", "method", "scheme"]
KEYS: dict[Kind, str] = {"error": "problem.error", "method": "selection.method", "scheme": "sampling.scheme"}
Function = TypeVar("Function", bound=Callable[..., Any])


@dataclass(frozen=True)
class Plugin:
    function: Callable[..., Any]
    source_hash: str


Registry = dict[tuple[Kind, str], Plugin]
_registered: Registry = {}
_files: list[Path] = []


def error_function(function: Function, name: str | None = None) -> Function:
    """Register `function(output, expected) -> float` for `problem.error`. 0 is a pass; `output` may be None."""
    register("error", function, name)
    return function


def selection_method(function: Function, name: str | None = None) -> Function:
    """Register `function(errors, count, rng) -> rows` for `selection.method`. Draw only from `rng`."""
    register("method", function, name)
    return function


def sampling_scheme(function: Function, name: str | None = None) -> Function:
    """Register `function(generation, cases, rate, rng) -> case numbers` for `sampling.scheme`. Draw only from `rng`."""
    register("scheme", function, name)
    return function


def register(kind: Kind, function: Callable[..., Any], name: str | None = None) -> str:
    from .schema.base import tidy_name
    from .schema.common import BUILT_IN

    name = name or getattr(function, "__name__", type(function).__name__)
    if tidy_name(name) in BUILT_IN[kind]:
        raise InputError(f"{KEYS[kind]}: {excerpt(name)} is built in; give your function another name")
    _registered[kind, name] = Plugin(function, _source_hash(function))
    return name


def _source_hash(function: Callable[..., Any]) -> str:
    try:
        source = inspect.getsource(function)
    except (OSError, TypeError):  # typed at a prompt, or not a plain function
        source = getattr(function, "__qualname__", type(function).__qualname__)
    return hashlib.sha256(source.encode()).hexdigest()[:16]


def load_plugin(path: Path) -> None:
    """Run a Python file, which registers its functions with the decorators above."""
    if not path.is_file():
        raise InputError(f"{path}: there is no such plugin file")
    try:
        with importing_from(path.resolve().parent):
            runpy.run_path(str(path))
    except Exception as error:
        raise InputError(f"{path}: {_blame(error)}") from error
    _files.append(path)


def hint(kind: Kind) -> str:
    """To follow a complaint about an unknown name, which after a plugin most often means a missing decorator."""
    decorator = {"error": error_function, "method": selection_method, "scheme": sampling_scheme}[kind]
    return f" (a plugin's function needs @{decorator.__name__} above it)" if _files else ""


def _blame(error: Exception) -> str:
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename != __file__]
    own = [frame for frame in frames if "runpy" not in frame.filename]
    return (f"line {own[0].lineno}: " if own else "") + f"{type(error).__name__}: {error}"


def names(kind: Kind) -> list[str]:
    return [name for its_kind, name in _registered if its_kind == kind]


def function(kind: Kind, name: str) -> Callable[..., Any]:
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
    """The name and source hash of the plugin behind each of some dotted settings, as a record stores them."""
    return {
        key: {"name": settings[key], "source_hash": _registered[kind, settings[key]].source_hash}
        for kind, key in KEYS.items()
        if (kind, settings.get(key)) in _registered
    }


@contextmanager
def standing_in(recorded: Mapping[str, Mapping[str, str]]) -> Iterator[str | None]:
    """Let a record's scenario load though its plugins are missing or changed. Yields what is wrong, if anything."""
    stand_ins: Registry = {}
    complaints: list[str] = []

    def refuse(*arguments: Any) -> Any:
        raise InputError(complaints[0])

    for kind, key in KEYS.items():
        if key in recorded:
            name, source_hash = recorded[key]["name"], recorded[key]["source_hash"]
            present = _registered.get((kind, name))
            if present is None or present.source_hash != source_hash:
                fault = "is not loaded" if present is None else "has changed since the run was made"
                complaints.append(f"its {key} {excerpt(name)} {fault}; pass the original with --plugin FILE.py")
                stand_ins[kind, name] = Plugin(refuse, source_hash)
    with overlaid(stand_ins):
        yield complaints[0] if complaints else None


def snapshot() -> Registry:
    return dict(_registered)


@contextmanager
def overlaid(functions: Registry) -> Iterator[None]:
    """Let some names stand for other functions for a while."""
    before = snapshot()
    _registered.update(functions)
    try:
        yield
    finally:
        _registered.update(before)
        for key in functions.keys() - before.keys():
            del _registered[key]


def exported() -> bytes:
    """Every registered function, to hand to this process's own workers. It is never stored."""
    import cloudpickle

    pickled: bytes = cloudpickle.dumps(_registered)
    return pickled


def adopt(functions: bytes) -> None:
    import cloudpickle

    _registered.update(cloudpickle.loads(functions))
