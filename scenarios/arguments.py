"""What callers pass: checked arguments, names as people type them, and overrides with dotted keys."""

import os
import shlex
import tomllib
from collections.abc import Iterable, Mapping
from numbers import Integral
from pathlib import Path
from typing import Any

from ..engine.errors import InputError, excerpt

PathName = str | os.PathLike[str]


def as_path(name: str, value: PathName) -> Path:
    if not isinstance(value, str | os.PathLike):
        raise InputError(f"{name}: should be a path, not {excerpt(value)}")
    return Path(value)


def as_whole(name: str, value: object, least: int | None = 0) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise InputError(f"{name}: should be an integer, not {excerpt(value)}")
    if least is not None and int(value) < least:
        raise InputError(f"{name}: should be {least} or more, not {value}")
    return int(value)


def as_texts(name: str, value: object) -> list[str]:
    texts = [value] if isinstance(value, str) else value
    if not (isinstance(texts, list | tuple) and all(isinstance(text, str) for text in texts)):
        raise InputError(f"{name}: should be a list of texts, not {excerpt(value)}")
    return list(texts)


def as_overrides(value: Mapping[str, Any] | None) -> Mapping[str, Any]:
    if value is not None and not (isinstance(value, Mapping) and all(isinstance(key, str) for key in value)):
        raise InputError(f'overrides: should be a dictionary such as {{"population": 200}}, not {excerpt(value)}')
    return value or {}


def shell_word(value: object, system: str = os.name) -> str:
    """A value as the user must type it. On Windows, only double quotes suit both cmd and PowerShell."""
    quoted = shlex.quote(text := str(value))
    return '"{}"'.format(text.replace('"', '""')) if system == "nt" and quoted != text else quoted


def parse_value(text: str) -> Any:
    """A TOML value, where a bare word is a string."""
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except ValueError, RecursionError:
        return text.strip()


def parse_assignments(assignments: Iterable[str]) -> dict[str, Any]:
    pairs = [assignment.partition("=") for assignment in assignments]
    for key, equals, _ in pairs:
        if not equals or not key.strip():
            raise InputError(f"--set {excerpt(key)}: write KEY=VALUE, such as population=500")
    return {key.strip(): parse_value(value) for key, _, value in pairs}


def assigned(document: Mapping[str, Any], dotted: Mapping[str, Any]) -> dict[str, Any]:
    """The document with some dotted keys set."""
    result = dict(document)
    for key, value in dotted.items():
        for part in reversed(key.split(".", 3)):
            value = {part: value}
        result = layered(result, value)
    return result


def flattened(document: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    dotted: dict[str, Any] = {}
    for key, value in document.items():
        dotted |= flattened(value, f"{prefix}{key}.") if isinstance(value, Mapping) else {f"{prefix}{key}": value}
    return dotted


def layered(*documents: Mapping[str, Any]) -> dict[str, Any]:
    """Later documents win, key by key. A value of None takes the key away."""
    merged: dict[str, Any] = {}
    for document in documents:
        for key, value in document.items():
            if value is None:
                merged.pop(key, None)
            elif isinstance(value, Mapping):
                merged[key] = layered(merged[key] if isinstance(merged.get(key), Mapping) else {}, value)
            else:
                merged[key] = value
    return merged


def tidy_name(name: Any) -> Any:
    return name.strip().casefold().replace("_", "-").replace(" ", "-") if isinstance(name, str) else name
