from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexiscope.engine.generation import Origin
from tests.engine.helpers import parsed, short_run
from tests.reference import linear as reference

from .programs import MEDIAN_SOLUTION, problems_and_programs, scenario_of, written

median = scenario_of("median")


@settings(max_examples=settings().max_examples // 2)
@given(problems_and_programs, st.integers(0, 30))
def test_steps_keep_the_errors_and_never_grow_a_program(case, steps):
    scenario, text = scenario_of(case[0]), reference.text(case[1])
    result = scenario.simplify(text, steps)
    results = scenario.evaluate([text, result.simplified.text])
    assert results.errors[0] == results.errors[1]
    assert results.sizes[0] >= results.sizes[1] == result.simplified.size >= 1
    assert scenario.language.text(result.original.program[result.kept]) == result.simplified.text


@settings(max_examples=settings().max_examples // 8)
@given(problems_and_programs)
def test_by_default_no_single_line_can_go(case):
    scenario, text = scenario_of(case[0]), reference.text(case[1])
    lines = scenario.simplify(text).smallest.text.split("\n")
    cuts = ["\n".join(lines[:at] + lines[at + 1 :]) for at in range(len(lines)) if len(lines) > 1]
    original, simplified, *smaller = scenario.evaluate([text, "\n".join(lines), *cuts]).errors
    assert simplified == original
    assert original not in smaller


def test_a_step_proposes_one_or_two_lines_or_a_run():
    copies = parsed(median, [written("; ".join(["Inc"] * 10))]).take(np.zeros(10_000, np.int64))
    cuts = [np.flatnonzero(~kept) for kept in median.language.random_cuts(copies, 1).reshape(-1, 10)]
    sizes = Counter(map(len, cuts))
    assert set(sizes) == set(range(1, 10))
    assert all(np.ptp(cut) == len(cut) - 1 for cut in cuts if len(cut) > 2)
    assert [sizes[1], sizes[2]] == pytest.approx([4000 + 2000 * 0.1, 4000 + 2000 * 0.18], abs=200)


def test_dead_lines_go_from_a_solution():
    result = median.simplify(written(f"Inc 7; Floor 0; {MEDIAN_SOLUTION}; Dec 1"))
    assert (result.simplified.total_error, result.simplified.validation_error) == (0, 0)
    assert not result.kept[[0, 1, -1]].any()


@pytest.mark.parametrize("name", ["median-standard", "median-down-sampled", "median-cohort"])
def test_the_operator_shrinks_children_and_keeps_their_errors_on_all_the_cases(name):
    scenario, (parents, children) = short_run(name, {"simplification": {"rate": 1, "steps": 5}, "stop.generations": 1})
    chosen = children.brood.parents[:, 0]
    before, after = (
        scenario.evaluator.errors(programs, scenario.problem.training_cases)
        for programs in (parents.programs, children.programs)
    )
    assert (children.brood.origins == Origin.SIMPLIFICATION).all()
    assert (after == before[chosen]).all()
    assert (children.sizes <= parents.sizes[chosen]).all() and children.sizes.sum() < parents.sizes[chosen].sum()
