"""Each feature from Python at the usual size, and its growth with ten times the population, cases or program size."""

import tempfile
from dataclasses import replace
from itertools import count
from pathlib import Path

import numpy as np
import pandas as pd

from lexiscope.engine.measures.figures import phenotype_figures
from lexiscope.engine.measures.specialists import survey_specialists
from lexiscope.engine.selection.methods import METHODS, Method
from lexiscope.engine.selection.sampling import SCHEMES, Sampling
from lexiscope.scenarios import Run, load
from lexiscope.scenarios.records.checkpoints import read_checkpoint, write_checkpoint
from lexiscope.scenarios.runs.replay import replay

from .timing import SEEDS, cpu_seconds, peak_bytes, table

_USUAL = {"seed": SEEDS[1], "population": 1000, "stop.on_solution": False, "measures": {"every": 0}}


def more_cases(problem):
    """Ten times as many, with each input drawn from the problem's own, so that a case is as much work as before."""
    rng, size = np.random.default_rng(SEEDS[1]), 10 * len(problem.training)
    inputs = np.array([rng.choice(column, size) for column in problem.training.inputs.T]).T.tolist()
    columns = [*"abcde"[: problem.input_count], "output"]
    return pd.DataFrame([[*row, problem.answer(*row)] for row in inputs], columns=columns)


def sizes_of(name):
    scenario = load(name)
    program = scenario.settings.program
    larger = {"program.max_size": 10 * program.max_size, "program.step_limit": 10 * program.step_limit}
    return [{}, {"population": 10_000}, {"problem.training": more_cases(scenario.problem)}, larger]


def features(name, overrides, scratch):
    """Each feature as a function, on generation 3. A larger population has the usual one's parents, to be like it."""
    run = Run(load(name, _USUAL | overrides | {"population": 1000}), threads=1)
    run = run.fork([run.advance() for _ in range(2)][-1], {"population": overrides.get("population", 1000)})
    before, frame = run.advance(), run.advance()
    scenario, generation, evolution = run.scenario, frame.generation, run.evolution
    programs, errors, evaluator = generation.programs, generation.errors, scenario.evaluator
    # The state that made generation 3, and no selected parents: what selection favours differs with the population.
    state, parents = before.generation.next, np.resize(np.arange(len(programs)), (len(programs), 2))
    simplifying = load(name, _USUAL | overrides | {"simplification.rate": 1}).evolution(threads=1)
    keys = count()  # a processor learns the branches of a short call that is repeated exactly
    work = {
        "evaluation": lambda: evaluator.errors(programs, scenario.problem.training_cases),
        "variation": lambda: scenario.variation.operators[0].vary(generation.brood.genomes, parents, next(keys), 0),
        "a generation, all simplified": lambda: simplifying.step(state),
        "simplifying one program": lambda: scenario.simplify(programs[int(generation.sizes.argmax())]),
        "phenotypes": lambda: phenotype_figures(evaluator, programs),
        "specialists": lambda: survey_specialists(
            generation, errors, errors == 0, Method(), scenario.sampling, 0.1, 4, 1
        ),
        "phylogeny": lambda: before.tree.after(generation).figures(3),
        "writing a checkpoint": lambda: write_checkpoint(scratch / "checkpoint", frame),
        "reading a checkpoint": lambda: read_checkpoint(scratch / "checkpoint", scenario),
    }
    for scheme in SCHEMES:
        sampled = replace(evolution, sampling=Sampling(scheme, 0.1))
        work[f"a generation, {scheme}"] = lambda sampled=sampled: sampled.step(state)
    for method in METHODS:
        work[f"selection, {method}"] = lambda method=method: Method(method, size=7).select(errors, len(errors), 1)
    return work


def costs(work):
    work()
    memory = peak_bytes(work)
    return np.array([cpu_seconds(work, 3), memory])


def growth(usual, larger):
    return " / ".join(f"{ratio:.1f}×" for ratio in larger / usual)


def feature_rows(name, scratch):
    measured = [{key: costs(work) for key, work in features(name, size, scratch).items()} for size in sizes_of(name)]
    for key, usual in measured[0].items():
        yield key, f"{1000 * usual[0]:.2f} ms", *(growth(usual, larger[key]) for larger in measured[1:])


def length_rows(scratch):
    """A small population, so that what grows with the run's length stands out."""
    measured = {}
    for generations in (3, 1000, 10_000):
        overrides = {"seed": SEEDS[1], "population": 100, "stop.on_solution": False, "stop.generations": generations}
        scenario, folder = load("median-down-sampled", overrides), scratch / str(generations)
        folders = iter([folder, folder.with_suffix(".again")])
        for key, work in {
            "running and recording": lambda: Run(scenario, next(folders), threads=1).finish(),  # noqa: B023
            "opening": lambda: Run.open(folder),  # noqa: B023
            "replaying": lambda: replay(Run.open(folder, threads=1)),  # noqa: B023
        }.items():
            measured.setdefault(key, []).append(np.array([cpu_seconds(work), peak_bytes(work)]))
    for key, (_, usual, longer) in measured.items():
        yield key, f"{1000 * usual[0]:.0f} ms", growth(usual, longer)


def main():
    print("\nGrowth is given as time / memory.")
    with tempfile.TemporaryDirectory() as scratch:
        for name in ("median-standard", "change-no-simp"):
            headings = f"`{name}`, 1000 programs", "Usual", "10 × population", "10 × cases", "10 × program size"
            table(headings, feature_rows(name, Path(scratch)))
        table(("100 programs", "1000 generations", "10 × generations"), length_rows(Path(scratch)))
