"""A function's typed parameters are scenario keys."""

import json
import math
import tomllib
from typing import Annotated, Literal

import pytest

from lexiscope.engine.functions import Within
from lexiscope.engine.selection.methods import METHODS, Method, MethodEntry
from lexiscope.scenarios import InputError, Run, error_function, load, plugins, sampling_scheme, selection_method
from lexiscope.scenarios.loading import changed
from lexiscope.scenarios.runs.replay import replay
from tests.scenarios.studies.helpers import run_here, write_study

SMALL = {"population": 12, "stop.generations": 2, "measures.specialists": False, "simplification.final_steps": 0}


def nth(
    errors,
    count,
    rng,
    row: Annotated[int, Within(0, 9), "Who wins."] = 1,
    end: Literal["first", "last"] = "first",
    on: bool = True,
    cap: float = math.inf,
    untyped=3,
):
    return [(row if end == "first" else len(errors) - 1 - row) * on] * count


def other(errors, count, rng, row: int = 5):
    return [row] * count


def deep(errors, count, rng, depth: float = 0.5):
    return [int(10 * depth)] * count


@pytest.fixture(autouse=True)
def registered(no_plugins_left_over):
    for function in (nth, other, deep):
        selection_method(function)


def small(**keys):
    return load("change-no-simp", SMALL | {f"selection.{key}": value for key, value in keys.items()})


def winner(scenario):
    (only,) = set(next(scenario.run(threads=1)).selections)
    return only


def test_keys_reach_the_function_and_are_shown_only_while_it_is_in_use():
    assert [winner(small(method="nth", **keys)) for keys in ({}, {"row": 3, "end": "Last"}, {"on": False})] == [1, 8, 0]
    shown = tomllib.loads(small(method="nth", row=3).toml())
    assert shown["selection"].items() >= {"row": 3, "end": "first", "on": True}.items()
    assert winner(load(shown)) == 3
    assert load(shown, {"selection.method": "lexicase"}).document() == small().document()


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"method": "nth", "row": 1.5}, r"selection\.row: should be a valid integer"),
        ({"method": "nth", "row": True}, r"selection\.row: should be a number"),
        ({"method": "nth", "row": 10}, r"selection\.row: should be less than or equal to 9"),
        ({"method": "nth", "end": "lats"}, r"selection\.end: .*did you mean 'last'"),
        ({"method": "nth", "rwo": 1}, "unknown key 'rwo'; did you mean 'row'"),
        ({"method": "nth", "untyped": 1}, "'untyped' is no key; in 'nth', give it a type"),
        ({"method": "absent", "knob": 1}, "unknown method 'absent'"),
        ({"row": 2}, r'selection\.row: this would have no effect, as selection\.method is "lexicase"'),
    ],
)
def test_a_bad_key_is_refused(keys, message):
    with pytest.raises(InputError, match=message):
        small(**keys)


def test_a_key_is_shared_where_it_can_be_and_refused_elsewhere():
    assert [winner(small(method="deep", **keys)) for keys in ({}, {"depth": "30%"})] == [5, 3]

    def whole(errors, count, rng, depth: int = 1): ...
    def choosing(errors, count, rng, method: str = "lexicase"): ...
    def held(output, expected, holdout: float = 0.5): ...

    for key, function in (("selection.method", whole), ("selection.method", choosing), ("problem.error", held)):
        with pytest.raises(InputError, match=r"test_plugin_parameters\.py, line \d+, has a parameter .* rename it"):
            load("change-no-simp", {key: function})


def test_error_functions_and_schemes_have_keys_too():
    @error_function
    def flat(output, expected, level: float = 1):
        return level

    @sampling_scheme
    def lone(generation, cases, rate, rng, case: int = 0):
        return [case]

    keys = {"problem.error": "flat", "problem.level": 2.5, "sampling.scheme": "lone", "sampling.case": 7}
    (group,) = next(load("change-no-simp", SMALL | keys).run(threads=1)).groups
    assert (group.cases.tolist(), set(group.errors.ravel())) == ([7], {2.5})
    with pytest.raises(InputError, match=r'problem\.level: .* problem\.error does not name "flat"'):
        load("change-no-simp", {"problem.level": 2})


def test_a_built_in_method_is_the_same_kind_of_entry(monkeypatch):
    monkeypatch.setitem(METHODS, "fixed", MethodEntry.of(other))
    scenario = small(method="fixed", row=2)
    assert (winner(scenario), scenario.plugins) == (2, {})
    assert Method("fixed").select(next(scenario.run()).errors, 1, 0) == [5]


def test_another_function_inherits_a_value_but_not_a_default():
    assert winner(changed(small(method="nth"), {"selection.method": "other"})) == 5
    assert winner(changed(small(method="nth", row=3), {"selection.method": "other"})) == 3
    assert winner(changed(small(), {"selection.method": "deep"})) == 5


def test_a_record_keeps_the_values_and_opens_without_the_function(tmp_path):
    summary = Run(small(method="nth", row=5), tmp_path, 1).finish()
    run = Run.open(tmp_path, 1)
    assert replay(run) is None
    assert set(run.fork(run.frame_at(0), {"selection.row": 2}).advance().generation.selections) == {2}
    assert winner(run.fork(run.frame_at(0), {"selection.method": "other"}).maker_of(0)) == 5
    plugins._registered.clear()
    run = Run.open(tmp_path, 1, {"stop.generations": 9})
    assert run.summary()["best"] == summary["best"] and run.scenario.settings.selection.row == 5
    with pytest.raises(InputError, match="'nth' is not loaded"):
        run.advance()


def test_a_record_whose_function_took_no_keys_goes_on_with_its_defaults(tmp_path):
    def untyped(errors, count, rng, depth=0.5):
        return [int(10 * depth)] * count

    Run(small(method=untyped), tmp_path, 1).finish()
    assert "parameters" not in json.loads((tmp_path / "run.json").read_text())["plugins"]["selection.method"]
    del plugins._registered["method", "untyped"]
    assert replay(Run.open(tmp_path, 1)) is None  # `deep` has the same content


def test_a_study_sweeps_a_parameter(tmp_path):
    keys = {"replicates": 1, "stop.generations": 0, "selection.method": "nth", "vary": {"selection.row": [2, 4]}}
    rows = run_here(write_study(tmp_path), tmp_path / "out", keys, ["standard"]).rows
    assert [row["selection.row"] for row in rows] == [2, 4]
    assert [winner(load(f"{tmp_path}/out@{number}")) for number in (1, 2)] == [2, 4]
    with pytest.raises(InputError, match=r"selection\.row changes none of its conditions"):
        run_here(write_study(tmp_path), tmp_path / "idle", keys | {"selection.method": "lexicase"})
