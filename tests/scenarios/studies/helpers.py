"""A small study, and a way to run studies without worker processes."""

import csv
import pickle
from concurrent.futures import Future

from lexiscope.scenarios.studies.loading import load_study
from lexiscope.scenarios.studies.replicates import run_job
from lexiscope.scenarios.studies.runner import run_study

SMALL = """
title = "Small"
replicates = 3

[set]
problem.training = "double.csv"
problem.holdout = 0.25
population = 20
stop.generations = 12
program = { language = "push", max_size = 20, instructions = ["integer_add", "integer_sub", "integer_dup", "in1"] }
measures.specialists = false

[[conditions]]
name = "standard"

[[conditions]]
name = "down-sampled"
set.sampling.scheme = "down-sampled"
vary.sampling.rate = ["25%"]
"""


def write_study(folder, text=SMALL):
    (folder / "double.csv").write_text("input1,output1\n" + "".join(f"{x},{4 * x}\n" for x in range(1, 17)))
    (folder / "small.toml").write_text(text)
    return folder / "small.toml"


def here(job):
    """A pool that runs each job at once, after the journey that it would make to a worker."""
    future = Future()
    future.set_result(run_job(pickle.loads(pickle.dumps(job))))
    return future


def run_here(path, out, overrides=None, conditions=(), submit=here, **options):
    return run_study(load_study(path, overrides, conditions=conditions), out, submit, **options)


def rows_of(folder):
    """The rows of `runs.csv`, without the one column that depends on the machine."""
    with (folder / "runs.csv").open(encoding="utf-8", newline="") as file:
        return [{name: cell for name, cell in row.items() if name != "seconds"} for row in csv.DictReader(file)]
