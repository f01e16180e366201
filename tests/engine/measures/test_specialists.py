from dataclasses import replace

import numpy as np
import pytest

from lexiscope.engine.generation import Group
from lexiscope.engine.measures.specialists import find_specialists, lost_cases
from lexiscope.scenarios import Run, load
from tests.engine.helpers import founded_by


def test_a_specialist_is_elite_on_a_rare_case_and_worse_than_the_median():
    errors = np.tile([5.0, 5, 0, 0], (20, 1))
    errors[0] = [1, 5, 9, 9]  # a specialist, though it passes nothing
    errors[1] = [5, 0, 0, 0]  # elite on a rare case, but good overall
    errors[2] = [9, 9, 0, 9]  # poor, and elite only where most are
    errors[3] = [5, 0, 9, 9]  # shares its case with one other: 10% is still rare
    programs, rare_cases, elite = find_specialists(errors, 0.1)
    assert (programs.tolist(), rare_cases.tolist(), elite.tolist()) == ([0, 3], [0, 1], [[True, False], [False, True]])
    assert find_specialists(errors, 0.05)[0].tolist() == [0]


def test_a_lost_case_has_one_of_three_causes():
    _, generation = founded_by("change-no-simp", ["1", "2", "3", "4"])
    before = 1 - np.eye(4)
    previous = replace(generation, groups=(Group(np.arange(4), np.array([1, 3]), before[:, [1, 3]], np.array([2, 3])),))
    losses = lost_cases(previous, before == 0, np.array([[False, False, False, True]]))
    assert losses == ((1, 0, "unsampled"), (1, 1, "unselected"), (1, 2, "broken"))


def survival_gap(name, overrides):
    """Observed minus expected survival over a run, in standard errors."""
    measures = {"every": 1, "diversity": False, "phylogeny": False}
    run = Run(load(name, {"stop.on_solution": False, "measures": measures} | overrides), threads=1)
    while not run.finished:
        run.advance()
    gaps = run.series.column("observed_survival") - run.series.column("expected_survival")
    gaps = gaps[~np.isnan(gaps)]
    assert len(gaps) > 30
    return gaps.mean() / (gaps.std() / len(gaps) ** 0.5)


@pytest.mark.parametrize("scheme", ["down-sampled", "cohort"])
def test_observed_survival_agrees_with_expected(scheme):
    small = {"population": 60, "program.max_size": 30, "stop.generations": 150, "sampling.rate": 0.25}
    assert abs(survival_gap("change-no-simp", small | {"sampling.scheme": scheme})) < 3.5


@pytest.mark.slow
@pytest.mark.parametrize("scheme", ["all", "down-sampled", "cohort", "reduced", "informed"])
def test_observed_survival_agrees_with_expected_over_a_long_run(scheme):
    gap = survival_gap("change-simp-1", {"population": 300, "sampling.scheme": scheme, "stop.generations": 1000})
    print(f"{scheme}: {gap:+.2f} standard errors")
    assert abs(gap) < 3.5
