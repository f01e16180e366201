"""Keeps compiled kernels between runs, a file for each kernel and signature.

Numba's own cache watches only a kernel's own file, numbers its files without a lock, and fails a run over a bad one.
"""

import hashlib
import os
import pickle
import re
import shutil
import sys
import uuid
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import Any

import numba
from numba.core import serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.registry import cpu_target
from platformdirs import user_cache_path

MOST_BYTES, MOST_IDLE_SECONDS = 200_000_000, 60 * 24 * 3600

_RELATIVE_IMPORT = re.compile(r"^from (\.+)([\w.]+) import", re.MULTILINE)


class KernelCache(NullCache):  # type: ignore[misc]
    """A file that cannot be read or written costs only another compile."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._name = function.__qualname__
        # Loading a kernel imports its module by name, so a module that has moved must not find its old kernels.
        self._source_hash = function.__module__ + _source_hash(Path(function.__code__.co_filename))

    def path(self, signature: Any) -> Path:
        key = _digest(self._source_hash, _target(), str(tuple(signature)))
        return folder() / f"{self._name}-{key}.kernel"

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        try:
            # zlib's checksum catches a file that was emptied, cut or damaged, on which LLVM would abort the process.
            pickled = zlib.decompress(self.path(signature).read_bytes())
        except OSError, zlib.error:
            return None
        with suppress(OSError):
            self.path(signature).touch()
        return CompileResult._rebuild(context, *pickle.loads(pickled))

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if compiled.library.has_dynamic_globals:  # it holds an address in this process
            return
        path = self.path(signature)
        unfinished = path.with_suffix(f".{uuid.uuid4().hex}.part")
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            try:
                unfinished.write_bytes(zlib.compress(serialize.dumps(compiled._reduce()), 1))
                unfinished.replace(path)
            finally:
                unfinished.unlink(missing_ok=True)
            _prune(path.parent)


def folder() -> Path:
    """It does not depend on where Lexiscope is installed, so all of a user's environments share it."""
    return user_cache_path("lexiscope")


def is_writable() -> bool:
    with suppress(OSError):
        folder().mkdir(parents=True, exist_ok=True)
        (probe := folder() / f"{uuid.uuid4().hex}.unit").touch()  # on Windows, `os.access` ignores permissions
        probe.unlink(missing_ok=True)
        return True
    return False


def _prune(place: Path) -> None:
    """Loading a kernel renews its date, so what goes is what has long been unused. Its units' notes go with it."""
    dated = sorted(
        ((path.stat(), path) for path in place.iterdir() if path.suffix != ".unit"), key=lambda it: -it[0].st_mtime
    )
    sizes = accumulate(facts.st_size for facts, _ in dated)
    stale = [
        path
        for (facts, path), size in zip(dated, sizes, strict=True)
        if size > MOST_BYTES or dated[0][0].st_mtime - facts.st_mtime > MOST_IDLE_SECONDS
    ]
    for path in (*stale, *place.glob("*.unit")) if stale else ():
        (shutil.rmtree if path.is_dir() else os.unlink)(path)


def _unit_path(name: str) -> Path:
    return folder() / f"{_digest(name, _engine_hash(), _target())}.unit"


def has_unit(name: str) -> bool:
    return os.path.exists(_unit_path(name))  # noqa: PTH110 - this never raises


def note_unit(name: str) -> None:
    """Note that a group of kernels has been compiled."""
    with suppress(OSError):
        _unit_path(name).touch()


@cache
def _engine_hash() -> str:
    return _digest(*(path.read_text(encoding="utf-8") for path in sorted(Path(__file__).parents[1].rglob("*.py"))))


@cache
def _source_hash(source: Path) -> str:
    """Hash a module with all that it imports from the engine."""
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
    processor = cpu_target.target_context.codegen().magic_tuple()
    return _digest(sys.implementation.cache_tag, numba.__version__, *processor)
