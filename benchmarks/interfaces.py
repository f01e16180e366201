"""The same work from Python, the command line and the app, at the usual size and at ten times that.

Each time is wall time, with the kernels compiled. Only the command line's includes start-up.
"""

import json
import os
import tempfile
import time
from itertools import chain, count
from pathlib import Path

import numpy as np
import pandas as pd

from lexiscope.scenarios import Run, load
from lexiscope.scenarios.plugins import load_plugin
from lexiscope.scenarios.reports.report import make_report

from .terminal import Terminal
from .timing import SEEDS, command, table

GENERATIONS = 5
RECORDED = Path(__file__).parents[1] / "docs" / "results" / "subsampling-evaluations.csv"
SAMPLED = {"sampling.scheme": "down-sampled", "sampling.rate": 0.05}
PLUGIN = """
from lexiscope.scenarios import selection_method

@selection_method
def better_half(errors, count, rng):
    return rng.choice(errors.sum(axis=1).argsort()[: len(errors) // 2], count)
"""
RUNS = {
    "strings": ("psb1-syllables", SAMPLED | {"program.max_size": 2500}),  # the most that 10,000 programs may have
    "vectors": ("psb1-vector-average", SAMPLED),
    "regression, Push": ("koza-quartic", {}),
    "regression, linear": ("koza-quartic", {"program.language": "linear"}),
    "DALex": ("median-standard", {"selection.method": "dalex"}),
    "plexicase": ("median-standard", {"selection.method": "plexicase"}),
    "estimates": ("median-down-sampled", {"sampling.scheme": "ancestor-based"}),
    "a plugin": ("median-standard", {"selection.method": "better_half"}),
}


def wall_seconds(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def both(seconds_at):
    usual, larger = np.array(seconds_at(1)), np.array(seconds_at(10))
    return (f"{one:.2f} s, {ten / one:.1f}×" for one, ten in zip(usual, larger, strict=True))


def run_rows(scratch):
    folders, plugin = (scratch / f"run-{number}" for number in count()), scratch / "mine.py"
    plugin.write_text(PLUGIN)
    load_plugin(plugin)
    for label, (name, own) in RUNS.items():
        usual = own | {"seed": SEEDS[2], "stop.generations": GENERATIONS, "stop.on_solution": False}
        Run(load(name, usual | {"population": 20})).finish()

        def seconds_at(size, name=name, usual=usual):
            settings = usual | {"population": 1000 * size}
            options = [f"--plugin={plugin}", *(f"--set={key}={json.dumps(it)}" for key, it in settings.items())]
            in_python = wall_seconds(lambda: Run(load(name, settings), next(folders)).finish())
            with Terminal(["open", name, *options]) as terminal:
                terminal.seconds_until("paused")
                in_the_app = terminal.press(" ").seconds_until(f"gen {GENERATIONS}/")
            return in_python, command("run", name, *options, "--out", next(folders))[0], in_the_app

        yield label, *both(seconds_at)


def result_rows(scratch):
    """What people do with a fit: the size is the rows to predict, and the most points in a program."""
    scenario, inputs = load("koza-quartic", {"seed": SEEDS[2], "stop.generations": 2}), scratch / "inputs.csv"
    program = Run(scenario, folder := scratch / "fit").finish()["best"]["program"]

    def predicting(size):
        values = np.random.default_rng(SEEDS[2]).uniform(-1, 1, 20_000 * size)
        pd.DataFrame({scenario.column_names[0]: values}).to_csv(inputs, index=False)
        return wall_seconds(lambda: scenario.predict(program, inputs)), command("predict", folder, inputs)[0]

    def explaining(size):
        (path := scratch / "program.txt").write_text(
            text := f"({'in1 0.5 float_mult float_sin float_add ' * 4 * size})"
        )
        return wall_seconds(lambda: scenario.explain(text).document()), command("explain", path, "-s", folder)[0]

    scenario.explain(program).document()
    yield "predicting 20,000 rows", *both(predicting), ""
    yield "explaining 20 points", *both(explaining), ""


def report_rows(scratch):
    """The recorded runs of a real study, and ten copies of them as further replicates."""
    runs, path = pd.read_csv(RECORDED, dtype=str), scratch / "runs.csv"

    def reporting(size):
        copies = pd.concat([runs] * size, ignore_index=True)
        numbers = copies.groupby("condition").cumcount() + 1
        copies.assign(replicate=numbers, seed=numbers).to_csv(path, index=False)
        in_python = wall_seconds(lambda: make_report([path]).write(scratch / f"python-{size}"))
        return in_python, command("report", path, "--out", scratch / f"command-{size}")[0]

    make_report([RECORDED]).tables()
    yield f"a report on {len(runs):,} runs", *both(reporting), ""


def main():
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["LEXISCOPE_HOME"] = scratch
        headings = f"{GENERATIONS} generations of 1000 programs", "Python", "Command line", "App"
        table(headings, chain(*(rows(Path(scratch)) for rows in (run_rows, result_rows, report_rows))))
