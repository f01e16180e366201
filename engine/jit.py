"""Numba's compiler, with a cache that cannot go stale."""

import hashlib
import re
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from platformdirs import user_cache_path

Function = TypeVar("Function", bound=Callable[..., Any])

_RELATIVE_IMPORT = re.compile(r"^from (\.+)([\w.]+) import", re.MULTILINE)
_HELPER = {"error_model": "numpy", "_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
_numba_config = threading.Lock()


def kernel(function: Function, allocates: bool = True) -> Function:
    """Compile a function that Python calls. It runs without the GIL."""
    options = {"nogil": True, "error_model": "numpy", "_nrt": allocates}
    folder = _cache_folder(Path(function.__code__.co_filename))
    # Numba reads the folder while decorating; the setting goes back so that users' own kernels keep theirs.
    with _numba_config:
        theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            return cast(Function, numba.njit(function, cache=folder is not None, **options))
        finally:
            numba.config.CACHE_DIR = theirs


def bare_kernel(function: Function) -> Function:
    """A kernel that cannot allocate, and so need not count references."""
    return kernel(function, allocates=False)


def pasted(function: Function) -> Function:
    """A large part of one kernel. Numba compiles other helpers again at every level of calls, but this only once."""
    return cast(Function, numba.njit(function, inline="always"))


def inline(function: Function) -> Function:
    """Compile a helper into the kernels that call it. It counts no references, so it cannot allocate."""
    return cast(Function, numba.njit(function, forceinline=True, **_HELPER))


def called(function: Function) -> Function:
    """Like `inline`, for a large helper that should stay out of its callers' loops."""
    return cast(Function, numba.njit(function, forceinline=False, **_HELPER))


@cache
def _source_hash(source: Path) -> str:
    """Hash a module with all that it imports from the engine. Numba itself only watches the one file."""
    text = source.read_text(encoding="utf-8")
    imported = [
        source.parents[len(dots) - 1].joinpath(*module.split(".")).with_suffix(".py")
        for dots, module in _RELATIVE_IMPORT.findall(text)
    ]
    parts = [text, *(_source_hash(path) for path in imported if path.exists())]
    return hashlib.sha256("".join(parts).encode()).hexdigest()[:16]


@cache
def _cache_folder(source: Path) -> Path | None:
    """Where a module's kernels are kept, or None where the user's cache cannot be written."""
    folder = user_cache_path("lexiscope") / f"{source.stem}-{_source_hash(source)}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return None
    return folder


@contextmanager
def watch_compiling(report: Callable[[str], None]) -> Iterator[None]:
    """Call `report` with the name of each of our functions that starts compiling. Cached ones are not reported."""

    class Listener(event.Listener):  # type: ignore[misc]
        def on_start(self, started: Any) -> None:
            function = started.data["dispatcher"].py_func
            if function.__module__.startswith(__package__):
                report(function.__name__.strip("_").replace("_", " "))

        def on_end(self, ended: Any) -> None:
            pass

    with event.install_listener("numba:compile", Listener()):
        yield
