"""Signals, while a command is in a kernel that would take many minutes."""

import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.tui.stuck import stuck_in

pytestmark = pytest.mark.posix

RUN = ["run", "change-simp-1", "--set", "population=40", "--set", "stop.generations=4"]


def interrupted(preparation, number, *arguments):
    """What the command wrote on standard error."""
    command = [sys.executable, "-c", f"{preparation}\nfrom lexiscope.tui.commands import main\nmain()", *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            while process.poll() is None and not Path("stuck").exists():
                time.sleep(0.01)
            process.send_signal(number)
            printed, complaints = process.communicate(timeout=20)
        finally:
            process.kill()
    assert (process.returncode, printed) == (128 + number, "") and "Traceback" not in complaints
    return complaints


def test_a_command_with_nothing_to_save_stops():
    Path("p.txt").write_text("(1 2)")
    assert "Interrupted" in interrupted(stuck_in("Scenario.evaluate"), signal.SIGINT, "eval", "p.txt", "-s", RUN[1])


@pytest.mark.parametrize(
    ("method", "call", "number"),
    [
        pytest.param("Run.advance", 1, signal.SIGINT, marks=pytest.mark.slow),
        ("Run.advance", 3, signal.SIGTERM),
        pytest.param("Scenario.simplify", 1, signal.SIGINT, marks=pytest.mark.slow),
    ],
)
def test_a_run_stops_and_resumes_to_the_same_end(lexiscope, method, call, number):
    assert "lexiscope resume here" in interrupted(stuck_in(method, call), number, *RUN, "--out", "here")
    assert lexiscope("resume", "here", "--json").json == lexiscope(*RUN, "--json").json | {"out": "here"}
