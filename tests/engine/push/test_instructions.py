"""Instructions, as a table of before and after."""

import pytest

from lexiscope.engine import push
from lexiscope.scenarios import InputError, load

MOST = 10**12

INTEGER_STACKS = [
    ("7 2", "integer_sub", [5]),
    ("-7 2", "integer_div", [-3]),
    ("7 -2", "integer_div", [-3]),
    ("7 0", "integer_div", [7, 0]),
    ("-7 2", "integer_mod", [1]),
    ("7 -2", "integer_mod", [-1]),
    ("7 0", "integer_mod", [7, 0]),
    ("7", "integer_add", [7]),
    ("1 2", "integer_rot", [1, 2]),
    ("1 2 3", "integer_rot", [2, 3, 1]),
    ("10 20 30 2", "integer_yank", [20, 30, 10]),
    ("10 20 30 99", "integer_yankdup", [10, 20, 30, 10]),
    ("10 20 30 1", "integer_shove", [10, 30, 20]),
    ("10 20 30 99", "integer_shove", [30, 10, 20]),
    ("10 20 30 -5", "integer_shove", [10, 20, 30]),
    ("5", "integer_yankdup", [5]),
    ("", "integer_stackdepth", [0]),
    ("4 5", "integer_flush", []),
    (f"{MOST} {MOST}", "integer_mult", [MOST]),
    (f"{MOST} {-MOST}", "integer_mult", [-MOST]),
    (f"{-MOST} {-MOST}", "integer_mult", [MOST]),
    (f"{-MOST} 1", "integer_sub", [-MOST]),
    (f"{MOST}", "integer_inc", [MOST]),
    (f"{MOST - 1} {MOST}", "integer_div", [0]),
    (f"-1 {MOST}", "integer_mod", [MOST - 1]),
    ("999999 1000001", "integer_mult", [MOST - 1]),
    ("", "exec_dup 1 2", [1, 1, 2]),
    ("", "exec_rot 1 2 3", [3, 1, 2]),
    ("", "exec_k 1 2 3", [1, 3]),
    ("", "exec_s 1 2 3", [1, 3, 2, 3]),
    ("false", "exec_if 1 2", [2]),
    ("", "exec_if 1 2", [1, 2]),
    ("", "exec_when 1", [1]),
    ("", "exec_while 1 2", [2]),
    ("false true true", "exec_while 1", [1, 1]),
    ("", "exec_do*while 1", [1]),
    ("3 1", "exec_do*range ()", [3, 2, 1]),
    ("3", "exec_do*count ()", [0, 1, 2]),
    ("0", "exec_do*count 9", [0, 9]),
    ("2", "exec_do*times 9", [9, 9]),
]


@pytest.mark.parametrize(("before", "code", "after"), INTEGER_STACKS)
def test_integer_stack(before, code, after):
    assert push.run(f"({before} {code})").integers == after


@pytest.mark.parametrize(
    ("code", "after"),
    [
        ("1 2 integer_lt", [True]),
        ("2 2 integer_gt 2 2 integer_gte", [False, True]),
        ("true true boolean_xor", [False]),
        ("true boolean_and", [True]),
        ("-3 boolean_frominteger", [True]),
        ("true exec_while", [True]),
        ("true exec_if 1", [True]),
    ],
)
def test_boolean_stack(code, after):
    assert push.run(f"({code})").booleans == after


def test_every_item_costs_a_step():
    assert push.run("(1 2 3)", step_limit=3).integers == [1, 2]
    assert push.run("(1 (in ()) 2)", [0]).steps == 6


def test_printing_stops_at_5000_characters():
    state = push.run("(exec_y (-1234 print_integer))", step_limit=5010)
    assert state.printed == [-1234] * 1000
    assert set(state.integers) == {-1234}


def test_errors_near_the_largest_integer_add_up_exactly():
    scenario = load("change-no-simp")
    assert scenario.evaluate([str(-MOST)]).total_errors == [150 * MOST + sum(scenario.problem.training.answers)]


def test_no_output_costs_1000_on_the_change_problem():
    results = load("change-no-simp").evaluate(["integer_flush"], [(7,)])
    assert (results.outputs, results.errors) == ([[None]], [[1000]])


@pytest.mark.parametrize("value", [MOST + 1, float("nan"), float("inf"), "é", [1, "a"], None])
def test_an_input_must_be_a_value_of_push(value):
    with pytest.raises(InputError, match="should be of the type"):
        push.run("in1", [value])


@pytest.mark.parametrize("value", [1.5, "1"])
def test_an_input_must_have_its_stated_type(value):
    with pytest.raises(InputError, match="should be of the type integer"):
        push.run("in1", [value], input_types=["integer"])
