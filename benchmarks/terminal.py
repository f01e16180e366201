"""The real `lexiscope` command in a pseudo-terminal, timed from outside."""

import os
import pty
import re
import select
import subprocess
import sys
import termios
import time
from collections.abc import Sequence
from typing import Self

_ESCAPES = re.compile(rb"\x1b\[[0-?]*[ -/]*[@-~]")
_PATIENCE_SECONDS = 300


class Terminal:
    def __init__(self, arguments: Sequence[str], size: tuple[int, int] = (120, 40)) -> None:
        self._ours, theirs = pty.openpty()
        termios.tcsetwinsize(theirs, size[::-1])
        command = [sys.executable, "-c", "from lexiscope.tui.commands import main; main()", *arguments]
        environment = os.environ | {"TERM": "xterm-256color", "COLUMNS": str(size[0]), "LINES": str(size[1])}
        self._since = time.perf_counter()
        self._process = subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=environment)
        os.close(theirs)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self._process.terminate()
        while self._process.poll() is None:
            self._read(0.1)
        os.close(self._ours)

    def press(self, keys: str) -> Self:
        self._since = time.perf_counter()
        os.write(self._ours, keys.encode())
        return self

    def seconds_until(self, text: str) -> float:
        """From the last key, or from the launch, until the text is written."""
        seen = b""
        while text.encode() not in _ESCAPES.sub(b"", seen):
            if self._process.poll() is not None or time.perf_counter() - self._since > _PATIENCE_SECONDS:
                raise RuntimeError(f"{text!r} never showed; the last output was {_ESCAPES.sub(b'', seen)[-2000:]!r}")
            seen = seen[-4000:] + self._read(1)
        return time.perf_counter() - self._since

    def watch(self, seconds: float) -> None:
        """Go on reading, as a terminal would."""
        end = time.perf_counter() + seconds
        while (left := end - time.perf_counter()) > 0:
            self._read(left)

    def _read(self, timeout: float) -> bytes:
        try:
            return os.read(self._ours, 65536) if select.select([self._ours], [], [], timeout)[0] else b""
        except OSError:  # the other end has closed
            return b""
