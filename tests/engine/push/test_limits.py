"""Push's own limits on lengths, and those that keep a run's memory bounded."""

import numpy as np
import pytest

from lexiscope.engine import push
from lexiscope.engine.problems.values import LONGEST
from lexiscope.engine.push.heap import MOST_ITEMS, MOST_ON_A_STACK, MOST_SHARED_ITEMS
from tests.reference import push as reference

from .typed_programs import evaluator_for, outputs_of


@pytest.mark.parametrize(
    "code",
    [
        'in1 "ab" string_concat',
        "in1 \\a string_conjchar",
        'in1 "b" "bcd" string_replace',
        'in1 "" "bc" string_replacefirst',
        "in1 in1 in1 string_replace",
        'in1 "" in1 string_replace',
        "in2 [1 2] vector_integer_concat",
        "in2 1 vector_integer_conj",
        "in1 print_string print_newline 12 print_integer",
        "in1 print_string [] print_vector_float print_exec 1",
        "in1 print_string print_exec (1.5) print_exec \\a",
        "in2 print_vector_integer",
    ],
)
def test_cases_meet_the_longest_length_at_different_points(code):
    cases = [("a" * (length - 1) + "b", [7] * length) for length in (1, 2499, 2500, *range(LONGEST - 5, LONGEST + 1))]
    types = ["string", "vector_integer"]
    evaluator, program = evaluator_for(cases, types, 20), reference.parse(f"({code})")
    expected = [outputs_of(reference.run(program, case, 20, input_types=types)) for case in cases]
    assert evaluator.outputs(evaluator.language.parse(f"({code})"), np.arange(len(cases))) == expected


def test_cases_that_overflow_the_shared_heap_give_what_each_gives_alone():
    cases, turns = [(f"{case:03}" + "ab" * (2400 + case),) for case in range(30)], 41
    assert turns * sum(len(string) for (string,) in cases) > MOST_SHARED_ITEMS
    evaluator = evaluator_for(cases, ["string"], 1000, kinds=("string", "printed"))
    program = evaluator.language.parse(
        f"(in1 3 string_take print_string in1 {turns} exec_do*times string_reverse string_dup string_last print_char)"
    )
    assert evaluator.outputs(program, np.arange(30)) == [(string[::-1], string[:3] + "0") for (string,) in cases]


def test_a_run_that_has_filled_the_heap_makes_nothing_more_whatever_cases_run_beside_it():
    cases = [("a" * LONGEST,), ("ab",), ("b" * (LONGEST - 1),)]
    turns = MOST_ITEMS // LONGEST + 10
    evaluator = evaluator_for(cases, ["string"], 30_000, kinds=("string", "integer"))
    text = f"(in1 {turns} exec_do*times string_reverse string_uppercase in1 string_length)"
    expected = [("a" * LONGEST, LONGEST), ("AB" if turns % 2 == 0 else "BA", 2), ("b" * (LONGEST - 1), LONGEST - 1)]
    program = evaluator.language.parse(text)
    assert evaluator.outputs(program, np.arange(3)) == expected
    assert [evaluator.outputs(program, np.array([case]))[0] for case in range(3)] == expected


def test_an_instruction_that_would_leave_too_many_items_does_nothing():
    fitting = MOST_ON_A_STACK // LONGEST
    state = push.run(f"({'in1 char_allfromstring ' * (fitting + 1)} \\b)", ["a" * LONGEST])
    assert (len(state.stacks["char"]), len(state.stacks["string"])) == (MOST_ON_A_STACK + 1, 1)


@pytest.mark.parametrize(("copies", "acts"), [(MOST_ON_A_STACK - 3, True), (MOST_ON_A_STACK - 2, False)])
def test_nothing_reaches_into_a_full_exec(copies, acts):
    """Opening the first copy leaves the others, and what is in it."""
    state = push.run(f"({copies} exec_dup_times (9 exec_yankdup () () ()))", step_limit=6, max_points=100_000)
    assert state.integers == ([] if acts else [9])


def test_a_program_may_move_any_number_of_items_on_exec():
    state = push.run("(5000 exec_dup_times (9000 exec_shove ()))", step_limit=100_000, max_points=10_000)
    assert state.exec == state.integers == []
