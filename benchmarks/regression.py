"""Fits to files of the Penn Machine Learning Benchmarks, beside gplearn and Operon, and to the built-in curves."""

import json
import math
import subprocess
import time
from itertools import product
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd
from filelock import FileLock
from sklearn.metrics import accuracy_score, r2_score
from sklearn.model_selection import train_test_split

from lexiscope.engine.problems import RECIPES
from lexiscope.scenarios import Run, load
from lexiscope.scenarios.arguments import parse_assignments

from .timing import SEEDS, table

REGRESSIONS = (
    "1027_ESL",
    "229_pwLinear",
    "230_machine_cpu",
    "547_no2",
    "579_fri_c0_250_5",
    "631_fri_c1_500_5",
    "690_visualizing_galaxy",
    "712_chscase_geyser1",
)
CLASSIFICATIONS = ("iris", "wine_recognition")
PEERS = {"gplearn": "gplearn==0.4.3", "operon": "pyoperon==0.6.2"}
SYSTEMS = ("lexiscope", *PEERS)
TABLES = ("regressions", "classifications", "curves")
SEARCH_SECONDS = 9
"""Of the ten CPU seconds that a fit may take. The rest is for finishing and simplifying its result."""


def add_options(parser):
    options = parser.add_argument_group("regression")
    options.add_argument("--data", type=Path, metavar="FOLDER", help="PMLB's files, each as NAME.tsv.gz")
    options.add_argument("--system", action="append", choices=SYSTEMS, help="repeatable; by default, all")
    options.add_argument("--table", action="append", choices=TABLES, help="repeatable; by default, all")
    options.add_argument("--splits", type=int, default=5, metavar="N", help="of each regression")
    options.add_argument("--seeds", type=int, default=10, metavar="N", help="for each classification and curve")
    options.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="changes our settings")
    options.add_argument("--results", type=Path, metavar="FILE", help="keeps each fit, and skips those that it has")


class Results:
    """Each fit's figures, by name. Processes can share the file."""

    def __init__(self, path):
        self.path = path
        self.known = self._stored()

    def _stored(self):
        return json.loads(self.path.read_text()) if self.path and self.path.exists() else {}

    def of(self, name, fit, *arguments):
        if name not in self.known:
            self.known[name] = fit(*arguments)
            if self.path:
                with FileLock(f"{self.path}.lock"):
                    self.path.write_text(json.dumps(self._stored() | self.known, indent=1))
        return self.known[name]


def timed_fit(source, settings):
    """The scenario, the run's summary, and the CPU seconds from loading to simplifying."""
    Run(load(source, settings | {"population": 10, "stop.generations": 1}), threads=1).finish()  # loads the kernels
    began = time.process_time()
    run = Run(load(source, settings), threads=1)
    while not run.finished and time.process_time() - began < SEARCH_SECONDS:
        run.advance()
    return run.scenario, run.summary(), time.process_time() - began


def our_outputs(training, held_out, seed, settings):
    scenario, summary, seconds = timed_fit(training, {"seed": seed, "problem.holdout": 0} | settings)
    return {"outputs": scenario.predict(summary["best"]["program"], held_out), "seconds": seconds}


def peer_outputs(system, training, held_out, seed):
    """pyoperon has no build for Python 3.15."""
    uv = ["uv", "run", "--quiet", "--no-project", "--isolated", "--python", "3.14", "--with", "scikit-learn"]
    words = [*uv, "--with", PEERS[system], "python", "-P", Path(__file__).with_name("regression_peers.py")]
    parts = {"inputs": training.drop(columns="target"), "answers": training["target"], "held_out": held_out}
    job = {key: part.to_numpy(float).tolist() for key, part in parts.items()} | {"system": system, "seed": seed}
    return json.loads(
        subprocess.run(words, input=json.dumps(job), stdout=subprocess.PIPE, text=True, check=True).stdout
    )


def held_out_fit(system, path, seed, task, settings):
    training, held_out = train_test_split(pd.read_csv(path, sep="\t"), test_size=0.25, random_state=seed)
    answers = held_out.pop("target")
    if system in PEERS:
        fit = peer_outputs(system, training, held_out, seed)
    else:
        fit = our_outputs(training, held_out, seed, {"problem.task": task} | settings)
    measure = r2_score if task == "regression" else accuracy_score
    score = measure(answers, fit["outputs"]) if np.isfinite(fit["outputs"]).all() else -math.inf
    return {"score": score, "seconds": fit["seconds"]}


def curve_fit(name, seed, settings):
    _, summary, seconds = timed_fit(name, {"seed": seed} | settings)
    return {"score": bool(summary["solved"] and summary["generalised"]), "seconds": seconds}


def medians(fits):
    return {key: median(fit[key] for fit in fits) for key in ("score", "seconds")}


def cells(fit):
    return f"{fit['score']:.3f}", f"{fit['seconds']:.1f}"


def main(options):
    results, settings = Results(options.results), parse_assignments(options.set)
    systems, wanted = options.system or SYSTEMS, options.table or TABLES
    labels = {"lexiscope": " ".join(["lexiscope", *options.set])} | PEERS

    def fits(system, name, task, count):
        path = options.data / f"{name}.tsv.gz"
        return [
            results.of(f"{labels[system]}/{name}/{seed}", held_out_fit, system, path, seed, task, settings)
            for seed in range(SEEDS[0], SEEDS[0] + count)
        ]

    def regression_rows():
        rows = []
        for name in REGRESSIONS:
            rows.append([medians(fits(system, name, "regression", options.splits)) for system in systems])
            yield name, *(cell for fit in rows[-1] for cell in cells(fit))
        yield "median", *(cell for column in zip(*rows, strict=True) for cell in cells(medians(column)))

    def classification_rows():
        for name in CLASSIFICATIONS:
            own = fits("lexiscope", name, "classification", options.seeds)
            yield name, f"{sum(fit['score'] >= 0.9 for fit in own)} of {len(own)}", *cells(medians(own))

    def curve_rows():
        for name in (name for name in RECIPES if not name.startswith("psb")):
            if load({"problem.name": name}).problem.task == "regression":
                own = [
                    results.of(
                        f"{labels['lexiscope']}/{name}/{seed}", curve_fit, {"problem.name": name}, seed, settings
                    )
                    for seed in range(SEEDS[0], SEEDS[0] + options.seeds)
                ]
                yield name, f"{sum(fit['score'] for fit in own)} of {len(own)}", cells(medians(own))[1]

    if options.data is None:
        print("\nThe regressions and classifications need --data FOLDER.")
    elif "regressions" in wanted:
        table(("File", *map(" ".join, product(systems, ("R²", "CPU s")))), regression_rows())
    if "lexiscope" in systems and "classifications" in wanted and options.data:
        table(("File", "Held-out accuracy of 0.9 or more", "Median accuracy", "CPU s"), classification_rows())
    if "lexiscope" in systems and "curves" in wanted:
        table(("Curve", "Exact, also on held-out cases", "CPU s"), curve_rows())
