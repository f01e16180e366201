import pickle
import subprocess
import sys
import threading

import pandas as pd
import pytest

from lexiscope.scenarios import load, plugins, selection_method

SHORT = {"population": 20, "stop.generations": 2}
CASES = pd.DataFrame({"x": range(10), "y": range(0, 20, 2)})


@pytest.mark.parametrize("source", ["change-simp-1", "median-cohort", CASES], ids=["push", "linear", "own"])
def test_a_scenario_pickles(source):
    scenario = load(source, SHORT)
    copy = pickle.loads(pickle.dumps(scenario))
    assert (copy.name, copy.toml(), copy.reading) == (scenario.name, scenario.toml(), scenario.reading)
    assert [it.fingerprint for it in copy.run()] == [it.fingerprint for it in scenario.run()]


def test_its_own_functions_go_with_it_to_another_process():
    lock = threading.Lock()
    selection_method(lambda *arguments: lock, "unused")
    own = {
        "problem.error": lambda got, expected: got != expected,
        "selection.method": lambda _, count, rng: [3] * count,
    }
    scenario = load("change-no-simp", SHORT | own)
    plugins._registered.clear()
    script = "import pickle, sys; s = pickle.load(sys.stdin.buffer); print([*s.run()][-1].fingerprint, s.plugins)"
    printed = subprocess.check_output([sys.executable, "-c", script], input=pickle.dumps(scenario))
    assert printed.decode().strip() == f"{[*scenario.run()][-1].fingerprint} {scenario.plugins}"
