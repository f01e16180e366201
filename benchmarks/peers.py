"""Whole generations on one thread, with the default measures and recording, against the papers' own systems."""

import gzip
import json
import tempfile
import time

import numpy as np

from lexiscope.engine.population import Population
from lexiscope.scenarios import Run, load
from lexiscope.scenarios.cases.sources import SETS

from .timing import SEEDS, cpu_seconds, table, yard

# The peer's work in one yard, our target and our stretch target. Clojush of 2014 evaluated points × cases, and the
# authors' C++ whole generations at 10% and evaluation alone at 100%.
BASELINES = {
    "change-simp-1": (290_000, 400, 1000),
    "change-no-simp": (290_000, 400, 1000),
    "smallest-down-sampled": (8900, 50, 150),
    "median-down-sampled": (6100, 50, 150),
    "grade-down-sampled": (9200, 50, 150),
    "for-loop-index-down-sampled": (1400, 50, 150),
    "smallest-standard": (11_600, 100, 300),
    "median-standard": (7300, 100, 300),
    "grade-standard": (10_300, 100, 300),
    "for-loop-index-standard": (1400, 100, 300),
}
EXEC_BASELINE = (890, 100, 300)
"""Runs of a program on a case by Clojush 3.32."""
GENERATIONS = 300
UNEVEN, MANY_SEEDS = "smallest-standard", range(7101, 7131)
"""The scenario whose cost differs most between seeds."""


def clock_interpreter(language):
    """From now on, the time of each of its calls goes in the list returned."""
    run, seconds = language.run, []

    def timed(*arguments):
        began = time.process_time()
        outputs = run(*arguments)
        seconds.append(time.process_time() - began)
        return outputs

    language.run = timed
    return seconds


def work_and_seconds(name, seed, cases, generations=GENERATIONS):
    """The clock stops at the last generation: its closing measures and the summary are not a generation's work."""
    overrides = {"seed": seed, "stop.generations": generations + 1, "stop.on_solution": False}
    if cases and (problem := load(name).settings.problem.name) != "change":
        overrides |= {f"problem.{key}": f"{cases}/{problem}-{key}.csv" for key in SETS}
    scenario = load(name, overrides)
    interpreting = clock_interpreter(scenario.language)
    with tempfile.TemporaryDirectory() as folder, Run(scenario, folder, threads=1) as run:
        began = time.process_time()
        for _ in range(generations + 1):
            run.advance()
        seconds = time.process_time() - began
        charged = np.diff(run.series.column("evaluations"), prepend=0)
        sizes = run.series.column("mean_size") if scenario.language.name == "push" else 1
        return (charged * sizes).sum(), seconds, sum(interpreting)


def generation_rows(cases):
    for name, (baseline, target, stretch) in BASELINES.items():
        work_and_seconds(name, SEEDS[0], cases, 2)
        seeds = MANY_SEEDS if name == UNEVEN else SEEDS
        timings = [(*work_and_seconds(name, seed, cases), yard()) for seed in seeds]
        work, seconds, interpreting, yards = np.array(timings).T
        ratios = work / seconds * yards / baseline
        milliseconds = 1000 * seconds.mean() / (GENERATIONS + 1)
        whole = f"{work.sum() / (seconds / yards).sum() / baseline:,.0f}× ({ratios.min():,.0f}–{ratios.max():,.0f})"
        yield (
            f"`{name}`",
            f"{milliseconds:.1f} ms",
            f"{interpreting.sum() / seconds.sum():.0%}",
            whole,
            seeds[ratios.argmin()],
            f"{yards.mean():.2f} s",
            f"{target}×",
            f"{stretch}×",
        )


def exec_row(path):
    """Evaluation alone, on 50 cases with a step limit of 200."""
    scenario = load("median-standard", {"program.language": "push", "program.step_limit": 200, "seed": SEEDS[0]})
    language = scenario.language
    if path:
        with gzip.open(path, "rt") as lines:
            programs = Population.of([language.parse(json.loads(line)["program"]) for line in lines])
    else:
        programs = language.express(language.random(600, SEEDS[0]))
    seconds = cpu_seconds(lambda: scenario.evaluator.errors(programs, np.arange(50)), 20)
    baseline, target, stretch = EXEC_BASELINE
    name = "Push with exec instructions" + ("" if path else " (other programs than the baseline's)")
    ratio = len(programs) * 50 / seconds * (unit := yard()) / baseline
    return name, f"{1000 * seconds:.1f} ms", "100%", f"{ratio:,.0f}×", "", f"{unit:.2f} s", f"{target}×", f"{stretch}×"


def main(exec_programs=None, cases=None):
    headings = "Work", "A generation", "Interpreting", "Ratio (range)", "Slowest seed", "Yard", "Target", "Stretch"
    table(headings, [exec_row(exec_programs), *generation_rows(cases)])
