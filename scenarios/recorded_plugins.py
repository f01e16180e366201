"""How records and pickles name the plugins that they use, and find them again in another process."""

import pickle
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from ..engine.errors import InputError, excerpt
from ..engine.functions import Function, Parameter
from .arguments import assigned
from .plugins import KEYS, KINDS, Plugin, PluginKind, Registry, chosen, names, overlaid, registered, same_function

Recorded = Mapping[str, Mapping[str, str]]
"""Plugins as a record stores them: by key, each one's name and hashes, and the names of any parameters."""


def in_use(settings: Mapping[str, Any]) -> dict[str, dict[str, str]]:
    used, document = {}, assigned({}, settings)
    for kind, (key, *_) in KINDS.items():
        for name in chosen(kind, document.get(key.partition(".")[0], {})):
            if name in names(kind):
                plugin = registered(kind, name)
                parameters = {"parameters": " ".join(plugin.entry.keys)} if plugin.entry.keys else {}
                used[key if kind in KEYS else f"{key}.{name}"] = {"name": name, **plugin.settled().hashes, **parameters}
    return used


def _entries(recorded: Recorded) -> Iterator[tuple[PluginKind, str, Mapping[str, str]]]:
    for kind, (own, *_) in KINDS.items():
        for key, plugin in recorded.items():
            if key == (own if kind in KEYS else f"{own}.{plugin['name']}"):
                yield kind, key, plugin


def _present_name(kind: PluginKind, recorded: Mapping[str, str]) -> str:
    """The name that a record's plugin has in this process. That of an operator or a measure must be the same."""
    name = recorded["name"]
    candidates = [it for it in names(kind) if kind in KEYS or it == name]
    matches = [it for it in candidates if same_function(registered(kind, it).settled().hashes, recorded)]
    # Every partial has the same source hash, so that alone identifies nothing under another name.
    matches = [it for it in matches if name in (it, registered(kind, it).entry.name)] or (
        matches if "content_hash" in recorded else []
    )
    if not matches:
        fault = "has changed since the run was made" if name in names(kind) else "is not loaded"
        what = KINDS[kind].key if kind in KEYS else kind
        raise InputError(f"its {what} {excerpt(name)} {fault}; pass the original with --plugin FILE.py")
    return name if name in matches else matches[-1]


def present_names(recorded: Recorded) -> dict[str, Any]:
    """The overrides that give a record's settings its plugins as this process has them."""
    found = {key: _present_name(kind, plugin) for kind, key, plugin in _entries(recorded)}
    renamed = {key: {**recorded[key], "name": name} for key, name in found.items()}
    return {key: name for key, name in found.items() if key in KEYS.values()} | unrecorded(renamed)


def unrecorded(recorded: Recorded) -> dict[str, None]:
    """The overrides that leave a parameter at its default where the record's function did not take it from a key."""
    return {
        f"{key.partition('.')[0]}.{name}": None
        for kind, key, plugin in _entries(recorded)
        if kind in ("method", "scheme")
        for name in registered(kind, plugin["name"]).entry.keys
        if name not in str(plugin.get("parameters", "")).split()
    }


@contextmanager
def standing_in(recorded: Recorded) -> Iterator[str | None]:
    """Let a record's scenario load though its plugins are missing or changed. Yields what is wrong, if anything."""
    stand_ins: Registry = {}
    complaints: list[str] = []
    for kind, _, plugin in _entries(recorded):
        try:
            entry = registered(kind, _present_name(kind, plugin)).entry
        except InputError as error:
            complaints.append(str(error))
            parameters = tuple(Parameter(name, Any, None) for name in str(plugin.get("parameters", "")).split())
            entry = Missing(_nothing, KINDS[kind].key, plugin["name"], parameters, complaint=complaints[0])
        hashes = {name: value for name, value in plugin.items() if name.endswith("_hash") or name == "signature"}
        stand_ins[kind, plugin["name"]] = Plugin(entry, hashes["source_hash"], hashes)
    with overlaid(stand_ins):
        yield complaints[0] if complaints else None


def _nothing(genome: object, rng: object) -> None:
    """It has a signature that an operator may have."""


@dataclass(frozen=True, eq=False)
class Missing(Function):
    """Takes a record's keys in place of a function that is not loaded."""

    complaint: str = ""

    def __call__(self, *given: Any, context: object = None) -> Any:
        raise InputError(self.complaint)


def pickled(
    make: Callable[..., Any], arguments: tuple[Any, ...], functions: Registry, used: Mapping[str, Mapping[str, str]]
) -> tuple[Any, ...]:
    """For the `__reduce__` of something that is made with plugins. Those that it uses travel with it."""
    import cloudpickle

    keys = [(kind, plugin["name"]) for kind, _, plugin in _entries(used)]
    return _unpickled, (cloudpickle.dumps((make, arguments, {key: functions[key] for key in keys})),)


def _unpickled(data: bytes) -> Any:
    make, arguments, functions = pickle.loads(data)
    with overlaid(functions):
        return make(*arguments)
