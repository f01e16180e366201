"""Tells whoever is waiting what is being compiled."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from numba.core import event

_watchers: list[Callable[[str], None]] = []
_statuses: list[Callable[[], str]] = []


def _report(name: str = "") -> None:
    for watcher in list(_watchers):
        watcher(_statuses[-1]() if _statuses else name)


class _Listener(event.Listener):  # type: ignore[misc]
    def on_start(self, started: Any) -> None:
        function = started.data["dispatcher"].py_func
        if (function.__module__ or "").startswith("lexiscope."):
            _report(function.__name__.strip("_").replace("_", " "))

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _Listener())


@contextmanager
def watch_compiling(report: Callable[[str], None]) -> Iterator[None]:
    """Call `report` with a line of progress whenever one of our functions starts compiling. Cached ones do not."""
    _watchers.append(report)
    try:
        yield
    finally:
        _watchers.remove(report)


@contextmanager
def announce(status: Callable[[], str]) -> Iterator[Callable[[], None]]:
    """Let `status` give that line, in place of the function's name. Yields a way to report it at other times."""
    _statuses.append(status)
    try:
        yield _report
    finally:
        _statuses.remove(status)
