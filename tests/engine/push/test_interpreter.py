"""The kernel against the plain interpreter, and both against recorded runs."""

from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexiscope.engine import push
from lexiscope.engine.push.data_stacks import Places, apply_data
from lexiscope.engine.push.exec_stack import Exec, apply_exec
from lexiscope.engine.push.instructions import FAMILIES, ROWS, Op
from lexiscope.engine.push.interpreter import Machine, Rules
from lexiscope.scenarios import load
from tests.engine.helpers import conformance_rows, general_push
from tests.reference import push as reference

from .programs import change_programs, general_programs, integers

GRID = list(product([-2, 0, 1, 2, 3, 5], repeat=3))
step_limits = st.sampled_from([1, 2, 5, 13, 40, 40, 120, 120])
size_limits = st.sampled_from([4, 500])
triples = st.tuples(integers, integers, integers)
change = load("change-no-simp")


def assert_all_outputs_match(programs, inputs, *rules):
    """Several programs in one call also show that nothing leaks from one to the next."""
    texts = [reference.text(program) for program in programs]
    states = [[reference.run(program, case, *rules) for case in inputs] for program in programs]
    for kind, read in [
        ("integer", lambda state: reference.top(state.integers)),
        ("boolean", lambda state: reference.top(state.booleans)),
        ("list", lambda state: state.printed),
    ]:
        expected = [[read(state) for state in row] for row in states]
        scenario = general_push(kind, *rules)
        results = scenario.evaluate(texts, inputs)
        assert results.outputs == expected
        assert results.errors == [[output != scenario.problem.answer() for output in row] for row in expected]


@given(general_programs, triples, step_limits | st.integers(0, 60), size_limits, st.integers(0, 3))
def test_one_run_ends_in_the_reference_state(program, inputs, step_limit, max_points, preloaded):
    state = push.run(reference.text(program), inputs, step_limit, max_points=max_points, preloaded=preloaded)
    expected = reference.run(program, inputs, step_limit, max_points, preloaded)
    for part in ("integers", "booleans", "printed", "steps"):
        assert getattr(state, part) == getattr(expected, part)
    for shown, item in zip(state.exec, reversed(expected.exec), strict=True):
        assert shown == reference.text(item) or shown.endswith("…")


@given(
    st.lists(general_programs, min_size=1, max_size=2),
    st.lists(triples, min_size=1, max_size=20),
    step_limits,
    size_limits,
    st.sampled_from([0, 3]),
)
def test_cases_side_by_side_equal_the_reference(programs, inputs, step_limit, max_points, preloaded):
    assert_all_outputs_match(programs, inputs, step_limit, max_points, preloaded)


@settings(max_examples=settings().max_examples // 4)
@given(general_programs, step_limits)
def test_more_cases_than_lanes_equal_the_reference(program, step_limit):
    assert len(GRID) > general_push("integer", step_limit).language.lanes
    assert_all_outputs_match([program], GRID, step_limit, 500, 3)


@pytest.mark.parametrize("name", [name for names in FAMILIES.values() for name in names])
def test_each_instruction_equals_the_reference_after_cases_have_parted(name):
    flags = "in1 in2 integer_lt in3 boolean_frominteger in2 in3 integer_gte"
    shown = "exec_y (print_integer integer_fromboolean print_integer)"
    text = f"({flags} 7 in1 integer_mod in3 in1 in2 {name} (8 print_integer) 9 (boolean_not) {shown})"
    program, inputs = reference.parse(text), GRID[::5]
    outputs = general_push("list", 70).evaluate([text], inputs).outputs[0]
    assert outputs == [reference.run(program, case, 70).printed for case in inputs]


@settings(max_examples=settings().max_examples // 2)
@given(change_programs)
def test_the_change_problem_equals_the_reference(program):
    outputs = [reference.run(program, [amount], 800, preloaded=1).integers[-1] for amount in range(150)]
    errors = [abs(output - coins) for output, coins in zip(outputs, change.problem.training.answers, strict=True)]
    results = change.evaluate([reference.text(program)])
    assert (results.outputs, results.errors, results.total_errors) == ([outputs], [errors], [sum(errors)])
    assert results.sizes == [reference.points(program)]


def test_cases_reach_the_printing_cap_at_different_times():
    program = reference.parse("(exec_y (in1 print_integer in2 print_integer))")
    assert_all_outputs_match([program], [(-(10**12), 10**11, 0), (10**12, 1, 0), (10**9, -99, 0), (1, 2, 0)], 6000)


@pytest.mark.parametrize(("brackets", "fits"), [(199, True), (200, False)])
def test_a_built_list_may_be_200_deep(brackets, fits):
    state = push.run(f"(exec_y {'(' * brackets}1{')' * brackets})", step_limit=2)
    assert len(state.exec) == 1 + fits


def test_recorded_change_runs(shared):
    rows = [row for row in conformance_rows(shared, "push") if row["set"] == "change"]
    assert len(rows) > 1000
    for row in rows:
        results = change.evaluate([row["program"]], row["inputs"])
        assert (results.sizes, results.outputs) == ([row["points"]], [row["outputs"]]), row["program"]


@pytest.mark.parametrize(("kind", "column"), [("integer", "outputs"), ("boolean", "booleans"), ("list", "printed")])
def test_recorded_general_runs(shared, kind, column):
    rows = [row for row in conformance_rows(shared, "push") if row["set"] == "general"]
    assert len(rows) > 1000
    for row in rows:
        results = general_push(kind, row["step_limit"]).evaluate([row["program"]], row["inputs"])
        assert (results.sizes, results.outputs) == ([row["points"]], [row[column]]), row["program"]


def test_the_reference_matches_recorded_runs(shared):
    for row in conformance_rows(shared, "push"):
        is_change = row["set"] == "change"
        program = reference.parse(row["program"])
        state = reference.run(program, row["inputs"][0], row.get("step_limit", 800), preloaded=is_change)
        assert reference.top(state.integers) == row["outputs"][0]
        assert is_change or (reference.top(state.booleans), state.printed) == (row["booleans"][0], row["printed"][0])


def test_records_can_rely_on_the_rows_of_the_table():
    assert [ROWS[name] for name in ("in", "integer_add", "boolean_and", "print_integer", "exec_do*times")] == [
        7,
        9,
        33,
        43,
        58,
    ]


@pytest.mark.parametrize("apply", ["data", "exec"])
def test_an_operation_without_an_effect_fails_loudly(apply, monkeypatch):
    monkeypatch.setattr("lexiscope.engine.push.data_stacks.unsigned_range", range)
    machine = Machine.empty(Rules(9, 9, 0, 0, 0), [], 1, 1)
    with pytest.raises(NotImplementedError, match="has no effect"):
        if apply == "data":
            apply_data.py_func(Op.EXEC_POP, 0, 0, machine.stacks, Places(0, 0, 0, 0), 0, 1)
        else:
            apply_exec.py_func(Op.ADD, 0, machine.cells, machine.piles[0], Exec(0, 0, 1, 0), True, 0, 9)
