"""Ctrl-C and SIGTERM stop any command within two seconds.

Python acts on a signal only once a kernel has returned, which can take minutes. So a thread of our own hears of it
through the wake-up socket, and ends the process. Records are written so that this leaves them whole.
"""

import os
import signal
import socket
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from threading import Event, Thread
from typing import NoReturn

from .output import clear_progress, note

_SIGNALS = (signal.SIGINT, signal.SIGTERM)
_GRACE_SECONDS = 1.5


@dataclass
class Interruption:
    grace: float
    """The seconds that a command has to stop by itself."""
    advice: str = ""
    """How to go on, should it not."""
    status: int = 0
    """The exit status, 130 or 143, once a signal has come."""


def leave_now(status: int) -> NoReturn:
    """End the process, without waiting for threads that are in a kernel."""
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError, ValueError):
            stream.flush()
    os._exit(status)


def _watch(signals: socket.socket, interruption: Interruption, over: Event) -> None:
    while received := signals.recv(1):
        if received[0] in _SIGNALS and not over.wait(interruption.grace):
            # Saying so can block, on a pipe that nobody reads.
            farewell = Thread(target=_say_interrupted, args=(interruption.advice,), daemon=True)
            farewell.start()
            farewell.join(0.2)
            os._exit(128 + received[0])


def _say_interrupted(advice: str) -> None:
    with suppress(OSError, ValueError):
        clear_progress()
        note(f"Interrupted; {advice}" if advice else "Interrupted.")


@contextmanager
def watched_signals(grace: float = 0, advice: str = "") -> Iterator[Interruption]:
    """A signal ends the process, unless the block is left within `grace` seconds. An inner block takes over."""
    interruption, over = Interruption(grace, advice), Event()

    def handle(number: int, frame: object) -> None:
        interruption.status = 128 + number

    heard, told = socket.socketpair()
    told.setblocking(False)
    watcher = Thread(target=_watch, args=(heard, interruption, over), name="lexiscope-signals", daemon=True)
    watcher.start()
    with heard, told, ExitStack() as undo:
        undo.callback(watcher.join)
        undo.callback(told.shutdown, socket.SHUT_WR)
        if grace:
            undo.callback(over.set)
        undo.callback(signal.set_wakeup_fd, signal.set_wakeup_fd(told.fileno(), warn_on_full_buffer=False))
        for number in _SIGNALS:
            undo.callback(signal.signal, number, signal.signal(number, handle))
        yield interruption


@contextmanager
def deferred_signals() -> Iterator[Interruption]:
    """For a command that looks at `status` between pieces of work, and then saves and stops."""
    with watched_signals(_GRACE_SECONDS, "the same command goes on from what was saved.") as interruption:
        yield interruption
