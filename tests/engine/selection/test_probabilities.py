import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from lexiscope.engine.selection.methods import Method
from lexiscope.engine.selection.probabilities.chances import chances
from lexiscope.engine.selection.probabilities.simulation import drawn_groups, simulate
from lexiscope.engine.selection.probabilities.specialist import specialist_matrix, specialist_survival
from lexiscope.engine.selection.sampling import Sampling
from lexiscope.scenarios import InputError
from lexiscope.scenarios.arguments import assigned
from lexiscope.scenarios.schema.base import validate
from lexiscope.scenarios.schema.common import SelectSettings
from tests.reference.selection import generation_chances

METHODS = [
    Method(),
    Method("truncated", depth=0.5),
    Method("batch", size=2),
    Method("tournament", size=3),
    *(Method("epsilon", variant=variant) for variant in ("static", "semi-dynamic", "dynamic")),
]
each_method = pytest.mark.parametrize("method", METHODS, ids=lambda method: f"{method.name}-{method.variant}")
small_matrices = arrays(
    np.int64,
    array_shapes(min_dims=2, max_dims=2, min_side=2, max_side=5),
    elements=st.integers(0, 4),
    fill=st.nothing(),
)


def assert_frequencies(errors, method, sampling, probability, survival, repeats=600):
    """The selectors themselves, within five standard errors."""
    errors = np.array(errors, np.float64)
    children = simulate(errors, method, drawn_groups(errors == 0, sampling, repeats, 1), len(errors), 1)
    for observed, expected in ((children / len(errors), np.array(probability)), (children > 0, np.array(survival))):
        assert (abs(observed.mean(axis=0) - expected) <= 5 * np.sqrt(expected * (1 - expected) / repeats) + 1e-9).all()


@given(small_matrices, st.sampled_from(METHODS), st.sampled_from(["all", "down-sampled", "cohort"]))
def test_exact_chances_equal_full_enumeration(errors, method, scheme):
    found = chances(errors, method, Sampling(scheme, 0.5))
    assert found.exact and not found.standard_error.any()
    assert np.array([found.probability, found.survival]) == pytest.approx(generation_chances(errors, method, scheme))


@each_method
@pytest.mark.parametrize("scheme", ["all", "down-sampled", "cohort"])
def test_the_selectors_frequencies_agree(method, scheme):
    errors = np.random.default_rng(5).integers(0, 5, (6, 5))[[0, 0, 1, 2, 3, 4, 5]]
    found = chances(errors, method, Sampling(scheme, 0.5))
    assert_frequencies(errors, method, Sampling(scheme, 0.5), found.probability, found.survival)


def test_recorded_probabilities(shared):
    for line in (shared / "conformance" / "selection.jsonl").read_text().splitlines():
        row = json.loads(line)
        settings = validate(SelectSettings, assigned({}, row["settings"]))
        how = settings.selection.build(), settings.sampling.build()
        found = chances(row["errors"], *how)
        assert found.exact
        assert found.probability == pytest.approx(row["probability"], abs=1e-9)
        assert found.survival == pytest.approx(row["survival"], abs=1e-9)
        assert_frequencies(row["errors"], *how, row["probability"], row["survival"], repeats=300)


@pytest.mark.parametrize(("scheme", "survival"), [("all", 0.642), ("down-sampled", 0.100), ("cohort", 0.075)])
def test_a_lone_specialist_survives_as_the_equations_say(scheme, survival):
    errors = specialist_matrix(20, 20, 1.0, np.random.default_rng(0))
    found = chances(errors, sampling=Sampling(scheme, 0.1))
    assert (
        found.survival[0] == pytest.approx(specialist_survival(20, 20, 10)[scheme]) == pytest.approx(survival, abs=1e-3)
    )
    assert_frequencies(errors, Method(), Sampling(scheme, 0.1), found.probability, found.survival)


def test_a_cohort_of_one_always_survives():
    errors = specialist_matrix(10, 20, 1.0, np.random.default_rng(0))
    assert chances(errors, sampling=Sampling("cohort", 0.1)).survival[0] == pytest.approx(1)
    assert specialist_survival(10, 20, 10)["cohort"] == 1


def test_equal_programs_count_separately_under_epsilon():
    found = chances([[0], [0], [0], [1], [3], [3], [3]], Method("epsilon"))
    assert found.probability.tolist() == [0.25] * 4 + [0] * 3


@each_method
def test_bad_numbers_rank_worst(method):
    found = chances([[np.nan, np.nan], [np.inf, -np.inf], [1e300, 5]], method)
    assert found.probability.sum() == pytest.approx(1) and found.probability.argmax() == 2
    assert found.probability[0] <= found.probability[1]
    assert chances([[np.nan] * 2] * 4, method).probability == pytest.approx([0.25] * 4)


@pytest.mark.parametrize("make", [lambda: Method("tournement"), lambda: Sampling("cohorts"), lambda: Sampling(rate=10)])
def test_a_misspelt_method_or_scheme_is_refused(make):
    with pytest.raises(InputError):
        make()


def test_large_integers_compare_exactly():
    assert chances([[2**53 + 1], [2**53]]).probability.tolist() == [0, 1]


@pytest.mark.parametrize("scheme", ["all", "down-sampled"])
def test_an_estimate_says_so_and_its_errors_are_honest(scheme):
    errors = np.random.default_rng(1).random((90, 14)) < 0.4
    exact, estimate = (
        chances(errors, sampling=Sampling(scheme, 0.25), effort=effort)
        for effort in (1, 0.001 if scheme == "all" else 0.01)
    )
    assert exact.exact and not estimate.exact and estimate.standard_error.all() and estimate.survival_error.all()
    scores = (estimate.probability - exact.probability) / estimate.standard_error
    assert 0.5 < scores[exact.probability > 0.01].std() < 2
