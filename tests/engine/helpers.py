"""Shorthands that the engine's tests share."""

import gzip
import json
from dataclasses import replace
from functools import cache

import numpy as np

from lexiscope.engine.population import Population
from lexiscope.engine.problems.problem import Cases, Metric
from lexiscope.scenarios import Scenario, load

CHANGE_SOLUTION = """(in 25 integer_div in 25 integer_mod 10 integer_div integer_add
    in 25 integer_mod 10 integer_mod 5 integer_div integer_add in 5 integer_mod integer_add)"""


def conformance_rows(shared, name):
    with gzip.open(shared / "conformance" / f"{name}.jsonl.gz", "rt") as lines:
        return [json.loads(line) for line in lines]


@cache
def general_push(kind, step_limit, max_points=500, preloaded=0):
    """A Push scenario with three inputs of any size, which reads the given kind of output."""
    program = {"language": "push", "step_limit": step_limit, "max_size": max_points, "preloaded": preloaded}
    base = load({"problem": {"name": "median"}, "program": program})
    answer = {"integer": 0, "boolean": False, "list": [0]}[kind]
    problem = replace(
        base.problem,
        training=Cases.of([(0, 0, 0)], [answer], 3),
        validation=Cases.of([], [], 3),
        kind=kind,
        error=Metric.MATCH,
        answer=lambda *inputs: answer,
    )
    return Scenario(kind, base.settings, problem)


def parsed(scenario, texts):
    return Population.of([scenario.language.parse(text) for text in texts])


def texts_of(scenario, programs):
    return [scenario.language.text(programs[row]) for row in range(len(programs))]


def children_of(scenario, parents, count, key=1):
    """The texts of some children that the scenario's first operator makes, and which of them were oversize."""
    operator = scenario.variation.operators[0]
    rows = np.tile([0, 1 if operator.parents == 2 else -1], (count, 1))
    children, oversize = operator.vary(parsed(scenario, parents), rows, key, 0)
    return texts_of(scenario, children), oversize


def short_run(name, overrides=(), threads=1):
    small = {"population": 40, "stop.generations": 4, "stop.on_solution": False}
    scenario = load(name, small | dict(overrides))
    return scenario, list(scenario.run(threads=threads))


def fingerprint(name, overrides=(), threads=1):
    return short_run(name, overrides, threads)[1][-1].fingerprint


def founded_by(name, texts, overrides=()):
    """An evolution, and its generation 0 made of the given programs."""
    scenario = load(name, {"population": len(texts), **dict(overrides)})
    evolution = scenario.evolution(threads=1)
    state = evolution.start()
    return evolution, evolution.step(
        replace(state, offspring=replace(state.offspring, genomes=parsed(scenario, texts)))
    )
