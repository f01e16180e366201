import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import kstest

from lexiscope.engine.errors import InputError
from lexiscope.engine.kernels.elementary import exp, fill_normal, log
from lexiscope.engine.kernels.jit import kernel
from lexiscope.engine.kernels.rng import new_stream, start
from lexiscope.engine.selection import Method, Sampling, chances, dalex, plexicase
from tests.engine.helpers import fingerprint, short_run
from tests.reference import selection as reference


def matrices(values):
    return st.integers(1, 6).flatmap(
        lambda cases: st.lists(
            st.lists(st.sampled_from(values), min_size=cases, max_size=cases), min_size=1, max_size=8
        )
    )


@kernel
def normals(key, event, count):
    stream, draws = new_stream(), np.empty(count + count % 2)
    start(stream, key, event)
    fill_normal(stream, draws)
    return draws[:count]


@kernel
def exp_and_log(x, y):
    return exp(x), log(y)


def shares(winners, programs):
    return np.bincount(winners, minlength=programs) / len(winners)


@given(st.floats(-700, 700), st.floats(1e-300, 1e300))
def test_our_exponential_and_logarithm_are_close_to_the_library_s(x, y):
    assert exp_and_log(x, y) == pytest.approx((math.exp(x), math.log(y)), rel=1e-14, abs=0)


def test_scores_are_normal():
    assert kstest(normals(1, 0, 50_000), "norm").pvalue > 0.001


@given(
    st.one_of(
        matrices([0, 1, 2, 10**6]),
        matrices([-3.5, 0.0, 1e-9, 1.0, 1e12]),
        matrices([0, 2**53, 2**53 + 1, 2**62, -(2**62)]),
    ),
    st.sampled_from([0.1, 3, 20, 200, 5000]),
    st.integers(0, 2**62),
)
def test_dalex_picks_the_lowest_sum_as_if_nothing_were_rounded(errors, pressure, key):
    winners = Method("dalex").given(pressure=pressure).select(np.array(errors), 8, key)
    for event, winner in enumerate(winners):
        assert winner in reference.dalex_finalists(errors, (pressure * normals(key, event, len(errors[0]))).tolist())


def test_dalex_picks_the_lowest_sum_of_a_large_matrix():
    errors = np.random.default_rng(1).random((300, 70))
    weights = np.exp([normals(5, event, 70) for event in range(50)])
    assert (Method("dalex").given(pressure=1).select(errors, 50, 5) == (weights @ errors.T).argmin(axis=1)).all()


@pytest.mark.parametrize("pressure", [pytest.param(1e6, marks=pytest.mark.slow), 1e308])
@pytest.mark.parametrize("values", [[0, 0, 1], [0, 1e-9, 1, 1e300], [0, 1, np.inf, np.nan], [2**53, 2**53 + 1, 0]])
def test_dalex_at_a_high_pressure_is_lexicase(values, pressure):
    errors = np.random.default_rng(2).choice(values, (12, 7))[[*range(12), 0, 0]]
    exact, found = chances(errors).probability, shares(dalex(errors, 20_000, 1, pressure=pressure), 14)
    assert (np.abs(found - exact) <= 4.5 * np.sqrt(exact / 20_000)).all()


def test_dalex_without_pressure_draws_evenly_among_the_lowest_totals():
    found = shares(dalex([[0, 3], [2, 1], [2, 1], [0, 4]], 9000, 1, pressure=0), 4)
    assert found == pytest.approx([1 / 3, 1 / 3, 1 / 3, 0], abs=0.02)


@given(matrices([0, 1, 2, 2**60, 2**60 + 1]), st.sampled_from([0, 0.5, 1, 4]))
def test_plexicase_has_the_chances_of_its_definition(errors, alpha):
    found = chances(errors, Method("plexicase").given(alpha=alpha))
    assert found.exact and found.probability == pytest.approx(reference.plexicase_chances(errors, alpha))


# Recorded from SRBench/ep-plexicase.py of github.com/ld-ing/plexicase (Ding, Pantridge and Spector), with epsilon 0.
@pytest.mark.parametrize(
    ("errors", "alpha", "recorded"),
    [
        (
            [[0, 2, 1, 3], [1, 0, 1, 3], [2, 2, 0, 0], [0, 2, 2, 3], [1, 1, 1, 1], [0, 3, 0, 4]],
            1,
            [0.083333333, 0.25, 0.375, 0.0, 0.0, 0.291666667],
        ),
        (
            [[0, 0, 5], [0, 1, 1], [3, 0, 2], [4, 4, 0], [0, 2, 6]],
            2,
            [0.592592593, 0.037037037, 0.037037037, 0.333333333, 0.0],
        ),
        ([[0, 1, 1], [1, 0, 0], [1, 1, 1], [0, 0, 3]], 0.5, [0.200314532, 0.424931293, 0.0, 0.374754175]),
    ],
)
def test_plexicase_agrees_with_its_authors(errors, alpha, recorded):
    assert chances(errors, Method("plexicase").given(alpha=alpha)).probability == pytest.approx(recorded, abs=1e-8)
    assert shares(plexicase(errors, 20_000, 1, alpha=alpha), len(errors)) == pytest.approx(recorded, abs=0.015)


def test_plexicase_is_exact_under_sampling_and_takes_any_alpha():
    errors = [[0, 1, np.nan], [1, 0, np.inf], [1, 1, 5]]
    assert chances(errors, Method("plexicase"), Sampling("down-sampled", 1 / 3)).probability == pytest.approx(1 / 3)
    assert set(plexicase([[0, 0, 1], [1, 1, 0]], 50, 1, alpha=1e300)) == {0}


@pytest.mark.parametrize("bad", [-1, np.nan, np.inf, "3"])
def test_bad_parameters_are_refused(bad):
    with pytest.raises(InputError, match="pressure is a finite number"):
        dalex([[0]], 1, pressure=bad)


@pytest.mark.parametrize(("method", "key"), [("dalex", "pressure"), ("plexicase", "alpha")])
def test_a_run_follows_the_method_s_key_and_not_the_threads(method, key):
    overrides = {"selection.method": method, "population": 200, "stop.generations": 1}
    one, two = (fingerprint("change-no-simp", overrides, threads) for threads in (1, 2))
    assert one == two != fingerprint("change-no-simp", overrides | {f"selection.{key}": 3})
    for bad in ({f"selection.{key}": 3}, overrides | {f"selection.{key}": -1}):
        with pytest.raises(InputError, match=f"selection.{key}"):
            short_run("change-no-simp", bad)
