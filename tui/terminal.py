"""Works round how Textual treats a closed terminal, and standard error."""

import errno
import io
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, suppress
from types import FrameType
from typing import Any


class _Output(io.FileIO):
    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno != errno.EIO:
                raise
            return len(data)


@contextmanager
def closable_terminal() -> Iterator[None]:
    """Drop what is drawn on a closed terminal.

    Textual draws from a thread that dies of a failed write. Its queue then fills, and blocks the event loop for ever.
    """
    original = sys.__stderr__
    assert original is not None
    if not (os.name == "posix" and original.isatty()):
        yield
        return
    raw = _Output(original.fileno(), "w", closefd=False)
    with io.TextIOWrapper(io.BufferedWriter(raw), original.encoding, original.errors) as output:
        sys.__stderr__ = output  # type: ignore[misc]
        try:
            with redirect_stderr(output):
                yield
        finally:
            sys.__stderr__ = original  # type: ignore[misc]


def resume_only_on_a_terminal() -> None:
    """A hang-up also sends SIGCONT, on which Textual would start a second pair of input and output threads."""
    if hasattr(signal, "SIGCONT") and callable(resume := signal.getsignal(signal.SIGCONT)):

        def guarded(number: int, frame: FrameType | None) -> None:
            if os.isatty(0):
                resume(number, frame)

        signal.signal(signal.SIGCONT, guarded)


def let_workers_start() -> None:
    """A first worker process is handed the descriptor of `sys.stderr`, and Textual's stand-in for that gives -1."""
    with suppress(OSError):  # a stream that has none is passed over
        if sys.stderr.fileno() < 0:
            sys.stderr.fileno = lambda: 2  # type: ignore[method-assign]
