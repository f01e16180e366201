import os
import shutil

import numpy as np
import pandas as pd
import pytest

from lexiscope.scenarios import InputError, Run, load, plugins, sampling_scheme, selection_method
from lexiscope.scenarios.loading import notes_on
from tests.engine.helpers import short_run, texts_of

SHORT = {"population": 20, "stop.generations": 3}
PLUGIN = """
from lexiscope.scenarios import error_function

@error_function
def squared(output, expected):
    return 1e6 if output is None else (output - expected) ** 2
"""


def capped(output, expected):
    return min(abs(output - expected), 3)


def last_program(errors, count, rng):
    return [len(errors) - 1] * count


def in_turn(generation, cases, rate, rng):
    return [generation % cases, rng.integers(100, cases)]


def test_plain_functions_take_part_in_a_run():
    own = {"problem.error": capped, "selection.method": last_program, "sampling.scheme": in_turn}
    scenario, generations = short_run("change-no-simp", own)
    group = generations[3].groups[0]
    assert group.cases[0] == 3 and set(group.selected) == {39}
    plain = load("change-no-simp").evaluate(texts_of(scenario, generations[3].programs)).errors
    assert group.errors.tolist() == np.minimum(plain, 3)[:, group.cases].tolist()
    assert generations[-1].fingerprint == short_run("change-no-simp", own, threads=2)[1][-1].fingerprint
    assert Run(scenario).finish()["fingerprint"] == generations[-1].fingerprint


@pytest.mark.parametrize(
    ("key", "function", "message"),
    [
        (
            "selection.method",
            lambda errors, count, rng: [99] * count,
            r"must return .* rows from 0 to 39, but returned \d+, from 99 to 99",
        ),
        ("sampling.scheme", lambda *arguments: [], "must return case numbers"),
        ("problem.error", lambda output, expected: -1, "0 for a pass"),
        ("problem.error", lambda output, expected: "far", "a number"),
        ("problem.error", lambda output, expected: None, "a number"),
        ("problem.error", lambda output, expected: 1 / 0, r"failed: line \d+: ZeroDivisionError"),
    ],
)
def test_a_faulty_function_is_named(key, function, message):
    with pytest.raises(InputError, match=f"{key}.*{message}"):
        short_run("change-no-simp", {key: function})


def test_a_nan_error_ranks_worst():
    _, generations = short_run("change-no-simp", {"problem.error": lambda got, expected: np.nan if got % 2 else 1})
    assert set(np.unique(generations[0].errors)) == {1, np.inf}


def test_a_built_in_name_cannot_be_taken():
    with pytest.raises(InputError, match="built in"):
        selection_method(last_program, "Lexicase")


def test_a_record_opens_without_its_plugin_and_names_it(tmp_path):
    (tmp_path / "own.py").write_text(PLUGIN)
    plugins.load_plugin(tmp_path / "own.py")
    summary = Run(load("change-no-simp", SHORT | {"problem.error": "squared"}), tmp_path / "run").finish()
    assert Run.open(tmp_path / "run").frame_at(1).generation.number == 1

    (tmp_path / "edited.py").write_text(PLUGIN.replace("** 2", "** 4"))
    plugins.load_plugin(tmp_path / "edited.py")
    assert "'squared' has changed" in Run.open(tmp_path / "run").cannot_recompute

    plugins._registered.clear()
    run = Run.open(tmp_path / "run", overrides={"stop.generations": 9})
    assert run.summary()["best"] == summary["best"] and run.latest.errors.shape == (20, 150)
    for recompute in (run.advance, lambda: run.frame_at(1)):
        with pytest.raises(InputError, match=r"problem\.error 'squared' is not loaded.*--plugin"):
            recompute()
    assert not plugins.names("error")


def always(row):
    return lambda errors, count, rng: [row] * count


def test_a_fork_keeps_its_function_and_a_resume_notices_another(tmp_path):
    run = Run(load("change-no-simp", SHORT | {"selection.method": always(1)}), tmp_path)
    run.finish()
    load("change-no-simp", {"selection.method": always(2)})
    assert set(run.fork(run.frame_at(1), {}).advance().generation.selections) == {1}
    assert set(Run.open(tmp_path, overrides={"stop.generations": 9}).advance().generation.selections) == {1}
    plugins._registered.clear()
    load("change-no-simp", {"selection.method": always(2)})
    with pytest.raises(InputError, match="is not loaded"):
        Run.open(tmp_path, overrides={"stop.generations": 9}).advance()


def test_a_resume_notices_a_change_that_no_hash_covers(tmp_path, monkeypatch):
    monkeypatch.setenv("ROW", "1")
    own = {"selection.method": lambda errors, count, rng: [int(os.environ["ROW"])] * count}
    Run(load("change-no-simp", SHORT | own), tmp_path).finish()
    monkeypatch.setenv("ROW", "2")
    with pytest.raises(InputError, match="a plugin may have changed"):
        Run.open(tmp_path, overrides={"stop.generations": 9}).advance()


def test_a_plugin_file_s_fault_is_named_by_line(tmp_path):
    (tmp_path / "own.py").write_text("\nimport no_such_module")
    with pytest.raises(InputError, match=r"own\.py: line 2: ModuleNotFoundError"):
        plugins.load_plugin(tmp_path / "own.py")


def test_a_folder_whose_run_failed_in_generation_0_can_be_used_again(tmp_path):
    cases = pd.DataFrame({"x": [1, 2], "y": [2, 4]})
    with pytest.raises(InputError, match="ZeroDivisionError"):
        Run(load(cases, SHORT | {"problem.error": lambda output, expected: 1 / 0}), tmp_path).finish()
    with Run(load("change-no-simp", SHORT), tmp_path) as run:
        run.advance()
        killed = shutil.copytree(tmp_path, tmp_path / "killed")
    assert Run.open(tmp_path).finish()["generation"] == 3 and not (tmp_path / "run-training.jsonl").exists()
    with pytest.raises(InputError, match="already holds a run"):
        Run(run.scenario, killed)


@pytest.mark.parametrize(
    ("key", "decorator"),
    [
        ("problem.error", "error_function"),
        ("selection.method", "selection_method"),
        ("sampling.scheme", "sampling_scheme"),
    ],
)
def test_after_a_plugin_an_unknown_name_mentions_the_decorator(tmp_path, monkeypatch, key, decorator):
    monkeypatch.setattr(plugins, "_files", [])
    with pytest.raises(InputError, match=r"unknown [^@]*$"):
        load("change-no-simp", {key: "mine"})
    (tmp_path / "own.py").write_text("def mine(): ...")
    plugins.load_plugin(tmp_path / "own.py")
    with pytest.raises(InputError, match=f"unknown .*@{decorator}"):
        load("change-no-simp", {key: "mine"})


def test_an_own_version_of_a_recent_method_stands_in_place_of_ours(tmp_path):
    def dalex(errors, count, rng):
        return [0] * count

    def individual(generation, cases, rate, rng):
        return [3, 4]

    selection_method(dalex), sampling_scheme(individual)
    chosen = {"selection.method": "dalex", "sampling.scheme": "individual"}
    with Run(load("median-standard", {"population": 20, "stop.generations": 2, **chosen}), tmp_path / "run") as run:
        group = run.advance().generation.groups[0]
    assert not group.selected.any() and group.cases.tolist() == [3, 4]
    assert {plugin["name"] for plugin in run.scenario.plugins.values()} == {"dalex", "individual"}


def test_an_error_too_large_for_a_float_is_infinite():
    scenario = load("change-no-simp", {"problem.error": lambda output, expected: 10**400})
    assert scenario.evaluate("(1)").total_errors == [np.inf]


def test_rows_of_unequal_lengths_are_refused():
    scenario = load("change-no-simp", {"population": 4, "selection.method": lambda errors, count, rng: [[0, 1], [2]]})
    with pytest.raises(InputError, match="one flat list"):
        next(scenario.run())


def test_instructions_that_leave_only_closes_are_pointed_out():
    assert notes_on(load("median-standard", {"program.language": "push"})) == []
    (note,) = notes_on(load("median-standard", {"program.language": "push", "program.instructions": ["exec"]}))
    assert "`close`" in note
