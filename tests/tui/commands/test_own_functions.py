"""What the commands make of a user's own functions."""

import pandas as pd
import pytest

from lexiscope.scenarios import Run, load
from lexiscope.scenarios.reports.report import make_report

PLUGIN = """
from lexiscope.scenarios import measure

@measure
def countdown(generation):
    return -generation.number
"""
STUDY = """
scenario = "change-no-simp"
replicates = 2
set = {population = 10, stop.generations = 2, simplification.final_steps = 0, measures.extra = ["countdown"]}
vary.program.step_limit = [20, 30]
"""


@pytest.mark.slow
def test_a_report_has_their_measures_and_a_refusal_names_the_changed_one(lexiscope, tmp_path):
    (tmp_path / "own.py").write_text(PLUGIN)
    (tmp_path / "own.toml").write_text(STUDY)
    study = "study", "own.toml", "--plugin", "own.py", "--jobs", "1", "--out", "s"
    assert lexiscope(*study).status == 0
    report = lexiscope("report", "s", "--no-figures", "--label", "step_limit=20=n=20", "--json").json
    assert report["unused_columns"] == [] and len(report["own_measures_tests"]) == 2
    means = {(row["measure"], row["mean"]) for row in report["own_measures"]}
    assert means == {("countdown", -2), ("countdown (run mean)", -1)}
    curve = pd.read_csv("s/report/by-generation.csv").query("measure == 'countdown'")
    assert curve["mean_low"].tolist() == [0, -1, -2] * 2
    assert not list(tmp_path.glob("s/report/*.svg")) and "own-measures" in make_report("s").pictures()
    header = (tmp_path / "s/report/success.md").read_text().splitlines()[0]
    assert header.replace("|", "").split() == ["Problem", "n=20", r"step\_limit=30"]
    lexiscope("report", "s", "--label", "nothing=x").assert_refused("unknown condition 'nothing'")
    lexiscope("report", "s", "--label", "step_limit=20=step_limit=30").assert_refused("two conditions")
    (tmp_path / "own.py").write_text(PLUGIN.replace("-gen", "gen"))
    lexiscope(*study).assert_refused("countdown")


def test_an_unknown_operator_brings_a_hint(lexiscope, monkeypatch):
    monkeypatch.setattr("lexiscope.scenarios.plugins._files", {})
    lexiscope("show", "change-no-simp", "--set", "variation.swap_genes=0.1").assert_refused("--plugin FILE.py")


def careless(errors, count, rng):
    import numpy as np

    return np.random.default_rng().integers(len(errors), size=count)


def test_a_replay_that_differs_names_the_plugins(lexiscope):
    keys = {"selection.method": careless, "population": 20, "stop.generations": 2, "simplification.final_steps": 0}
    with Run(load("change-no-simp", keys), out="r", threads=1) as run:
        run.finish()
    result = lexiscope("replay", "r")
    assert result.status == 1 and "np.random" in result.err and "careless" in result.err
