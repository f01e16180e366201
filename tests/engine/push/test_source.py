"""Push programs as source: the tracer against the kernel, loops as `for`, and fitted programs as formulas."""

import math
import random
from contextlib import suppress
from functools import cache

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexiscope.engine.explanation.source.expressions import Operation, constant, input_at
from lexiscope.engine.explanation.source.formulas import formula_of, latex_of
from lexiscope.engine.explanation.source.making import source_of
from lexiscope.engine.explanation.source.operations import ADD, CHOICE, LESS, MULTIPLY
from lexiscope.engine.explanation.source.paths import Declined, Paths
from lexiscope.engine.explanation.source.printing import printed
from lexiscope.engine.explanation.source.push.tracer import push_tracers
from lexiscope.scenarios import load
from tests.reference import push as reference
from tests.reference.push_values import STACKS, text

from .typed_programs import CASES, INPUT_TYPES, evaluator_for, phrase, typed_programs

INPUTS = [input_at(place, kind) for place, kind in enumerate(INPUT_TYPES)]
NAMES = [f"in{place + 1}" for place in range(len(INPUTS))]
RISKY = Operation("risky", "1000 // {0}", is_partial=True)
LOOPS = ["exec_do*range", "exec_do*count", "exec_do*times", "exec_string_iterate", "exec_do*vector_integer"]


@cache
def evaluator(kinds=(*STACKS, "printed"), cases=30):
    return evaluator_for(CASES[:cases], INPUT_TYPES, 80, 30, kinds)


def solver(source):
    scope = {}
    exec(source, scope)
    return scope["solve"]


def agreeing(evaluator, program, tracer, followed):
    """On how many cases the printed paths of the first few give an output. It must be the kernel's."""
    paths = Paths(tracer, INPUTS)
    paths.follow(CASES[:followed])
    solve, count = solver(printed(paths.tree(), INPUTS, NAMES, [])[0]), 0
    for row, expected in zip(CASES, evaluator.outputs(program, evaluator.problem.training_cases), strict=False):
        try:
            output = solve(*row)
        except ValueError as error:
            assert "path" in str(error)
        else:
            assert repr(output).replace("-0.0", "0.0") == repr(expected).replace("-0.0", "0.0")
            count += 1
    return count


@pytest.mark.parametrize("part", [0, *(pytest.param(it, marks=pytest.mark.slow) for it in range(1, 8))])
def test_each_instruction_is_traced_as_the_kernel_runs_it(part):
    for name in sorted(reference.NAMES)[part::8]:
        program = evaluator().language.parse(text((*phrase(name), ("in1", "in5"), 7, "in3")))
        *_, exact = push_tracers(evaluator(), program)
        assert agreeing(evaluator(), program, exact, 30) == 30, name


def check_every_manner(stack, program):
    own = evaluator((stack, "printed"), 12)
    codes = own.language.parse(text(program))
    for tracer in push_tracers(own, codes):
        with suppress(Declined):
            agreeing(own, codes, tracer, 4)


@settings(max_examples=settings().max_examples // 5)
@given(st.sampled_from(STACKS), st.data())
def test_source_agrees_with_the_kernel_or_raises_or_is_declined(stack, data):
    programs = typed_programs(stack)
    program = (data.draw(programs), *data.draw(st.sampled_from([(), *map(phrase, LOOPS)])), data.draw(programs))
    check_every_manner(stack, program)


@pytest.mark.slow
@settings(max_examples=settings().max_examples // 5)
@given(st.sampled_from(STACKS), st.data())
def test_the_check_never_has_to_refuse_a_wrong_source(stack, data):
    own = evaluator((stack, "printed"))
    source = source_of(own, own.language.parse(text(data.draw(typed_programs(stack)))), NAMES)
    assert source.checked >= 30 if source.text else "its source gave" not in source.reason


def source_for(scenario, program):
    names = scenario.column_names[: scenario.problem.input_count]
    source = source_of(scenario.evaluator, scenario.language.parse(program), names)
    assert source.text, source.reason
    return source


def test_change_is_one_formula():
    program = (
        "(in 25 integer_div in 25 integer_mod 5 integer_add 10 integer_div integer_add in 5 integer_mod integer_add)"
    )
    source = source_for(load("change-simp-1"), program).text
    assert source.splitlines()[-1].endswith(" + (input1 % 25 + 5) // 10 + input1 % 5")


@pytest.mark.parametrize(
    "program",
    [
        "(0 in1 exec_do*vector_integer (3 integer_div 2 integer_sub integer_add))",
        "(in1 exec_do*vector_integer (3 integer_div 2 integer_sub integer_add))",
        "(0 in1 exec_do*vector_integer (true 3 integer_div 2 integer_sub integer_add) exec_y boolean_not)",
    ],
    ids=["plain", "the first pass lacks an argument", "a stack grows and an endless loop follows"],
)
def test_a_loop_over_a_vector_becomes_for(program):
    source = source_for(load("psb2-fuel-cost"), program).text
    assert source.count("for item in input1") == 1
    assert solver(source)([9, 12, 31] * 10) == 110
    with pytest.raises(ValueError):  # the step limit would cut this loop short
        solver(source)([9] * 1000)


def test_branches_rejoin_inside_a_loop_that_prints():
    program = r"(0 in1 exec_string_iterate (char_dup \space char_eq exec_if print_newline (print_char integer_inc)))"
    source = source_for(load("psb1-replace-space-with-newline"), program).text
    assert "for char in input1" in source
    assert solver(source)("one two  three and a few more") == ("one\ntwo\n\nthree\nand\na\nfew\nmore", 22)


def test_a_counted_loop_becomes_for():
    source = source_for(load("psb1-sum-of-squares"), "(0 0 in1 exec_do*range (integer_dup integer_mult integer_add))")
    assert "in range(input1 + 1)" in source.text
    assert solver(source.text)(150) == 150 * 151 * 301 // 6


def test_a_loop_on_a_condition_becomes_while():
    program = "(in1 exec_do*while (integer_dup print_integer in3 integer_add integer_dup in2 integer_lt))"
    source = source_for(load("psb1-for-loop-index"), program).text
    assert "while " in source
    assert solver(source)(0, 30, 1) == "".join(map(str, range(30)))
    with pytest.raises(ValueError):
        solver(source)(0, 30, 0)


@cache
def fitted(task):
    rng = random.Random(1)
    table = pd.DataFrame([(rng.uniform(1, 3), rng.uniform(-1, 1), rng.choice("rb")) for _ in range(60)])
    table.columns = ["exit() $_", "x2", "colour"]
    sums = table["exit() $_"] + table["x2"]
    table["y"] = sums if task == "regression" else pd.cut(sums, 3, labels=["low", "mid'", "high"]).astype(str)
    return load(table, {"problem.task": task, "population": 20})


def formula_for(program):
    scenario = fitted("regression")
    source = source_for(scenario, program)
    rows = [scenario.problem.inputs_of(case) for case in range(len(scenario.problem.cases))]
    return source.text, formula_of(source.expression, rows, scenario.column_names)


def test_a_regression_is_a_formula_in_its_columns():
    source, formula = formula_for("(in1 float_ln in2 in1 float_pdiv -2.5 float_mult float_add)")
    assert "tame" not in source
    assert str(formula) == "log(exit() $_) - 2.5*x2/exit() $_"
    assert r"\text{exit() \$\_}" in latex_of(formula) and "x_{2}" in latex_of(formula)


def test_a_protection_that_a_case_needs_stays_in_the_formula():
    source, formula = formula_for('(in2 float_ln in1 in3 "r" string_eq float_fromboolean float_pdiv float_add)')
    symbols = {it.name: it for it in formula.free_symbols}
    for colour, share in (("r", 2.0), ("b", 1.0)):
        point = {symbols["exit() $_"]: 2, symbols["x2"]: -0.5, symbols["[colour=r]"]: int(colour == "r")}
        assert solver(source)(2.0, -0.5, colour) == pytest.approx(math.log(0.5) + share)
        assert float(formula.subs(point)) == pytest.approx(math.log(0.5) + share)


def test_a_classifier_is_scores_and_the_label_that_wins():
    scenario = fitted("classification")
    best = next(scenario.run(threads=1)).front.best
    source = source_for(scenario, scenario.language.text(best)).text
    assert ".get)" in source and "tame" not in source and all(repr(it) in source for it in scenario.problem.labels)


def test_printing_gives_up_at_the_limit_on_lines_where_branches_repeat_what_they_share():
    """Each level has the one below in both of its arms, so the whole text would have 2^40 lines."""
    value = INPUTS[0]
    for level in range(40):
        below = RISKY(value)
        value = CHOICE(LESS(INPUTS[0], constant(level)), ADD(below, constant(1)), MULTIPLY(below, below))
    with pytest.raises(Declined, match="over 200 lines"):
        printed(RISKY(value), INPUTS, NAMES, [])
