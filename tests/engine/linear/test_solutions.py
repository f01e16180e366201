"""What ends a run, and the smallest programs."""

from dataclasses import replace

import numpy as np
import pytest

from lexiscope.engine.problems.problem import Cases
from lexiscope.scenarios import Scenario, load
from tests.engine.helpers import founded_by, parsed

from .programs import MEDIAN_SOLUTION, scenario_of, written

SOLUTION, SECOND_INPUT = written(MEDIAN_SOLUTION), written("SubmitNum 1")
SORTED, UNSORTED = [(n, n + 1, n + 2) for n in range(9)], [(5, 1, 9)]


def median_on(training, validation, overrides=()):
    base = load("median-down-sampled", {"population": 3, **dict(overrides)})
    cases = [Cases.of(rows, [sorted(row)[1] for row in rows], 3) for rows in (training, validation)]
    return Scenario("median", base.settings, replace(base.problem, training=cases[0], validation=cases[1]))


def first_generations(scenario, texts):
    """Generation 0 under several seeds, kept where every program passes its sample."""
    kept = []
    for seed in range(6):
        evolution = scenario.evolution(seed, threads=1)
        state = evolution.start()
        generation = evolution.step(replace(state, offspring=replace(state.offspring, genomes=parsed(scenario, texts))))
        if not generation.sample_errors.any():
            kept.append((generation, evolution.stops_after(generation)))
    assert kept
    return kept


def test_a_true_solution_wins_a_tie_with_an_earlier_program_that_only_passes_the_sample():
    scenario = median_on(SORTED + UNSORTED, SORTED)
    for generation, stopped in first_generations(scenario, [SECOND_INPUT, SECOND_INPUT, SOLUTION]):
        assert (stopped, generation.solution.index) == ("solution", 2)
        assert generation.evaluations.charged == 3 < generation.evaluations.solution_check


@pytest.mark.parametrize(("training", "validation"), [(SORTED + UNSORTED, SORTED), (SORTED, SORTED + UNSORTED)])
def test_the_run_goes_on_after_a_program_that_fails_outside_its_sample(training, validation):
    for generation, stopped in first_generations(median_on(training, validation), [SECOND_INPUT] * 3):
        assert (stopped, generation.solution) == (None, None)


def test_validation_can_be_left_out_of_the_check():
    scenario = median_on(SORTED, UNSORTED, {"stop.solution": "training"})
    assert {stopped for _, stopped in first_generations(scenario, [SECOND_INPUT] * 3)} == {"solution"}


def test_a_smaller_form_that_fails_validation_is_never_the_solution():
    result = median_on(SORTED, UNSORTED).simplify(SOLUTION)
    assert (result.smallest.text, result.smallest.validation_error) == (SECOND_INPUT, 1)
    assert result.simplified.validation_error == 0


def test_one_training_case_is_enough():
    generations = list(median_on(UNSORTED, SORTED, {"stop": {"generations": 2, "on_solution": False}}).run(threads=1))
    assert generations[-1].evaluations.charged == 3 * 3


@pytest.mark.parametrize("problem", ["median", "grade", "for-loop-index"])
def test_a_lone_module_line_runs_simplifies_and_breeds(problem):
    scenario, text = scenario_of(problem), written("ModuleDef")
    assert set(scenario.evaluate([text]).outputs[0]) == {None}
    assert scenario.simplify(text).simplified.text == text
    overrides = {"simplification.rate": 0.5, "variation": {"module_deletion": 0.5, "deletion": 0.5, "slip": 1}}
    evolution, generation = founded_by(f"{problem}-standard", [text] * 50, overrides)
    assert np.all(generation.errors == 1)
    assert evolution.step(generation.next).sizes.min() == 1
