"""What counts as a pass and as a solution, with a tolerance and a threshold."""

from dataclasses import replace

import numpy as np
import pytest

from lexiscope.engine.assessment import assess
from lexiscope.engine.problems.problem import Cases
from lexiscope.engine.solutions import find_solution
from lexiscope.scenarios import Scenario, load
from tests.engine.helpers import parsed


def off_by(training, validation, tolerance=0, threshold=0, overrides=()):
    """A scenario in which the program `0` has these errors, and the program `in` has none."""
    base = load("change-no-simp", {"population": 3, "stop.total_error": threshold, **dict(overrides)})
    training, validation = (Cases.of([[it] for it in errors], errors, 1) for errors in (training, validation))
    problem = replace(base.problem, training=training, validation=validation, tolerance=tolerance)
    return Scenario("off", base.settings, problem)


def solution_among(scenario, texts, seed=1):
    evolution = scenario.evolution(seed, threads=1)
    state = evolution.start()
    solution = evolution.step(
        replace(state, offspring=replace(state.offspring, genomes=parsed(scenario, texts)))
    ).solution
    return solution and solution.index


@pytest.mark.parametrize(
    ("tolerance", "threshold", "solves", "generalises"),
    [
        (0, 0, False, False),
        (0, 6, False, False),
        (0, 7, True, False),
        (0, 8, True, True),  # each set has the whole threshold to itself
        (1, 4, False, False),
        (1, 5, True, False),
        (2, 3, True, False),
        (3, 0, True, False),
        (4, 0, True, True),
    ],
)
def test_errors_above_the_tolerance_may_add_up_to_the_threshold(tolerance, threshold, solves, generalises):
    scenario = off_by([1, 1, 2, 3], [4, 4], tolerance, threshold)
    assessed = assess(scenario.evaluator, scenario.language.parse("0"))
    assert (assessed.total_error, assessed.solves, assessed.generalises) == (7, solves, generalises)
    assert solution_among(scenario, ["99", "0", "in"]) == (1 if generalises else 2)
    held_out = off_by([1, 1, 2, 3], [4, 4], tolerance, threshold, {"stop.solution": "training"})
    assert solution_among(held_out, ["99", "0", "in"]) == (1 if solves else 2)


@pytest.mark.parametrize("scheme", ["down-sampled", "cohort"])
@pytest.mark.parametrize(("threshold", "found"), [(5, None), (6, 0)])
def test_a_samples_errors_count_towards_the_threshold(scheme, threshold, found):
    scenario = off_by([1] * 6, [], threshold=threshold, overrides={"sampling": {"scheme": scheme, "rate": 0.5}})
    assert solution_among(scenario, ["0"] * 3) == found


def test_a_case_that_stopped_one_candidate_still_counts_for_the_next():
    scenario = off_by([0, 2], [], threshold=1)
    programs, cases = parsed(scenario, ["0", "1", "in"]), np.arange(2)
    assert find_solution(scenario.evaluator, programs, np.arange(3), cases)[0] == 2
