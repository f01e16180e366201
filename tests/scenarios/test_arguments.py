import numpy as np
import pandas as pd
import pytest

from lexiscope.scenarios import InputError, Run, load
from lexiscope.scenarios.arguments import shell_word
from lexiscope.scenarios.reports.report import make_report
from lexiscope.scenarios.studies.loading import load_study
from lexiscope.scenarios.studies.pools import local_pool
from lexiscope.scenarios.studies.runner import run_study
from tests.scenarios.studies.helpers import here, write_study


def test_a_path_may_be_text_and_one_source_needs_no_list(tmp_path):
    out = tmp_path / "out"
    run_study(load_study(write_study(tmp_path), conditions="standard"), str(out), here)
    for source in (out, str(out), [str(out)]):
        report = make_report(source, reference=str(out))
        assert len(report.source.runs) == 3
    assert report.write(str(tmp_path / "report"), figures=False).exists()


def test_a_seed_may_come_from_numpy():
    scenario = load("median-cohort", {"population": 20})
    assert next(scenario.run(np.int64(3))).fingerprint == next(scenario.run(3)).fingerprint


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: load("psb1-median", {"problem.case_seed": -1}), "problem.case_seed"),
        (lambda: Run("median-cohort"), r"Run\(load"),
        (lambda: Run(load("median-cohort"), out=3), "out: should be a path"),
        (lambda: Run(load("median-cohort")).frame_at("4"), "generation: should be an integer"),
        (lambda: Run.open(None), "folder: should be a path"),
        (lambda: load("median-cohort").run(seed=1.5), "seed: should be an integer"),
        (lambda: load("median-cohort").run(threads=-1), "threads: should be 1 or more"),
        (lambda: load("change-no-simp").simplify("(1)", steps="all"), "steps: should be an integer"),
        (lambda: load("median-cohort", ["population=5"]), "overrides: should be a dictionary"),
        (lambda: load_study(3), "study: should be a path"),
        (lambda: run_study("simplification", "out", here), "load_study"),
        (lambda: run_study(load_study("median-cohort"), "out", 2), "submit: should come from a pool"),
        (lambda: local_pool(0).__enter__(), "jobs: should be 1 or more"),
        (lambda: make_report([]), "needs a study folder"),
        (lambda: make_report(3), "source: should be a path"),
    ],
)
def test_a_bad_argument_is_named(call, message):
    with pytest.raises(InputError, match=message):
        call()


@pytest.mark.parametrize(
    ("value", "posix", "windows"),
    [
        ("runs/a-1", "runs/a-1", "runs/a-1"),
        ("my run", "'my run'", '"my run"'),
        (r"runs\a", r"'runs\a'", r'"runs\a"'),
        ("R&D", "'R&D'", '"R&D"'),
        ("it's", """'it'"'"'s'""", '"it\'s"'),
    ],
)
def test_a_printed_word_suits_the_shell(value, posix, windows):
    assert (shell_word(value, "posix"), shell_word(value, "nt")) == (posix, windows)


def test_a_records_scenario_matches_a_frames_columns_by_their_first_names(tmp_path):
    cases = pd.DataFrame({"a": [5, 7], "b": [1, 2], "out": [4, 5]})
    Run(load(cases, {"population": 2, "stop.generations": 0}), tmp_path / "run").finish()
    scenario = Run.open(tmp_path / "run").scenario
    assert scenario.evaluate("(in1 in2 integer_sub)", cases[["b", "a", "out"]]).errors == [[0, 0]]
