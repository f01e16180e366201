"""Causes of a slow key that can be counted, with no clock. Each needs a process that has loaded nothing yet."""

import gc
import json
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from numba.core.dispatcher import Dispatcher

from lexiscope.scenarios import Run, load

from .conftest import LINEAR, PUSH, drive, press

TOUR = "p v escape i v a escape d right escape w escape t escape N N N N escape l escape question_mark escape c"


def tour(record):
    """Print what the screen's own thread loads, and how many objects a full collection would have to visit."""
    loaded, compile_kernel = [], Dispatcher.compile

    def note(name):
        if threading.current_thread() is threading.main_thread():
            loaded.append(name)

    async def script(pilot):
        gc.collect()
        objects = len(gc.get_objects())
        sys.addaudithook(lambda event, about: event == "import" and about[0].startswith("lexi") and note(about[0]))
        Dispatcher.compile = lambda self, types: note(self.py_func.__name__) or compile_kernel(self, types)
        await press(pilot, *TOUR.split())
        return {"objects": objects, "loaded": loaded}

    print(json.dumps(drive(script, record)))


@pytest.fixture(scope="module", params=[pytest.param(PUSH, marks=pytest.mark.slow), LINEAR], ids=["push", "linear"])
def toured(request, tmp_path_factory):
    (what, overrides), record = request.param, tmp_path_factory.mktemp("stalls") / "run"
    Run(load(what, overrides | {"stop.generations": 2}), record, 1).finish()
    command = [sys.executable, "-c", f"from {__name__} import tour; tour({str(record)!r})"]
    return json.loads(subprocess.check_output(command, cwd=Path(__file__).parents[2]))


@pytest.mark.slow
def test_no_key_waits_for_an_import_a_kernel_or_a_full_collection(toured):
    assert toured["loaded"] == []
    assert toured["objects"] < 40_000
