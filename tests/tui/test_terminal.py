"""The app as a process of its own, on a real terminal."""

import json
import os
import pty
import select
import subprocess
import sys
import termios
import time
from pathlib import Path

import pytest

APP = """
import fcntl, termios
from lexiscope.tui.commands import main
fcntl.ioctl(0, termios.TIOCSCTTY)
main()
"""


def wait_for(terminal, text):
    seen, deadline = b"", time.monotonic() + 120
    while text.encode() not in seen:
        assert time.monotonic() < deadline, seen[-2000:]
        if select.select([terminal], [], [], 1)[0]:
            seen += terminal.read(65536)


@pytest.mark.parametrize(("key", "shown"), [("p", "Programs"), (" ", "running")])
def test_closing_the_terminal_saves_the_record_and_ends_the_process(key, shown):
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    settings = "population=50", "stop.generations=1000000", "stop.on_solution=false"
    command = [sys.executable, "-c", APP, "open", "change-simp-1", *(f"--set={each}" for each in settings)]
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, start_new_session=True) as process:
        os.close(theirs)
        try:
            with os.fdopen(ours, "r+b", buffering=0) as terminal:
                wait_for(terminal, "paused")
                terminal.write(b"n")
                wait_for(terminal, "at gen 1")
                terminal.write(key.encode())
                wait_for(terminal, shown)
            assert process.wait(30) == 129
        finally:
            process.kill()
    (manifest,) = Path(os.environ["LEXISCOPE_HOME"]).glob("runs/*/run.json")
    summary = json.loads(manifest.read_text())
    assert summary["generation"] >= 1 and "best" in summary
