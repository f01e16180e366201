import gzip

import pandas as pd
import pytest

from lexiscope.engine.problems import RECIPES
from lexiscope.scenarios import InputError, Run, load
from lexiscope.scenarios.formats.tables import Limit
from tests.scenarios.studies.helpers import run_here, write_study

SHORT = {"population": 20, "stop.generations": 2}


def inputs_of(cases):
    return set(map(tuple, cases.inputs.tolist()))


def doubles(numbers):
    return "input1,output1\n" + "".join(f"{n},{2 * n}\n" for n in numbers)


def test_a_share_is_held_out_whatever_the_seed_and_no_input_is_on_both_sides(tmp_path):
    (tmp_path / "cases.csv").write_text(doubles([*range(100)] * 2))
    scenario, other = (load(tmp_path / "cases.csv", {"seed": seed}) for seed in (1, 2))
    training, validation = scenario.problem.training, scenario.problem.validation
    assert (len(training), len(validation)) == (80, 20) and not inputs_of(training) & inputs_of(validation)
    assert inputs_of(other.problem.training) == inputs_of(training)
    assert (scenario.settings.stop.solution, scenario.sampling.sample_size(80)) == ("training", 20)


def test_the_suite_s_two_files_go_together_and_edge_cases_are_trained_on(tmp_path):
    (tmp_path / "double-edge.csv.gz").write_bytes(gzip.compress(doubles(range(-30, 0)).encode()))
    (tmp_path / "double-random.csv.gz").write_bytes(gzip.compress(doubles(range(1000)).encode()))
    scenario = load(tmp_path / "double-random.csv.gz")
    assert (scenario.name, len(scenario.problem.training), len(scenario.problem.validation)) == ("double", 500, 530)
    assert {(n,) for n in range(-30, 0)} <= inputs_of(scenario.problem.training)


def test_a_very_long_file_is_sampled_from_end_to_end(tmp_path):
    (tmp_path / "cases.csv").write_text(doubles(range(50_000)))
    problem = load(tmp_path / "cases.csv").problem
    assert (len(problem.training), len(problem.validation)) == (500, 10_000)
    assert problem.training.inputs.min() < 1000 and problem.training.inputs.max() > 49_000
    assert problem.cases.answers == (2 * problem.cases.inputs[:, 0]).tolist()


def test_paths_in_a_file_are_relative_to_it_and_those_in_overrides_to_the_current_folder(tmp_path, monkeypatch):
    (tmp_path / "own").mkdir()
    (tmp_path / "own" / "train.csv").write_text(doubles(range(7)))
    (tmp_path / "own" / "own.toml").write_text('[problem]\ntraining = "train.csv"')
    (tmp_path / "test.csv").write_text(doubles(range(10, 13)))
    monkeypatch.chdir(tmp_path)
    problem = load("own/own.toml", {"problem.validation": "test.csv"}).problem
    assert (len(problem.training), len(problem.validation)) == (7, 3)
    with pytest.raises(InputError, match=r"test\.csv: its cases have 1 input.*has 3"):
        load("median-standard", {"problem.training": "test.csv"})


@pytest.mark.parametrize("language", ["push", "linear"])
@pytest.mark.parametrize("answer", [int, lambda n: n > 3, lambda n: f"is {n % 3}", lambda n: [n] * (n % 3)])
def test_every_kind_of_output_evolves_in_both_languages(language, answer):
    cases = pd.DataFrame({"n": range(10), "answer": [answer(n) for n in range(10)]})
    scenario = load(cases, SHORT | {"program.language": language, "population": 200})
    summary = Run(scenario, threads=1).finish()
    results = scenario.evaluate([summary["simplified"]["program"]])
    # A linear program that submits nothing has no output, which passes an empty list.
    passed = [
        output in (expected, None if expected == [] else ...)
        for output, expected in zip(results.outputs[0], scenario.problem.training.answers, strict=True)
    ]
    assert any(passed) and passed == [error == 0 for error in results.errors[0]]


def test_no_output_is_worse_than_a_poor_one():
    scenario = load(pd.DataFrame({"x": [1, 2], "y": [10**9, -(10**9)]}))
    nothing, zero = scenario.evaluate(["()", "0"]).total_errors
    assert nothing > zero


@pytest.mark.parametrize("language", ["push", "linear"])
@pytest.mark.parametrize("name", [name for name in RECIPES if not name.startswith(("psb", "nguyen"))])
def test_every_built_in_problem_runs_in_both_languages(name, language):
    scenario = load({"problem": {"name": name}, "program": {"language": language}}, SHORT | {"stop.on_solution": False})
    assert [generation.number for generation in scenario.run(threads=1)] == [0, 1, 2]
    assert not inputs_of(scenario.problem.training) & inputs_of(scenario.problem.validation)


@pytest.mark.parametrize(
    ("name", "inputs", "answer"),
    [
        ("sum-of-squares", [3], 14),
        ("gcd", [12, 18], 6),
        ("even-squares", [36], [4, 16]),
        ("collatz-numbers", [27], 112),
        ("koza-quartic", [2.0], 30),
        ("nguyen-1", [2.0], 14),
        ("nguyen-3", [2.0], 62),
        ("nguyen-4", [2.0], 126),
        ("nguyen-5", [2.0], pytest.approx(-0.685059)),
        ("nguyen-6", [2.0], pytest.approx(0.629882)),
        ("nguyen-7", [2.0], pytest.approx(2.708050)),
        ("nguyen-8", [2.25], 1.5),
        ("nguyen-9", [1.0, 2.0], pytest.approx(0.0846685)),
        ("nguyen-10", [1.0, 2.0], pytest.approx(-0.700351)),
        ("pagie", [1.0, -2.0], pytest.approx(1 / 2 + 16 / 17)),
        ("multiplexer", [1, 0, 0, 0, 1, 0], True),
        ("multiplexer", [0, 1, 1, 0, 1, 1], False),
        ("multiplexer-11", [1, 1, 0, 0, 0, 0, 0, 0, 0, 1, 0], True),
        ("parity", [1, 0, 1, 0, 0], True),
        ("parity", [1, 0, 1, 0, 1], False),
    ],
)
def test_the_suite_s_answers(name, inputs, answer):
    assert RECIPES[name].answer(*inputs) == answer


def test_the_suite_s_files_run_and_agree_with_our_answers(shared):
    for path in sorted((shared / "published" / "psb").glob("*.gz")):
        if path.name.startswith("pig-latin"):
            continue
        if path.name.startswith("median"):
            with pytest.raises(InputError, match="no cases"):
                load(path)
            continue
        scenario = load(path, SHORT)
        cases = scenario.problem.cases
        assert [RECIPES[scenario.name].answer(*row) for row in cases.inputs.tolist()] == cases.answers
        assert list(scenario.run())[-1].number == 2


@pytest.mark.parametrize("name", ["smallest", "median", "grade", "for-loop-index"])
def test_the_published_cases_agree_with_our_answers(shared, name):
    files = {key: shared / "published" / "cases" / f"{name}-{key}.csv" for key in ("training", "validation")}
    problem = load(f"{name}-standard", {"problem": files}).problem
    assert len(problem.validation) == 10 * len(problem.training) >= 1000
    assert [problem.answer(*row) for row in problem.cases.inputs.tolist()] == problem.cases.answers


@pytest.mark.parametrize(("limit", "value"), [("MAX_FILE_BYTES", 1000), ("MAX_CELLS", 100)])
def test_no_record_is_begun_whose_cases_could_not_be_read_back(tmp_path, monkeypatch, limit, value):
    monkeypatch.setattr(f"lexiscope.scenarios.records.writer.{limit}", value)
    (tmp_path / "cases.csv").write_text(doubles(range(100)))
    with pytest.raises(InputError, match=r"problem\.training: a stored copy of its 80 cases would be over"):
        Run(load(tmp_path / "cases.csv"), tmp_path / "run")
    assert not (tmp_path / "run").exists()


def test_stored_copies_may_be_larger_than_one_case_file(tmp_path, monkeypatch):
    Run(load(pd.DataFrame({"x": range(30), "y": range(30)}), SHORT), tmp_path / "run").finish()
    run_here(write_study(tmp_path), tmp_path / "study", {"replicates": 1})
    monkeypatch.setattr("lexiscope.scenarios.cases.sheets.LARGEST_FILE", Limit(2, 1))
    assert len(Run.open(tmp_path / "run").scenario.problem.cases) == 30
    assert len(load(f"{tmp_path}/study@1").problem.cases) == 16
