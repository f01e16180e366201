"""Checks on what scripts pass to the Python interface."""

from collections.abc import Mapping
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any

from ..engine.errors import InputError, excerpt

PathName = str | PathLike[str]


def as_path(name: str, value: PathName) -> Path:
    if not isinstance(value, str | PathLike):
        raise InputError(f"{name}: should be a path, not {excerpt(value)}")
    return Path(value)


def as_whole(name: str, value: object, least: int | None = 0) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise InputError(f"{name}: should be an integer, not {excerpt(value)}")
    if least is not None and int(value) < least:
        raise InputError(f"{name}: should be {least} or more, not {value}")
    return int(value)


def as_overrides(value: Mapping[str, Any] | None) -> Mapping[str, Any]:
    if value is not None and not (isinstance(value, Mapping) and all(isinstance(key, str) for key in value)):
        raise InputError(f'overrides: should be a dictionary such as {{"population": 200}}, not {excerpt(value)}')
    return value or {}
