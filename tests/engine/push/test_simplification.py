import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexiscope.scenarios import load
from tests.engine.helpers import CHANGE_SOLUTION, parsed, texts_of
from tests.reference import push as reference

from .programs import change_programs, general_programs

change = load("change-no-simp")
median = load({"problem.name": "median", "program.language": "push"})
cases = st.tuples(st.just(change), change_programs) | st.tuples(st.just(median), general_programs)


@settings(max_examples=settings().max_examples // 3)
@given(cases, st.integers(0, 30))
def test_steps_keep_the_errors_and_never_grow_a_program(case, steps):
    scenario, text = case[0], reference.text(case[1])
    result = scenario.simplify(text, steps)
    results = scenario.evaluate([text, result.simplified.text])
    assert results.errors[0] == results.errors[1]
    assert results.sizes[0] >= results.sizes[1] == result.simplified.size
    assert len(result.steps) <= steps
    assert scenario.language.text(result.original.program[result.kept]) == result.simplified.text


@settings(max_examples=settings().max_examples // 8)
@given(cases)
def test_by_default_no_single_cut_is_left(case):
    scenario, text = case[0], reference.text(case[1])
    smallest = scenario.simplify(text).smallest.text
    cuts = map(reference.text, reference.single_cuts(reference.parse(smallest)))
    original, simplified, *smaller = scenario.evaluate([text, smallest, *cuts]).errors
    assert simplified == original
    assert original not in smaller


@pytest.mark.parametrize(("text", "simplified"), [("()", "()"), ("7", "7"), ("(() in)", "()")])
def test_tiny_programs(text, simplified):
    assert change.simplify(text).simplified.text == simplified


def test_a_better_error_vector_is_rejected_like_a_worse_one():
    result = change.simplify(f"({CHANGE_SOLUTION} 1 integer_add)")
    assert result.simplified.total_error == result.original.total_error == 150


def test_a_step_proposes_one_or_two_cuts():
    program = reference.parse("(1 (2 3) ())")
    once = set(reference.single_cuts(program))
    twice = {second for first in once for second in reference.single_cuts(first)}
    copies = parsed(change, [reference.text(program)]).take(np.zeros(2000, np.int64))
    proposed = set(map(reference.parse, texts_of(change, copies.keep(change.language.random_cuts(copies, 1)))))
    assert once < proposed <= once | twice
