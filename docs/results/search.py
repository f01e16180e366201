"""Runs each problem of PSB1 and PSB2 until a solution generalises, or its CPU time is spent.

python docs/results/search.py pilot|search [JOBS]

Each finished run is added to suites-pilot.csv or suites-search.csv, and the same command goes on from there.
"""

import csv
import os
import sys
from concurrent.futures import FIRST_COMPLETED, ProcessPoolExecutor, wait
from itertools import product
from pathlib import Path
from typing import NamedTuple

from lexiscope.scenarios import load
from lexiscope.scenarios.library.suites import benchmarks
from lexiscope.scenarios.studies.replicates import working_seconds

SAMPLED = {"sampling.scheme": "down-sampled", "sampling.rate": 0.05, "stop.generations": 2000}
SHORT = SAMPLED | {"program.initial_genes": 50, "program.step_limit": 500}
SETTINGS = {
    "sampled": SAMPLED,
    "short": SHORT,
    "short-informed": SHORT | {"sampling.scheme": "informed"},
    "short-few": SHORT | {"population": 300, "sampling.rate": 0.1},
}
CHOSEN = "short-informed"


class Row(NamedTuple):
    problem: str
    setting: str
    seed: int
    last_generation: int
    seconds: float
    solved: bool = False
    generalised: bool | None = False
    generalised_simplified: bool | None = False
    program: str = ""


class Plan(NamedTuple):
    problems: list[str]
    settings: list[str]
    first_seed: int
    seconds: float
    """For each problem and setting."""


_PSB1 = "count-odds last-index-of-zero negative-to-zero replace-space-with-newline syllables vector-average"
_PSB2 = "fuel-cost middle-character substitution-cipher twitter"
PILOTED = [*(f"psb1-{name}" for name in _PSB1.split()), *(f"psb2-{name}" for name in _PSB2.split())]
PLANS = {"pilot": Plan(PILOTED, list(SETTINGS), 1001, 45), "search": Plan(list(benchmarks()), [CHOSEN], 1, 600)}


def run(problem: str, setting: str, seed: int, seconds: float) -> Row:
    scenario = load(problem, SETTINGS[setting] | {"seed": seed})
    generations, began = scenario.run(threads=1), working_seconds()
    last = next(generations)
    while working_seconds() - began < seconds and (following := next(generations, None)):
        last = following
    found = ()
    if last.solution:
        both = scenario.simplify(last.solution.program)
        found = True, both.original.generalises, both.simplified.generalises, both.simplified.text
    return Row(problem, setting, seed, last.number, round(working_seconds() - began, 1), *found)


def waiting(plan: Plan, rows: list[dict[str, str]]) -> list[tuple[str, str, int, float]]:
    """The next run of each unfinished problem. Those with the most time left come first."""
    runs = []
    for pair in product(plan.problems, plan.settings):
        own = [row for row in rows if (row["problem"], row["setting"]) == pair]
        left = plan.seconds - sum(float(row["seconds"]) for row in own)
        if left > 0 and not any(row["generalised_simplified"] == "True" for row in own):
            runs.append((*pair, plan.first_seed + len(own), left))
    return sorted(runs, key=lambda it: -it[-1])


def main(name: str, jobs: str = str(os.process_cpu_count())) -> None:
    path = Path(__file__).with_name(f"suites-{name}.csv")
    with path.open("a+", encoding="utf-8", newline="", buffering=1) as file, ProcessPoolExecutor(int(jobs)) as pool:
        table = csv.DictWriter(file, Row._fields, lineterminator="\n")
        if not file.tell():
            table.writeheader()
        file.seek(0)
        rows, running = list(csv.DictReader(file)), {}
        while runs := waiting(PLANS[name], rows):
            for job in [it for it in runs if it not in running.values()][: int(jobs) - len(running)]:
                running[pool.submit(run, *job)] = job
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                del running[future]
                rows.append({name: str(value) for name, value in future.result()._asdict().items()})
                table.writerow(rows[-1])


if __name__ == "__main__":
    main(*sys.argv[1:])
