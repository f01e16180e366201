"""Keeps compiled kernels between runs. Numba's own cache can go stale, be mixed up by a race, or fail a run."""

import hashlib
import re
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import FunctionCache
from numba.core.registry import cpu_target
from platformdirs import user_cache_path

_RELATIVE_IMPORT = re.compile(r"^from (\.+)([\w.]+) import", re.MULTILINE)
_numba_config = threading.Lock()


class _Cache(FunctionCache):  # type: ignore[misc]
    def load_overload(self, signature: Any, context: Any) -> Any:
        """Two processes that save at once can give one file name to two signatures, and Numba does not check."""
        found = super().load_overload(signature, context)
        return found if found and found.signature.args == tuple(signature) else None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError):  # a full disk costs only another compile
            super().save_overload(signature, compiled)


def cache_for(function: Callable[..., Any]) -> _Cache | None:
    """None where the user's cache folder cannot be written."""
    folder = _folder(Path(function.__code__.co_filename))
    if folder is None:
        return None
    # Numba reads the folder from its settings, which go back so that users' own kernels keep theirs.
    with _numba_config:
        theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            return _Cache(function)
        finally:
            numba.config.CACHE_DIR = theirs


@cache
def _source_hash(source: Path) -> str:
    """Hash a module with all that it imports from the engine. Numba itself only watches the one file."""
    text = source.read_text(encoding="utf-8")
    imported = [
        source.parents[len(dots) - 1].joinpath(*module.split(".")).with_suffix(".py")
        for dots, module in _RELATIVE_IMPORT.findall(text)
    ]
    return _digest(text, *(_source_hash(path) for path in imported if path.exists()))


def _digest(*parts: str) -> str:
    return hashlib.sha256("".join(parts).encode()).hexdigest()[:16]


@cache
def _target() -> str:
    """A cluster's nodes share a home folder but not a processor, so they must not share file names either."""
    return _digest(numba.__version__, *cpu_target.target_context.codegen().magic_tuple())


@cache
def _folder(source: Path) -> Path | None:
    folder = user_cache_path("lexiscope") / f"{source.stem}-{_digest(_source_hash(source), _target())}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return None
    return folder
