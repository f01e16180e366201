"""The typed kernel against the plain interpreter, and both against recorded runs."""

from hashlib import sha256

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexiscope.engine import push
from lexiscope.engine.push.instructions import ROWS, TABLE, instruction_set
from tests.engine.helpers import conformance_rows
from tests.reference import push as reference
from tests.reference.push_values import STACKS

from .programs import general_programs, integers
from .typed_programs import (
    CASES,
    INPUT_TYPES,
    any_value,
    evaluator_for,
    inputs_for,
    on_all_types,
    outputs_of,
    phrase,
    plain,
    typed_programs,
)


def assert_outputs_match(evaluator, program, cases):
    language, problem = evaluator.language, evaluator.problem
    rules = language.step_limit, language.max_size, 0, problem.input_types
    expected = [outputs_of(reference.run(program, problem.inputs_of(case), *rules)) for case in cases]
    assert evaluator.outputs(language.parse(reference.text(program)), np.array(cases)) == expected, program


def whole(state):
    stacks = {stack: list(map(plain, state.stacks[stack])) for stack in STACKS}
    return stacks, state.text, state.printed, list(map(plain, state.slots)), state.steps


@given(st.sets(st.sampled_from(["exec", "print", *STACKS])))
def test_instruction_sets_equal_the_reference(types):
    assert sorted(instruction_set(types)) == sorted(reference.instruction_set(types))


def test_the_reference_knows_all_348_instructions_and_those_of_single_problems():
    assert set(reference.NAMES) == ROWS.keys() - {"in", "[]"}
    assert len(instruction_set(["exec", "print", *STACKS])) == 348


def test_records_can_rely_on_every_row_of_the_table():
    """A new instruction goes after these."""
    rows = "\n".join(each.name or each.signature for each in TABLE[:422])
    assert sha256(rows.encode()).hexdigest()[:16] == "093ddef394aa007a"


@pytest.mark.parametrize("stack", ["exec", "print", *STACKS])
def test_each_instruction_has_the_reference_effect_on_cases_that_part_ways(stack):
    before = inputs_for(STACKS * 2)
    for name in reference.NAMES:
        if min(reference.stacks_used(name), key=["print", "exec", *STACKS[::-1]].index) == stack:
            shown = [f"print_{it}" for it in STACKS if it in reference.stacks_used(name) for _ in range(3)]
            after = (7, "print_integer"), (7, "print_integer"), ("print_newline", 8), 9, *shown
            program = (*before, *phrase(name), *after)
            assert_outputs_match(on_all_types(70, 30), program, range(24))


def test_every_instruction_changes_something():
    def effect(words, case):
        text = f"(1.5 \\c 5 {' '.join(words)} (1 2) 3 (4) 5)"
        return whole(push.run(text, case, 40, input_types=INPUT_TYPES))

    for name in set(reference.NAMES) - {"exec_noop"}:
        words = phrase(name)
        assert any(effect(words, case) != effect([*words[:-1], "exec_noop"], case) for case in CASES), name


@pytest.mark.parametrize("stack", ["exec", "print", *STACKS])
@settings(max_examples=settings().max_examples // 5)
@given(data=st.data())
def test_cases_side_by_side_and_one_at_a_time_equal_the_reference(stack, data):
    program, first = data.draw(typed_programs(stack)), data.draw(st.integers(0, 200))
    rules = data.draw(st.sampled_from([(150, 500), (70, 30), (150, 5), (13, 500)]))
    evaluator = on_all_types(*rules)
    assert_outputs_match(evaluator, program, range(first, first + 12))
    state = evaluator.language.state_after(evaluator.language.parse(reference.text(program)), CASES[first], rules[0])
    expected = reference.run(program, CASES[first], *rules, input_types=INPUT_TYPES)
    assert whole(state) == whole(expected)
    for shown, item in zip(state.exec, reversed(expected.exec), strict=False):
        assert shown.endswith("…") or reference.parse(shown) == item


_REACHING = [("in1", f"exec_{name}") for name in ("yank", "shove", "yankdup", "deepdup", "dup_times", "dup_items")]
_PARTING = [("in2", "exec_if"), ("in11", "exec_when"), ("in10", "exec_do*times"), ("exec_rot",), ("exec_stackdepth",)]


@settings(max_examples=settings().max_examples // 4)
@given(st.lists(st.sampled_from(_REACHING + _PARTING), min_size=2, max_size=8))
def test_cases_that_part_ways_each_keep_their_own_pile(phrases):
    program = [word for at, words in enumerate(phrases) for word in (*words, (at, "print_integer"), "print_newline")]
    assert_outputs_match(on_all_types(150), (3, "exec_yank", *program), range(16))


def test_more_cases_than_lanes_equal_the_reference():
    program = (*phrase("string_split"), *phrase("exec_do*vector_float"), ("print_float", "string_dup"), "print_string")
    assert len(CASES) > on_all_types(150).language.lanes
    assert_outputs_match(on_all_types(150), program, range(len(CASES)))


numerals = st.text("0123456789+-.eEfD \t", max_size=8) | st.from_regex(r"[+-]?0{0,25}[0-9]{0,20}", fullmatch=True)


@settings(max_examples=settings().max_examples // 4)
@given(st.lists(st.tuples(any_value["float"], any_value["float"], numerals), min_size=1, max_size=8))
def test_any_floats_and_numerals_equal_the_reference(cases):
    evaluator = evaluator_for(cases, ["float", "float", "string"], 9)
    for words in ("in1 string_fromfloat in1 in2 float_mod", "in1 in2 float_pow", "in3 in3 float_fromstring"):
        assert_outputs_match(evaluator, (*words.split(), "integer_fromstring"), range(len(cases)))


@settings(max_examples=settings().max_examples // 2)
@given(general_programs, st.tuples(integers, integers, integers), st.sampled_from([5, 40, 120]), st.integers(0, 3))
def test_the_typed_and_the_plain_kernel_agree(program, inputs, step_limit, preloaded):
    """An unused string is enough to need the typed one."""
    text = reference.text(program)
    states = [push.run(text, [*inputs, *more], step_limit, preloaded=preloaded) for more in ([], [""])]
    assert states[0] == states[1]


def close(value, expected):
    if isinstance(expected, list):
        return len(value) == len(expected) and all(map(close, value, expected, strict=False))
    if isinstance(expected, float):
        return abs(value - expected) <= 1e-9 * abs(expected)
    return type(value) is type(expected) and value == expected


def by_the_kernel(row, inputs):
    return push.run(
        row["program"], inputs, row["step_limit"], max_points=row["max_points"], input_types=row["input_types"]
    )


def by_the_reference(row, inputs):
    program = reference.parse(row["program"])
    return reference.run(program, inputs, row["step_limit"], row["max_points"], input_types=row["input_types"])


@pytest.mark.parametrize("run", [by_the_kernel, by_the_reference])
@pytest.mark.parametrize("every", [15, pytest.param(1, marks=pytest.mark.slow)])
def test_recorded_runs(shared, run, every):
    rows = conformance_rows(shared, "push-types")
    assert len(rows) > 3000
    for row in rows[::every]:
        for inputs, expected in zip(row["inputs"], row["results"], strict=True):
            state = run(row, inputs)
            stacks = {name: stack for name, stack in state.stacks.items() if stack}
            assert {name: len(stack) for name, stack in stacks.items()} == expected["depth"], row["program"]
            assert all(close(stacks[name][-1], top) for name, top in expected["top"].items()), row["program"]
            assert all(close(stacks[name], it) for name, it in expected.get("stacks", {}).items()), row["program"]
            assert close(state.slots, expected.get("slots", [None] * 4)), row["program"]
            assert state.text == expected["printed"], row["program"]
