import json
import os
import subprocess
import sys
from functools import partial

import pytest

from lexiscope.scenarios import Run, load, plugins, selection_method
from lexiscope.scenarios.hashing import content_hash
from lexiscope.scenarios.recorded_plugins import in_use

SHORT = {"population": 20, "stop.generations": 2}
FILES = {
    "beside.py": "SCALE = 11\ncalls = 0\ndef scaled(x): return x * SCALE\ndef unused(): return 'idle'\n",
    "own.py": '''
import enum, functools, logging, re, threading
from collections import namedtuple
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import beside
from lexiscope.scenarios import selection_method

HERE, LOCK, LOG, CACHE, calls = Path(__file__).parent, threading.Lock(), logging.getLogger(__name__), {}, 0
Pair, Mode = namedtuple("Pair", "a b"), enum.Enum("Mode", {"FAST": 12})

@dataclass(slots=True)
class Options:
    size: int
    used: int = 0
    def doubled(self):
        self.used += 1
        return self.size * 13

@functools.cache
def helper(n, extra=14):
    return n and helper(n - 1) + extra + 15

@selection_method
def mine(errors, count, rng):
    """Wording."""
    global calls
    calls += 1
    beside.calls += 1
    CACHE[calls] = f"{calls:>3}", HERE, LOCK, LOG, WORDS, WEIGHTS, PATTERN, PAIR, Mode.FAST, RNG.random(), second
    return [beside.scaled(helper(2) + OPTIONS.doubled() + LATE) % len(errors) for _ in range(count)]

LATE, OPTIONS, WEIGHTS, PATTERN, PAIR = 16, Options(17), np.array([18.0]), re.compile("19"), Pair(20, 0)
WORDS, RNG = {word: 0 for word in {"a", "b", "c", "21"}}, np.random.default_rng(22)
first, second = lambda: "idle", lambda: 23
''',
}


def written(folder, old="", new=""):
    folder.mkdir()
    for name, text in FILES.items():
        (folder / name).write_text(text.replace(old, new))
    return folder / "own.py"


def hash_of(path):
    plugins.load_plugin(path)
    return in_use({"selection.method": "mine"})["selection.method"]["content_hash"]


@pytest.mark.parametrize("number", range(11, 24))
def test_the_hash_covers_what_a_function_uses(tmp_path, number):
    assert hash_of(written(tmp_path / "a")) != hash_of(written(tmp_path / "b", str(number), "99"))


@pytest.mark.parametrize(
    ("old", "new"),
    [("idle", "other"), ("Wording", "Words"), ("@sel", "def more(): ...\n# A remark\n@sel"), ("+= 1", "+=  1  # up")],
)
def test_the_hash_ignores_the_rest(tmp_path, old, new):
    assert hash_of(written(tmp_path / "a")) == hash_of(written(tmp_path / "b", old, new))


def test_the_hash_is_the_same_after_running_and_when_imported_elsewhere(tmp_path):
    expected = hash_of(written(tmp_path / "a"))
    function = plugins._registered["method", "mine"].function
    function([0], 3, None)
    assert content_hash(function) == expected
    script = "import own; from lexiscope.scenarios.hashing import content_hash; print(content_hash(own.mine))"
    for seed in "12":
        folder, environment = written(tmp_path / seed).parent, os.environ | {"PYTHONHASHSEED": seed}
        printed = subprocess.check_output([sys.executable, "-c", script], cwd=folder, env=environment, text=True)
        assert printed.strip() == expected


def pick(errors, count, rng, row):
    return [row] * count


class Picker:
    def __init__(self, row):
        self.row = row

    def __call__(self, errors, count, rng):
        self.calls = getattr(self, "calls", 0) + 1
        return [self.row] * count


def by_default(row):
    def chosen(errors, count, rng, row=row):
        return [row] * count

    return chosen


MAKERS = {
    "partial": lambda row: partial(pick, row=row),
    "closure": lambda row: lambda errors, count, rng: [row] * count,
    "prompt": lambda row: eval(f"lambda errors, count, rng: [{row}] * count"),
    "object": Picker,
    "method": lambda row: Picker(row).__call__,
    "default": by_default,
}


@pytest.mark.parametrize("make", MAKERS.values(), ids=MAKERS)
def test_two_of_a_kind_stand_side_by_side(tmp_path, make):
    first = make(1)
    run = Run(load("change-no-simp", SHORT | {"selection.method": first}), tmp_path / "run")
    run.finish()
    fork = run.fork(run.frame_at(1), {"selection.method": make(2)}, tmp_path / "fork")
    fork.finish()
    ours, theirs = (it.scenario.plugins["selection.method"] for it in (run, fork))
    assert ours["name"] != theirs["name"] and ours["content_hash"] != theirs["content_hash"]
    for again in (first, make(1)):
        assert load("change-no-simp", {"selection.method": again}).plugins == run.scenario.plugins
    for name, row in (("run", 1), ("fork", 2)):
        with Run.open(tmp_path / name, overrides={"stop.generations": 3}) as opened:
            assert set(opened.advance().generation.selections) == {row}


def test_a_record_with_only_a_source_hash_goes_on_with_it(tmp_path):
    selection_method(partial(pick, row=1))
    Run(load("change-no-simp", SHORT | {"selection.method": "partial"}), tmp_path).finish()
    manifest = json.loads((tmp_path / "run.json").read_text())
    del manifest["plugins"]["selection.method"]["content_hash"]
    (tmp_path / "run.json").write_text(json.dumps(manifest))
    plugins._registered.clear()
    load("change-no-simp", {"selection.method": partial(pick, row=1)})
    assert Run.open(tmp_path, overrides={"stop.generations": 4}).finish()["generation"] == 4
    assert json.loads((tmp_path / "run.json").read_text())["plugins"] == manifest["plugins"]


def test_a_file_that_gives_two_functions_one_name_is_told_so(tmp_path, caplog):
    plugins.load_plugin(written(tmp_path / "a", "first, second =", "selection_method(print, 'mine')\nfirst, second ="))
    assert "several functions have the name 'mine'" in caplog.text
