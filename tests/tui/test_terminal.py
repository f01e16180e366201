"""The app as a process of its own, on a real terminal."""

import json
import os
import select
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from .stuck import stuck_in

termios = pytest.importorskip("termios")

APP = """
import fcntl, termios
from lexiscope.tui import app
from lexiscope.tui.commands import browsing, main
fcntl.ioctl(0, termios.TIOCSCTTY)
{}
main()
"""
PATIENT = "app._GRACE_SECONDS = browsing._APP_GRACE_SECONDS = 25"


def wait_for(terminal, text):
    seen, deadline = b"", time.monotonic() + 120
    while text.encode() not in seen:
        assert time.monotonic() < deadline, seen[-2000:]
        if select.select([terminal], [], [], 1)[0]:
            seen += terminal.read(65536)


@contextmanager
def opened(preparation):
    """The app's process and its terminal, paused at generation 1."""
    ours, theirs = os.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    settings = "population=50", "stop.generations=1000000", "stop.on_solution=false"
    command = [sys.executable, "-c", APP.format(preparation), "open", "change-simp-1"]
    command += [f"--set={each}" for each in settings]
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, start_new_session=True) as process:
        os.close(theirs)
        try:
            with os.fdopen(ours, "r+b", buffering=0) as terminal:
                wait_for(terminal, "paused")
                terminal.write(b"n")
                wait_for(terminal, "at gen 1")
                yield process, terminal
        finally:
            process.kill()


@pytest.mark.slow
@pytest.mark.parametrize("status", [0, pytest.param(143, marks=pytest.mark.slow)])
def test_leaving_does_not_wait_for_a_kernel(status):
    with opened(stuck_in("Run.advance", call=3)) as (process, terminal):
        terminal.write(b"n")
        while not Path("stuck").exists():
            time.sleep(0.01)
        process.terminate() if status else terminal.write(b"q")
        wait_for(terminal, "lexiscope resume")
        assert process.wait(30) == status


@pytest.mark.parametrize(("key", "shown"), [pytest.param("p", "Programs", marks=pytest.mark.slow), (" ", "running")])
def test_closing_the_terminal_saves_the_record_and_ends_the_process(key, shown):
    with opened(PATIENT) as (process, terminal):
        terminal.write(key.encode())
        wait_for(terminal, shown)
        terminal.close()
        assert process.wait(30) == 129
    (manifest,) = Path(os.environ["LEXISCOPE_HOME"]).glob("runs/*/run.json")
    summary = json.loads(manifest.read_text())
    assert summary["generation"] >= 1 and "best" in summary
