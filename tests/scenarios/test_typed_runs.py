"""Sampling, selection, measures and records, where a case gives several errors and outputs are typed."""

from dataclasses import replace
from itertools import cycle

import numpy as np
import pytest

from lexiscope.engine.errors import InputError
from lexiscope.engine.measures.figures import pass_shares
from lexiscope.engine.selection.methods import METHODS
from lexiscope.engine.selection.sampling import SCHEMES
from lexiscope.scenarios import Run, Scenario, load
from lexiscope.scenarios.formats.matrices import read_matrix
from lexiscope.scenarios.runs.exports import exported_errors
from lexiscope.scenarios.runs.replay import replay
from tests.engine.helpers import parsed

TWO_OUTPUTS = "psb1-replace-space-with-newline"
MEASURING = [name for name, entry in SCHEMES.items() if not entry.needs_estimates]
SMALL = {"population": 20, "stop.generations": 2}


@pytest.mark.parametrize(("scheme", "method"), list(zip(cycle(MEASURING), METHODS)))
def test_sampling_draws_cases_and_selection_sees_their_columns(scheme, method):
    sampling = {"scheme": scheme} | ({} if scheme == "all" else {"rate": 0.25})
    scenario = load(TWO_OUTPUTS, SMALL | {"sampling": sampling, "selection.method": method, "stop.generations": 0})
    run = Run(scenario, threads=1)
    frame = run.advance()
    generation, cases = frame.generation, 100 if scheme == "all" else 25
    by_case = frame.errors.reshape(20, 100, 2)
    for group in generation.groups:
        assert len(group.cases) == cases
        assert np.array_equal(group.errors.reshape(-1, cases, 2), by_case[group.programs][:, group.cases])
    assert frame.evaluations.search == 20 * cases + 2 * 100 * (scheme == "informed")
    assert frame.evaluations.measurement == 20 * 1100 + 20 * 100 * (scheme != "all")
    for event in range(20):
        trace = run.trace(generation, event)
        assert trace.winner in trace.finalists
        for step in trace.steps if scenario.method.is_lexicase else ():
            assert np.array_equal(step.cases, step.columns // 2)
            assert np.array_equal(step.errors, frame.errors[step.pool][:, step.columns].sum(axis=1))


def test_a_case_is_passed_only_if_all_its_columns_are():
    scenario = load(TWO_OUTPUTS, {"population": 2, "program.genome": "tree"})
    evolution = scenario.evolution(threads=1)
    state = evolution.start()
    genomes = parsed(scenario, ["(in1 print_string in1 string_length)", "(in1 print_string)"])
    generation = evolution.step(replace(state, offspring=replace(state.offspring, genomes=genomes)))
    texts = scenario.problem.training.inputs[:, 0]
    assert pass_shares(scenario.problem, generation).tolist() == [0 if " " in text else 0.5 for text in texts]


def test_a_users_functions_see_columns_cases_and_plain_values():
    seen = {}

    def first(errors, count, rng):
        seen["errors"] = errors.shape
        return [0] * count

    def three(generation, cases, rate, rng):
        return [0, 1, cases - 1]

    def wrong_length(output, expected):
        return abs(len(output[0]) - len(expected[0])) + (output[1] is None)

    hooks = {"selection.method": first, "sampling.scheme": three}
    assert next(load(TWO_OUTPUTS, SMALL | hooks).run(threads=1)).groups[0].cases.tolist() == [0, 1, 99]
    assert seen == {"errors": (20, 6)}
    texts = ["(in1 print_string 1)", "(in1 print_string)", '("ab" print_string 1)']
    results = load(TWO_OUTPUTS, {"problem.error": wrong_length}).evaluate(texts, [["a b"], [""]])
    assert results.errors == [[0, 0], [1, 1], [1, 2]]


@pytest.mark.parametrize("name", [TWO_OUTPUTS, "psb1-number-io", "psb2-coin-sums"])
def test_a_record_resumes_replays_forks_and_exports(name, tmp_path):
    overrides = SMALL | {"sampling": {"scheme": "informed", "rate": 0.2}, "simplification.rate": 0.2}
    overrides |= {"stop.on_solution": False, "measures.diversity": False, "program.step_limit": 100}
    Run(load(name, overrides), tmp_path / "run", 1).finish()
    resumed = Run.open(tmp_path / "run", 1, {"stop.generations": 3})
    last = list(load(name, overrides | {"stop.generations": 3}).run(threads=1))[-1]
    assert resumed.finish()["fingerprint"] == last.fingerprint
    run = Run.open(tmp_path / "run", 1)
    assert replay(run) is None
    fork = run.fork(run.frame_at(1), {"selection.method": "epsilon"})
    assert fork.advance().generation.number == 2

    (tmp_path / "errors.csv").write_text(exported_errors(run, run.frame_at(3)))
    matrix, problem = read_matrix(tmp_path / "errors.csv"), run.scenario.problem
    assert matrix.cases[:2] == ["case 0a", "case 0b"] and matrix.cases[problem.width] == "case 1a"
    assert np.array_equal(matrix.errors, run.scenario.evaluator.errors(last.programs, problem.training_cases))


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("psb2-fuel-cost", "input 1 is of the type vector_integer"),
        ("psb1-number-io", "input 1 is of the type float; its output is printed text; a case has 2 error columns"),
        ("psb2-coin-sums", r"it has 4 outputs \(integer, integer, integer, integer\)"),
        ("psb2-dice-game", "its output is of the type float"),
    ],
)
def test_linear_gp_names_what_it_cannot_hold(name, cause):
    with pytest.raises(InputError, match=f"linear GP cannot hold this problem: {cause}"):
        load(name, {"program.language": "linear"})


def test_simplification_keeps_code_that_only_one_case_needs():
    scenario = load(TWO_OUTPUTS)
    rare = '(in1 "A" string_eq exec_if (1) (2))'
    assert scenario.evaluate(rare).outputs[0][:3] == [("", 2), ("", 1), ("", 2)]
    result = scenario.simplify(f"(7.5 {rare} true)")
    assert result.simplified.size < result.original.size
    assert scenario.evaluate(result.simplified.text).errors == scenario.evaluate(rare).errors


def test_the_limit_on_errors_counts_columns():
    scenario = load("psb2-coin-sums")
    Scenario("fits", scenario.settings.model_copy(update={"population": 31_250}), scenario.problem)
    with pytest.raises(InputError, match=r"× 4 errors a case .* at most 199 cases"):
        Scenario("large", scenario.settings.model_copy(update={"population": 31_251}), scenario.problem)


def test_a_threshold_decides_whether_the_summary_says_that_each_form_generalises():
    def summary(threshold):
        overrides = SMALL | {"stop.total_error": threshold, "stop.solution": "training"}
        return Run(load("psb1-number-io", overrides), threads=1).finish()

    keys = "solved", "generalised", "generalised_simplified"
    # 25 training cases and 1000 others, on each of which a program is off by at most about 1000.
    assert [summary(1e7)[key] for key in keys] == [True, True, True]
    assert [summary(3e4)[key] for key in keys] == [True, False, False]
