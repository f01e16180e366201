"""The kernel against the plain machine, and both against recorded runs."""

import random
from dataclasses import replace
from functools import cache
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexiscope.engine.linear.memory import _elements_of_a_path, _numbers_a_lane
from lexiscope.scenarios import Scenario, load
from tests.engine.helpers import conformance_rows, short_run, texts_of
from tests.reference import linear as reference
from tests.reference.linear import REGISTER_TAGS, TASKS, Line
from tests.reference.scoring import list_error

from .programs import FLOW, integers, problems_and_programs, programs, scenario_of, written

GRID = list(product([-2, 0, 1, 2, 3, 5], repeat=3))
EVERY_SUBMISSION = TASKS["for-loop-index"]._replace(has_vectors=True)


@cache
def listing(step_limit):
    """A scenario with every instruction, whose output is all that was submitted."""
    base = load("for-loop-index-standard", {"program": {"instructions": ["core", "vector"], "step_limit": step_limit}})
    return Scenario("listing", base.settings, replace(base.problem, answer=lambda *inputs: [0]))


def assert_submissions_match(programs, inputs, step_limit):
    """Several programs in one call also show that nothing leaks from one to the next."""
    expected = [
        [reference.submissions(program, EVERY_SUBMISSION, case, step_limit) or None for case in inputs]
        for program in programs
    ]
    results = listing(step_limit).evaluate([reference.text(program) for program in programs], inputs)
    assert results.outputs == expected
    assert results.errors == [[list_error(output, [0]) for output in row] for row in expected]


def assert_training_matches(problem, program, every=1):
    scenario = scenario_of(problem)
    cases, results = scenario.problem.training, scenario.evaluate([reference.text(program)])
    outputs = [reference.run(program, problem, inputs) for inputs in cases.inputs[::every].tolist()]
    error = list_error if problem == "for-loop-index" else lambda output, answer: output != answer
    assert results.outputs[0][::every] == outputs
    assert results.errors[0][::every] == list(map(error, outputs, cases.answers[::every], strict=False))
    assert results.sizes == [len(program)]


@pytest.mark.parametrize("problem", ["median", "for-loop-index"])
def test_values_kept_from_earlier_calls_change_nothing(problem):
    scenario, generations = short_run(f"{problem}-standard")
    evaluator, programs, rows = scenario.evaluator, generations[-1].programs, np.arange(40)
    cases = scenario.problem.training_cases
    asks = [
        lambda it: it.errors(programs, cases[:20]).tolist(),
        lambda it: it.errors(programs, cases[20:40]).tolist(),
        lambda it: np.nan_to_num(it.behaviours(programs, cases[:20], rows), nan=0.5).tolist(),
        lambda it: it.on(scenario.problem.validation).errors(programs, cases[:20]).tolist(),
        lambda it: [it.outputs(programs[row], cases[:20]) for row in (*rows, *rows)],
    ]
    expected = [ask(load(f"{problem}-standard").evaluator) for ask in asks]
    assert expected[-1][:40] == expected[-1][40:]
    for first, second in product(range(len(asks)), repeat=2):
        assert [asks[first](evaluator), asks[second](evaluator)] == [expected[first], expected[second]]


@pytest.mark.parametrize(("problem", "size"), [("smallest", 55), ("median", 54), ("grade", 60), ("for-loop-index", 38)])
def test_the_instruction_sets_are_the_papers(problem, size):
    language, task = scenario_of(problem).language, TASKS[problem]
    assert sorted(language.instructions.numbers) == sorted(task.names)
    assert len(language.instructions.drawn) == size
    assert (language.max_size, language.step_limit) == (task.max_lines, task.step_limit)


@given(problems_and_programs)
def test_each_problem_equals_the_reference(case):
    assert_training_matches(*case, every=7)


@given(
    st.lists(programs(EVERY_SUBMISSION), min_size=1, max_size=2),
    st.lists(st.tuples(integers, integers, integers), min_size=1, max_size=16),
    st.sampled_from([1, 5, 64, 64, 150]),
)
def test_cases_side_by_side_equal_the_reference(programs, inputs, step_limit):
    assert_submissions_match(programs, inputs, step_limit)


@settings(max_examples=settings().max_examples // 10)
@given(programs(EVERY_SUBMISSION))
def test_more_cases_than_lanes_equal_the_reference(program):
    inputs = GRID + GRID[::-3]
    assert len(inputs) > listing(64).language.lanes
    assert_submissions_match([program], inputs, 64)


@pytest.mark.parametrize("name", [*reference.CORE, *reference.VECTOR])
def test_each_instruction_equals_the_reference_after_cases_have_parted(name):
    """Register 3 holds a vector whose length depends on the case, and the end submits all that the line could write."""
    before = "MakeVector 0 2 3; If 2; VecPop 3 4; IfNot 1; VecPop 3 4; VecPop 3 4; Close; Close"
    after = (
        "SubmitNum 0; SubmitNum 1; SubmitNum 2; SubmitNum 3; Foreach 5 3; SubmitNum 5; Close; VecLen 0 5; SubmitNum 5"
    )
    operands = ["0 1 2", "0 1 3", "3 0 1", "3 1 3", "3 3 0", "2 0 0"]
    programs = [reference.parse(written(f"{before}; {name} {registers}; {after}")) for registers in operands]
    assert_submissions_match(programs, GRID[::7], 64)


@pytest.mark.parametrize(
    "source",
    [
        pytest.param("PullGlobal 0 0; Inc 0; CommitGlobal 0 0; Call; SubmitNum 0", id="128 calls"),
        pytest.param("Inc 0; SubmitNum 0; Routine", id="routines without end"),
        pytest.param("Inc 4; MakeVector 0 15 3; While 4; VecAppend 3 0; VecLen 3 5; SubmitNum 5", id="a long vector"),
        pytest.param("Mult 0 0 0; Sub 0 0 1; MakeVector 1 1 2; TestMemEqu 2 2 3; SubmitNum 3; Routine", id="NaN"),
        pytest.param("; ".join(f"MakeVector 0 0 {n}" for n in range(16)) + "; Inc; SubmitNum; Routine", id="no number"),
    ],
)
def test_programs_that_reach_the_machines_limits(source):
    assert_submissions_match([reference.parse(written(source))], GRID[::40], 900)


@pytest.mark.parametrize("problem", TASKS)
def test_evolved_programs_equal_the_reference(problem):
    scenario, generations = short_run(f"{problem}-down-sampled", {"population": 100, "stop.generations": 40})
    for text in texts_of(scenario, generations[-1].programs)[:8]:
        assert_training_matches(problem, reference.parse(text), every=5)


@pytest.mark.parametrize("constant", [-3, 0, 2**31 - 1, 2**31])
def test_constants_load_their_values(constant):
    scenario = load("median-standard", {"program.constants": [5, constant]})
    results = scenario.evaluate([written(f"Load_{constant} 7; SubmitNum 7")], [(1, 2, 3)])
    assert results.outputs == [[reference.int32(constant)]]


@pytest.mark.slow
def test_many_dense_programs_equal_the_reference():
    rng = random.Random(1)
    names = [*EVERY_SUBMISSION.names, *FLOW * 2, *reference.VECTOR, *["MakeVector"] * 8, *["SubmitNum"] * 20]
    for _ in range(6000):
        tags = REGISTER_TAGS[: rng.choice([2, 4, 6, 16])]
        program = [Line(rng.choice(names), tuple(rng.choices(tags, k=3))) for _ in range(rng.randint(1, 60))]
        assert_submissions_match([program], rng.sample(GRID, 12), 150)


def test_recorded_runs(shared):
    rows = conformance_rows(shared, "tag-gp")
    assert len(rows) > 1000
    for row in rows:
        results = scenario_of(row["problem"]).evaluate([row["program"]], row["inputs"])
        assert results.outputs == [row["outputs"]], row["program"]
        assert results.errors[0] == pytest.approx(row["errors"], abs=1e-12), row["program"]


@pytest.mark.slow
def test_the_reference_matches_recorded_runs(shared):
    for row in conformance_rows(shared, "tag-gp"):
        assert reference.run(reference.parse(row["program"]), row["problem"], row["inputs"][0]) == row["outputs"][0]


def test_values_that_are_forgotten_midway_change_nothing():
    """Each program computes values of its own on many paths, and together far more than the machine keeps."""
    loop = "Countdown 1; Add 2 3 3; Close; MakeVector 0 3 5; While 4; VecAppend 5 3; VecGetBack 5 6; SubmitNum 6; Dec 3"
    sources = [written(f"Inc 4; {'Inc 2; ' * n}{'Sub 3 0 3; ' * m}{loop}") for n in range(6) for m in range(6)]
    scenario = listing(150)
    inputs = [(case, case % 40, -case) for case in range(100)]
    together = scenario.evaluate(sources, inputs)
    assert together.errors == [scenario.evaluate([source], inputs).errors[0] for source in sources]
    expected = [reference.submissions(reference.parse(sources[-1]), EVERY_SUBMISSION, case, 150) for case in inputs]
    assert together.outputs[-1] == [output or None for output in expected]


def test_the_longest_vectors_that_a_path_can_make_fit_in_memory():
    """The vector starts full and grows at nearly every step, sharing all but its row of lengths."""
    scenario = listing(300)
    source = written("; ".join(["MakeVector 0 15 3", *["VecAppend 3 0"] * 297, "VecGetBack 3 1", "SubmitNum 1"]))
    language = scenario.language
    assert scenario.evaluate([source], [(7, 0, 0)]).outputs == [[[7]]]
    memory = language._per_thread.machine.memory[0]
    assert 0.9 < memory["elements_used"] / _elements_of_a_path(300) <= 1
    assert memory["rows_used"] < _numbers_a_lane(language.instructions, language.rules) / 100


_CHANGES = ["VecSet 3 {} {}", "VecAppend 3 {}", "VecPop 3 6", "VecRemove 3 {}", "VecReplaceAll 3 {} {}", "VecReverse 3"]
_changes = st.builds(
    str.format,
    st.sampled_from([*_CHANGES, "VecSwapIfLess 3 {} {}", "CopyMem 3 4", "SwapMem 3 4"]),
    *[st.sampled_from([0, 1, 2, 7])] * 2,
)


@settings(max_examples=settings().max_examples // 2)
@given(st.lists(_changes, max_size=12))
def test_a_change_to_a_vector_leaves_those_that_share_its_rows_alone(changes):
    shown = [f"Foreach 5 {register}; SubmitNum 5; Close" for register in (3, 4)]
    source = "; ".join(["MakeVector 0 2 3; CopyMem 3 4", *changes, *shown, "TestMemEqu 3 4 5; SubmitNum 5"])
    assert_submissions_match([reference.parse(written(source))], GRID[::7], 120)
