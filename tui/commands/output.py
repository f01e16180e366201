"""Results go to standard output or the user's files; progress and complaints go to standard error."""

import json
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from contextvars import ContextVar
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

from ...engine.errors import InputError
from ...scenarios.formats.files import write_text
from ..text import explain, printable

if TYPE_CHECKING:
    from rich.progress import Progress

_PLAIN_LINE_SECONDS = 5
_results: ContextVar[TextIO] = ContextVar("results")
_bars: list[Progress] = []


def results() -> TextIO:
    """Standard output, even while `only_results` holds."""
    return _results.get(sys.stdout)


@contextmanager
def only_results() -> Iterator[None]:
    """Send whatever else is printed to standard error."""
    token = _results.set(sys.stdout)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        _results.reset(token)


def say(text: str = "") -> None:
    print(printable(text), file=results(), flush=True)


def say_json(document: Any) -> None:
    print(json.dumps(document, indent=2, allow_nan=False), file=results(), flush=True)


def note(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def complain(text: str) -> None:
    note(f"lexiscope: {text}")


@contextmanager
def compile_progress() -> Iterator[None]:
    """Report kernels as they compile."""
    from ...engine.kernels.progress import watch_compiling

    last, shown = 0.0, ""

    def report(status: str) -> None:
        nonlocal last, shown
        if not last:
            note("Compiling kernels for this machine. This happens once.")
        if time.monotonic() - last > 1 and status != shown:
            note(f"  compiling: {status}")
            last, shown = time.monotonic(), status

    with watch_compiling(report):
        yield


def clear_progress() -> None:
    """Take down the bar and show the cursor again, for a process that ends in the middle of its work."""
    while _bars:
        _bars.pop().stop()


@contextmanager
def counting(what: str) -> Iterator[Callable[[int, int], None]]:
    """`progress`, for work that reports (done, total)."""
    with progress() as update:
        yield lambda done, total: update(done / total, f"{what} {done:,} of {total:,}")


@contextmanager
def progress() -> Iterator[Callable[[float, str], None]]:
    """Yields `update(share_done, status)`: a bar in a terminal, and otherwise a line every few seconds, if new."""
    if not sys.stderr.isatty():
        last, said = 0.0, ""

        def update(done: float, status: str) -> None:
            nonlocal last, said
            if status != said and time.monotonic() - last > _PLAIN_LINE_SECONDS:
                note(status)
                last, said = time.monotonic(), status

        yield update
        return

    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn

    columns = BarColumn(bar_width=16), TextColumn("{task.description}", markup=False)
    with Progress(*columns, console=Console(stderr=True), transient=True, refresh_per_second=5) as bar:
        _bars[:] = [bar]
        task = bar.add_task("starting", total=1)
        yield lambda done, status: bar.update(task, completed=done, description=printable(status))


@contextmanager
def writing_to(place: Path, remedy: str = "") -> Iterator[None]:
    """The system names no file when a disk is full."""
    try:
        yield
    except BrokenPipeError:
        raise  # a reader that has seen enough is no fault, and Typer leaves quietly
    except OSError as error:
        advice = f"; once that is mended: {remedy}" if remedy else ""
        raise InputError(f"{place}: cannot write: {explain(error)}{advice}") from error


def write_all(texts: Mapping[Path, str], overwrite: bool) -> None:
    """Nothing is written if any file holds something else, unless `overwrite`."""
    for path, text in texts.items():
        if not overwrite and _holds_data(path) and not _holds(path, text.encode()):
            raise InputError(f"{path}: this file exists, with other content; choose another name, or add --overwrite")
    for path, text in texts.items():
        with writing_to(path):
            if path.exists() and not _holds_data(path):
                path.write_bytes(text.encode())  # it may be a pipe or a device, which must not be replaced
            else:
                write_text(path.resolve(), text)


def _holds_data(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0


def _holds(path: Path, data: bytes) -> bool:
    return path.stat().st_size == len(data) and path.read_bytes() == data
