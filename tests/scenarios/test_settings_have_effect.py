"""A setting does what it says and nothing else, or is refused."""

import numpy as np
import pandas as pd
import pytest

from lexiscope.scenarios import InputError, Run, load
from lexiscope.scenarios.arguments import flattened
from lexiscope.scenarios.loading import notes_on

CASES = pd.DataFrame({"x": range(9), "y": range(9)})


@pytest.mark.parametrize(
    ("source", "key"), [(CASES, "variation.reproduction"), ("change-simp-1", "variation.mutation")], ids=["own", "tree"]
)
def test_setting_one_weight_changes_no_other_key(source, key):
    before, after = (flattened(load(source, keys).document()) for keys in ({}, {key: 0.1}))
    assert after == before | {key: 0.1}


def test_a_file_gives_the_whole_mix_unless_it_only_copies():
    def mix(**weights):
        variation = load({"problem": {"training": CASES}, "variation": weights}).settings.variation
        return variation.umad, variation.ultra, variation.mutation

    assert (mix(reproduction=0.2), mix(mutation=0.5)) == ((1, 0, 0), (0, 0, 0.5))
    with pytest.raises(InputError, match=r"variation\.ultra: .* another program\.genome"):
        load(CASES, {"variation.ultra": 0.5})


@pytest.mark.parametrize(
    ("name", "key", "value", "cause"),
    [
        ("median-standard", "problem.training_size", 20, "problem.name is set"),
        ("median-standard", "sampling.rate", "10%", 'sampling.scheme is "all"'),
        ("median-cohort", "selection.size", 3, 'selection.method is "lexicase"'),
        ("change-no-simp", "simplification.steps", 2, "simplification.rate is 0"),
        ("change-no-simp", "problem.input_columns", "x", "problem.training names no file"),
    ],
)
def test_a_key_without_effect_is_refused(name, key, value, cause):
    with pytest.raises(InputError, match=f"{key}: this would have no effect, as {cause}"):
        load(name, {key: value})


def test_that_holds_for_files_and_forks_but_not_for_what_an_override_turns_off():
    with pytest.raises(InputError, match=r"sampling\.rate: this would have no effect"):
        load({"problem": {"name": "gcd"}, "sampling": {"rate": 0.1}})
    run = Run(load("median-down-sampled", {"sampling.scheme": "all", "population": 5}))
    with pytest.raises(InputError, match=r"selection\.depth: this would have no effect"):
        run.fork(run.advance(), {"selection.depth": 0.5})


def test_a_key_that_is_turned_off_in_the_same_breath_gets_a_warning(caplog):
    load("median-cohort", {"sampling.scheme": "all", "sampling.rate": 0.1})
    assert caplog.messages == ['sampling.rate has no effect, as sampling.scheme is "all".']


def test_a_complete_file_loads_and_says_what_it_does_not_use():
    document = load("median-standard").document()
    assert notes_on(load(document)) == []
    document["sampling"]["rate"] = 0.5
    assert notes_on(load(document)) == ['sampling.rate has no effect, as sampling.scheme is "all".']


def test_survival_is_compared_at_a_rate_of_its_own():
    scenario = load("change-simp-1", {"measures.compared_rate": 1, "population": 200})
    (first, plain) = (next(each.run()) for each in (scenario, load("change-simp-1", {"population": 200})))
    assert (scenario.sampling.rate, first.fingerprint) == (1, plain.fingerprint)


@pytest.mark.parametrize("samples", [[[0, 1], [2, 3]], [[0], [1, 2]], np.eye(2, dtype=int), [{0}, {1}]])
def test_a_sample_for_each_program_is_refused(samples):
    scenario = load("change-simp-1", {"population": 2, "sampling.scheme": lambda generation, cases, rate, rng: samples})
    with pytest.raises(InputError, match="a sample for each program is not supported"):
        next(scenario.run())


def test_no_holdout_is_idle_only_for_a_built_in_problem():
    with pytest.raises(InputError, match=r"problem\.holdout: .* problem\.name is set"):
        load("median-standard", {"problem.holdout": 0})
    load(CASES, {"problem.holdout": 0, "problem.validation": CASES})


def test_variation_is_idle_where_every_child_is_simplified():
    with pytest.raises(InputError, match=r"variation\.umad_rate: .* simplification\.rate is 1"):
        load({"problem": {"training": CASES}, "simplification": {"rate": 1}}, {"variation.umad_rate": 0.5})
