"""A run is a function of its scenario and seed."""

import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

from lexiscope.engine.functions import Function
from lexiscope.engine.generation import STREAM_VERSION
from lexiscope.engine.kernels import threads as workers
from lexiscope.scenarios import load

from .helpers import fingerprint, short_run

SUBTREE = {"variation": {"mutation": 0.4, "crossover": 0.5, "reproduction": 0.1}, "selection.method": "tournament"}

# A change here means that recorded runs no longer replay: raise STREAM_VERSION with it.
PINNED_STREAM_VERSION = 1
PINNED = [
    ("change-no-simp", {}, "cee500d6fc64d8a8"),
    ("change-simp-1", {"seed": 2}, "599a61aa3b480da4"),
    ("change-no-simp", SUBTREE, "5e3b4d07d64039f9"),
    ("change-simp-1", {"sampling.scheme": "informed", "selection.method": "epsilon"}, "2064a4f603fd45f3"),
    ("change-simp-1", {"sampling.scheme": "cohort", "selection.method": "batch"}, "3722c963bcced471"),
]
each_run = pytest.mark.parametrize(("name", "overrides"), [row[:2] for row in PINNED])


def test_pinned_fingerprints():
    assert STREAM_VERSION == PINNED_STREAM_VERSION
    assert [(name, overrides, fingerprint(name, overrides)) for name, overrides, _ in PINNED] == PINNED


@each_run
def test_threads_change_nothing(name, overrides, monkeypatch):
    expected = fingerprint(name, overrides)
    monkeypatch.setattr(workers, "_PIECE_OVERHEAD", 1)  # so that even a short run is split
    assert fingerprint(name, overrides, threads=2) == fingerprint(name, overrides, threads=3) == expected


@each_run
def test_a_step_needs_only_its_state(name, overrides):
    scenario, generations = short_run(name, overrides)
    for previous, expected in zip(generations[-2::-1], generations[::-1], strict=False):
        again = scenario.evolution().step(previous.next)
        assert (again.fingerprint, again.evaluations) == (expected.fingerprint, expected.evaluations)
        assert again.offspring.genomes.codes.tolist() == expected.offspring.genomes.codes.tolist()


def test_a_users_sampling_is_not_called_ahead():
    scenario, _ = short_run("change-simp-1", {})
    called = []
    own = Function.of(lambda generation, *_: called.append(generation) or [0, 1], "sampling.scheme", 4, "own")
    sampling = replace(scenario.sampling, function=own)
    evolution = replace(scenario.evolution(threads=2), sampling=sampling)
    evolution.following(evolution.following(None))
    assert called == [0, 1]


@each_run
def test_interleaved_runs_and_looking_at_programs_change_nothing(name, overrides):
    scenario, alone = short_run(name, overrides)
    for expected, same, other in zip(alone, scenario.run(), scenario.run(seed=99), strict=True):
        scenario.simplify(same.programs[0], steps=3)
        assert expected.fingerprint == same.fingerprint != other.fingerprint


def test_the_hash_seed_changes_nothing():
    script = f"from tests.engine.helpers import fingerprint\nfor *run, _ in {PINNED}: print(fingerprint(*run))"
    environment = os.environ | {"PYTHONHASHSEED": "12345"}
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=Path(__file__).parents[2], env=environment)
    assert printed.decode().split() == [fingerprint(*run) for *run, _ in PINNED]


def test_a_users_error_function_sees_each_output_once_however_long_the_generation(monkeypatch):
    monkeypatch.setattr(workers, "_LONGEST_PIECE", 10_000)
    asked = []
    cases = pd.DataFrame({"x": range(10), "y": range(10)})
    keys = {"population": 40, "stop.generations": 0, "problem.holdout": 0}
    scenario = load(cases, keys | {"problem.error": lambda *pair: asked.append(pair) or 1})
    scenario.evolution(threads=2).following(None)
    assert len(asked) == len(set(asked)) > 10
