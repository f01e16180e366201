"""Two threads against one, on whole runs with their closing measures and summary."""

import time

import numpy as np

from lexiscope.scenarios import Run, load

from .timing import SEEDS, table

_LINEAR = [f"{problem}-standard" for problem in ("smallest", "median", "grade", "for-loop-index")]


def seconds(name, overrides, threads):
    scenario = load(name, {"stop.on_solution": False} | overrides)
    began = time.perf_counter()
    Run(scenario, threads=threads).finish()
    return time.perf_counter() - began


def speedup(name, population, generations):
    """Over all the seeds together, and then the range over them."""
    overrides = {"population": population, "stop.generations": generations}
    times = np.array([[seconds(name, overrides | {"seed": seed}, threads) for threads in (1, 2)] for seed in SEEDS])
    (one, two), each = times.sum(axis=0), times[:, 0] / times[:, 1]
    return f"{one / two:.2f}× ({each.min():.2f}–{each.max():.2f})"


def rows():
    for name in ("change-simp-1", "change-no-simp", *_LINEAR, "median-down-sampled", "median-cohort"):
        population = load(name).settings.population
        seconds(name, {"stop.generations": 2}, 2)
        yield f"`{name}`", speedup(name, population, 300), speedup(name, 10 * population, 30)


def main():
    table(("Two threads against one", "300 generations", "10 × population, 30 generations"), rows())
