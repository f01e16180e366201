"""Keeps compiled kernels between runs, a file for each kernel and signature.

Numba's own cache watches only a kernel's own file, numbers its files without a lock, and fails a run over a bad one.
"""

import hashlib
import pickle
import re
import sys
import uuid
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core import serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.registry import cpu_target
from platformdirs import user_cache_path

_RELATIVE_IMPORT = re.compile(r"^from (\.+)([\w.]+) import", re.MULTILINE)


class KernelCache(NullCache):  # type: ignore[misc]
    """A file that cannot be read or written costs only another compile."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._name = function.__qualname__
        self._source_hash = _source_hash(Path(function.__code__.co_filename))

    def path(self, signature: Any) -> Path:
        key = _digest(self._source_hash, _target(), str(tuple(signature)))
        return user_cache_path("lexiscope") / f"{self._name}-{key}.kernel"

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        try:
            # zlib's checksum catches a file that was emptied, cut or damaged, on which LLVM would abort the process.
            pickled = zlib.decompress(self.path(signature).read_bytes())
        except (OSError, zlib.error):
            return None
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
