"""Linear programs as source: it agrees with the kernel, or raises, and it is short."""

import ast
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexiscope.engine.explanation.source import making
from lexiscope.engine.explanation.source.checking import agreements
from lexiscope.engine.explanation.source.expressions import constant
from lexiscope.engine.explanation.source.guards import domains
from lexiscope.engine.explanation.source.linear_tracer import linear_tracer
from lexiscope.engine.explanation.source.making import source_of
from lexiscope.engine.explanation.source.paths import Declined, Paths
from lexiscope.engine.explanation.source.printing import printed
from lexiscope.engine.explanation.source.tidying import tidied
from lexiscope.scenarios import load
from tests.engine.helpers import short_run
from tests.reference import linear as reference
from tests.reference.linear import TASKS

from .programs import MEDIAN_SOLUTION, integers, problems_and_programs, programs, scenario_of, written
from .test_fitting import ROWS, table, with_everything
from .test_machine import EVERY_SUBMISSION, listing

COUNTING = "TestNumLess 0 1 5; While 5; SubmitNum 0; Add 0 2 0; TestNumLess 0 1 5; Close"


def assert_faithful(scenario, program, followed, others, domain=0):
    """Right on the rows that were followed, and right or raising on the others. Nothing is checked first."""
    evaluator = scenario.evaluator
    inputs, guarded = (choices := domains(scenario.problem, followed))[min(domain, len(choices) - 1)]
    paths = Paths(linear_tracer(evaluator, program), inputs)
    try:
        paths.follow(followed)
        text, _ = printed(tidied(paths.tree()), inputs, "x" * len(inputs), guarded)
    except Declined:
        return
    assert all(agreements(text, evaluator, program, [*followed, *others])[: len(followed)])


def source(problem, lines, names="abc"):
    scenario = scenario_of(problem)
    return source_of(scenario.evaluator, scenario.language.parse(written(lines)), names)


def solve(source):
    scope = {}
    exec(source.text, scope)
    return scope["solve"]


@settings(max_examples=settings().max_examples // 3)
@given(problems_and_programs, st.data(), st.integers(0, 8))
def test_a_random_programs_source_agrees_or_raises(case, data, domain):
    scenario = scenario_of(case[0])
    rows = st.lists(st.tuples(*[integers] * scenario.problem.input_count), min_size=4, max_size=12)
    assert_faithful(
        scenario, scenario.language.parse(reference.text(case[1])), data.draw(rows), data.draw(rows), domain
    )


@settings(max_examples=settings().max_examples // 3)
@given(programs(EVERY_SUBMISSION), st.randoms(), st.integers(0, 8))
def test_all_that_is_submitted_agrees(program, random, domain):
    scenario, grid = listing(64), list(product([-2, 0, 1, 2, 5], repeat=3))
    assert_faithful(scenario, scenario.language.parse(reference.text(program)), random.sample(grid, 12), grid, domain)


@pytest.mark.parametrize("kind", ["float", "boolean", "label"])
def test_fitted_programs_agree_to_the_last_digit(kind):
    scenario = with_everything(kind)
    rows, genomes = table(kind).iloc[:10, :3].to_numpy().tolist(), scenario.language.random(12, 5)
    for number, (genome, program) in enumerate(zip(genomes, scenario.evaluator.express(genomes), strict=True)):
        assert_faithful(scenario, program, rows, ROWS, number % 4)
        assert_faithful(scenario, genome, ROWS, rows)


def test_median_is_a_few_comparisons():
    found = source("median", MEDIAN_SOLUTION)
    assert found.text.count("\n") <= 12 and "whole" not in found.text and found.checked > 2000
    assert all(solve(found)(*row) == sorted(row)[1] for row in product(range(-1, 3), repeat=3))
    with pytest.raises(ValueError, match="range"):
        solve(found)(2**31, 2**31, 2**31)


def test_a_condition_that_does_not_matter_is_dropped():
    assert (
        "b" not in source("median", "TestNumLess 1 2 5; If 5; Inc 6; Close; Not 0; SubmitNum 0").text.partition(":")[2]
    )


def test_a_condition_stays_if_no_input_fails_it():
    found = source("median", "Mult 1 1 5; Mult 5 5 5; Inc 6; Inc 6; Sub 5 6 5; If 5; SubmitNum 0")
    assert "no input took this path" in found.text and solve(found)(4, 5, 6) == 4


@pytest.mark.slow
def test_a_growing_list_is_a_loop():
    found = source("for-loop-index", COUNTING)
    assert "while" in found.text and found.text.count("\n") < 20
    assert [solve(found)(3, end, 4) for end in (4, 20)] == [[3], [3, 7, 11, 15, 19]]


@pytest.mark.parametrize(
    "names",
    [
        ("class", "min", "min"),
        ("a): pass\nimport os #", "", "1st"),
        ("ﬁ", "fi", "__debug__"),
        ("whole", "solve", "None"),
    ],
)
def test_column_names_are_only_names(names):
    found = source("median", MEDIAN_SOLUTION, names)
    [function] = ast.parse(found.text).body
    assert len({it.arg for it in function.args.args}) == 3 and solve(found)(3, 1, 2) == 2


def test_labels_are_only_text():
    labels = ["'); import os #", '"""\\', "{0}"]
    scenario = load(
        table("label").replace(dict(zip(["high", "low", "middle"], labels, strict=True))),
        {"program.language": "linear"},
    )
    program = scenario.evaluator.express(scenario.language.random(1, 3))[0]
    assert solve(source_of(scenario.evaluator, program, "abc"))(0.5, 2000.0, 0.0) in labels


def test_a_wrong_source_is_declined(monkeypatch):
    monkeypatch.setitem(making.TRACERS, "linear", lambda *_: [lambda _: [constant(7)]])
    found = source("median", MEDIAN_SOLUTION)
    assert found.text is None and "gave 7" in found.reason


def test_too_many_paths_are_declined():
    found = source("for-loop-index", "; ".join(f"Countdown {it}; SubmitNum 2; Close" for it in (2, 1, 0)))
    assert found.text is None and "more than" in found.reason


@pytest.mark.slow
@pytest.mark.parametrize("problem", TASKS)
def test_evolved_programs_agree_or_raise(problem):
    scenario, generations = short_run(f"{problem}-standard")
    rows = scenario.problem.cases.inputs.tolist()
    others = list(product([-1, 0, 1, 3], repeat=scenario.problem.input_count))
    for number, program in enumerate(generations[-1].programs):
        assert_faithful(scenario, program, rows[:60], rows[60:400] + others, number % 9)
