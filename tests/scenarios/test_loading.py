"""Scenarios from names, files and overrides."""

import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexiscope.scenarios import InputError, library, load
from lexiscope.scenarios.arguments import flattened, parse_assignments


@pytest.mark.parametrize("name", [entry.name for entry in library.entries("scenarios") if "psb" not in entry.name])
def test_a_built_in_scenario_survives_its_toml(name):
    scenario = load(name)
    assert load(tomllib.loads(scenario.toml())).settings == scenario.settings


@pytest.mark.parametrize(("name", "population", "rate"), [("change-no-simp", 2000, 0), ("change-simp-1", 1818, 0.1)])
def test_the_change_scenarios_have_the_settings_of_the_paper(name, population, rate):
    expected = {
        "population": population,
        "program.max_size": 500,
        "program.step_limit": 800,
        "variation.ultra": 1,
        "variation.alternation_rate": 0.1,
        "variation.alignment_deviation": 1,
        "variation.mutation_rate": 0.1,
        "simplification.rate": rate,
        "simplification.steps": 1,
        "sampling.scheme": "all",
        "selection.method": "lexicase",
        "stop.generations": 1000,
    }
    settings = flattened(load(name).document())
    assert {key: settings[key] for key in expected} == expected


@pytest.mark.parametrize("problem", ["change", "smallest", "median", "grade", "for-loop-index"])
def test_a_problem_name_alone_is_a_scenario(problem):
    assert next(load({"problem": {"name": problem}}, {"population": 5}).run()).errors.shape[0] == 5


def test_a_percentage_is_a_share():
    assert load("median-cohort", {"sampling.rate": "20%"}).settings.sampling.rate == 0.2


def test_assignments_are_toml_values_or_bare_words():
    given = ["a=5", "b.c = 0.5", "d=cohort", 'e="5"', "f=[1, 2]", "g=false", "h=x=y"]
    assert parse_assignments(given) == {
        "a": 5,
        "b.c": 0.5,
        "d": "cohort",
        "e": "5",
        "f": [1, 2],
        "g": False,
        "h": "x=y",
    }


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"populaton": 500}, "'populaton'.*'population'"),
        ({"sampling.rte": 0.5}, "sampling.*'rte'.*'rate'"),
        ({"sampling.rate": 10}, r"sampling\.rate.*0\.1"),
        ({"sampling.rate": 0}, r"sampling\.rate"),
        ({"sampling.rate": float("nan")}, r"sampling\.rate"),
        ({"selection.method": "lexicas"}, r"selection\.method.*'lexicase'"),
        ({"problem.name": "medain"}, r"problem\.name.*'median'"),
        ({"program.language": "psuh"}, r"program\.language.*'push'"),
        ({"program.instructions": ["integer_ad"]}, r"program\.instructions.*'integer_ad'.*'integer_add'"),
        ({"program.constants": ["5..1"]}, r"program\.constants"),
        ({"program.preloaded": 2}, r"program\.preloaded"),
        ({"variation.ultra": 0}, "variation"),
        ({"population": 0}, "population"),
        ({"population": True}, "population"),
        ({"population": 10**9}, "population"),
        ({"seed": -1}, "seed"),
        ({"stop": 3}, "stop"),
        ({"sampling.scheme": "cohort", "population": 9}, r"sampling\.rate.*10 cohorts"),
        ({"sampling.scheme": "cohort", "sampling.rate": 0.001}, r"sampling\.rate.*1000 cohorts"),
    ],
)
def test_a_bad_setting_is_named(overrides, message):
    with pytest.raises(InputError, match=message):
        load("change-simp-1", overrides)


ODD_VALUES = [0, 1, -1, 3, 0.5, 1e-300, float("inf"), 2**70, True, "", "x", "5%", [], [[]], [1], ["x"], {}, {"x": 1}]


@pytest.mark.parametrize("name", ["change-simp-1"])
def test_any_value_of_any_key_runs_or_is_refused_in_one_line(name):
    for key in [*flattened(load(name).document()), "stop.evaluations", "selection.size", "problem", "sampling"]:
        for value in ODD_VALUES:
            try:
                next(load(name, {"population": 10, key: value}).run(threads=1))
            except InputError as error:
                assert "\n" not in str(error)
                assert key.split(".")[0] in str(error) or key == "population", (key, value)


@given(st.text(st.characters(codec="utf-8"), max_size=30))
def test_any_title_survives_the_toml(title):
    assert tomllib.loads(load("change-simp-1", {"title": title}).toml())["title"] == title


@pytest.mark.parametrize(("inputs", "message"), [([(1, 2)], "1 value.*integer"), ([(0.5,)], "type integer .within")])
def test_evaluate_refuses_bad_inputs(inputs, message):
    with pytest.raises(InputError, match=message):
        load("change-simp-1").evaluate(["in"], inputs)


def test_evaluate_takes_no_programs_and_no_inputs():
    scenario = load("change-simp-1")
    assert scenario.evaluate([]).errors == []
    assert scenario.evaluate(["in"], []).errors == [[]]
