"""Ctrl-C and SIGTERM stop a command at a point where its record is whole."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

_SIGNALS = (signal.SIGINT, signal.SIGTERM)


class Interruption:
    def __init__(self) -> None:
        self.status = 0
        """The exit status, 130 or 143, once a signal has come."""

    def exit_if_signalled(self) -> None:
        if self.status:
            raise SystemExit(self.status)


@contextmanager
def deferred_signals() -> Iterator[Interruption]:
    """Note the first signal for the caller to act on. A second one ends the process at once."""
    interruption = Interruption()

    def handle(number: int, frame: FrameType | None) -> None:
        interruption.status = 128 + number
        signal.signal(number, signal.SIG_DFL)

    before = [signal.signal(number, handle) for number in _SIGNALS]
    try:
        yield interruption
    finally:
        for number, handler in zip(_SIGNALS, before, strict=True):
            signal.signal(number, handler)
