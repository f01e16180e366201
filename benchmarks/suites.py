"""Eight problems of PSB1 and PSB2 on one thread, against Clojush 3.32 evaluating random programs."""

import gzip
import json
import tempfile
import time
from collections import defaultdict
from statistics import geometric_mean

import numpy as np

from lexiscope.engine.population import Population
from lexiscope.engine.problems.error_functions import float_text
from lexiscope.engine.problems.problem import Cases
from lexiscope.scenarios import Run, load

from .timing import SEEDS, cpu_seconds, table, yard

BASELINES = {
    "psb1-number-io": 1455,
    "psb1-replace-space-with-newline": 104,
    "psb1-vector-average": 344,
    "psb1-negative-to-zero": 170,
    "psb1-syllables": 62,
    "psb2-fizz-buzz": 66,
    "psb2-fuel-cost": 106,
    "psb2-middle-character": 111,
}
"""Clojush's runs of a program on a case in one yard, with the error function."""
PROGRAMS, CASES, EARLY_GENERATIONS = 200, 50, 3
# Down-sampling ages a population for a tenth of the work. Where that is still slow, it stops early.
AGEING = {"sampling.scheme": "down-sampled", "sampling.rate": 0.1}
AGE, MOST_AGEING_SECONDS = 50, 5


def scenario_of(name, overrides=()):
    return load(name, {"seed": SEEDS[0], "stop.on_solution": False, **dict(overrides)})


def recorded_workloads(path):
    """For each problem, a row with its cases and then a row for each program."""
    rows = defaultdict(list)
    with gzip.open(path, "rt") as lines:
        for row in map(json.loads, lines):
            rows[row["problem"]].append(row)
    return rows


def evaluation_rate(evaluator, programs, cases, repeats):
    return len(programs) * len(cases) / cpu_seconds(lambda: evaluator.errors(programs, cases), repeats)


def random_programs_rate(scenario, rows):
    language, problem, evaluator = scenario.language, scenario.problem, scenario.evaluator
    if rows:
        cases, programs = rows[0]["cases"], Population.of([language.parse(row["program"]) for row in rows[1:]])
        answers = [tuple(case["expected"]) if problem.further_kinds else case["expected"][0] for case in cases]
        if scenario.name.endswith("number-io"):
            answers = list(map(float_text, answers))
        evaluator = evaluator.on(Cases.of([case["inputs"] for case in cases], answers, problem.input_types))
    else:
        programs = language.express(language.random(PROGRAMS, SEEDS[0]))
    return evaluation_rate(evaluator, programs, evaluator.problem.training_cases[:CASES], 8)


def early_generations_rate(scenario):
    """With the default measures and recording."""
    with tempfile.TemporaryDirectory() as folder, Run(scenario, folder, threads=1) as run:
        run.advance()  # it loads kernels, and packs the cases
        seconds = cpu_seconds(lambda: [run.advance() for _ in range(EARLY_GENERATIONS)])
        return np.diff(run.series.column("evaluations")).sum() / seconds


def evolved_rate_and_age(name):
    scenario, began = scenario_of(name, AGEING), time.process_time()
    for generation in scenario.run(threads=1):
        if generation.number >= AGE or time.process_time() - began > MOST_AGEING_SECONDS:
            break
    rate = evaluation_rate(scenario.evaluator, generation.programs, scenario.problem.training_cases, 1)
    return rate, generation.number


def ratio_rows(workloads):
    ratios = []
    for name, baseline in BASELINES.items():
        scenario = scenario_of(name)
        scenario.compile()
        rows = workloads[name.partition("-")[2]] if workloads else None
        random, early = random_programs_rate(scenario, rows), early_generations_rate(scenario)
        evolved, age = evolved_rate_and_age(name)
        unit = yard()
        ratios.append([rate * unit / baseline for rate in (random, early, evolved)])
        yield f"`{name}`", *(f"{ratio:,.0f}×" for ratio in ratios[-1]), age
    yield "geometric mean", *(f"{geometric_mean(column):,.0f}×" for column in zip(*ratios, strict=True)), ""


def main(suite_programs=None):
    print(f"\nA yard is {yard():.3f} s. The target is 150× on each problem and 300× as the mean; the stretch is 1000×.")
    evaluating = "Evaluating " + ("the baseline's programs" if suite_programs else "other programs than the baseline's")
    early = f"Whole generations 1 to {EARLY_GENERATIONS}"
    headings = "Problem", evaluating, early, "Evaluating an evolved population", "Its generation"
    table(headings, ratio_rows(suite_programs and recorded_workloads(suite_programs)))
