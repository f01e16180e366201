from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from lexiscope.engine import selection
from lexiscope.engine.kernels.rng import permutation
from lexiscope.engine.selection.filtering import filter_pool
from lexiscope.engine.selection.methods import VARIANTS, Method
from lexiscope.scenarios import InputError

METHODS = [getattr(selection, name) for name in selection.__all__ if name.endswith(("lexicase", "tournament"))]
NAN, INF = float("nan"), float("inf")


def matrices(rows, cases):
    shapes = st.tuples(st.integers(1, rows), st.integers(1, cases))
    return arrays(np.float64, shapes, elements=st.sampled_from([-1.5, 0, 1, 2, 3]), fill=st.nothing())


def shares(method, errors, count=20_000, **options):
    return np.bincount(method(errors, count, 0, **options), minlength=len(errors)) / count


def enumerated(errors, depth=None):
    orders, chances = list(permutations(range(errors.shape[1]), depth)), np.zeros(len(errors))
    for order in orders:
        pool = np.arange(len(errors))
        for case in order:
            pool = pool[errors[pool, case] == errors[pool, case].min()]
        chances[pool] += 1 / len(pool) / len(orders)
    return chances


@given(st.integers(1, 300), st.integers(1, 12), st.integers(2, 6), st.integers(0, 2**32))
def test_a_dominated_program_is_never_picked(programs, cases, levels, seed):
    errors = np.random.default_rng(seed).integers(levels, size=(programs, cases))
    for winner in errors[np.unique(selection.lexicase(errors, 100, seed))]:
        assert not ((errors <= winner).all(axis=1) & (errors < winner).any(axis=1)).any()


@settings(max_examples=settings().max_examples // 3)
@given(matrices(8, 4))
def test_shares_equal_those_of_every_order_of_the_cases(errors):
    assert shares(selection.lexicase, errors) == pytest.approx(enumerated(errors), abs=0.02)
    half = (errors.shape[1] + 1) // 2
    assert shares(selection.truncated_lexicase, errors, depth=0.5) == pytest.approx(enumerated(errors, half), abs=0.02)


def test_shares_are_right_beyond_64_distinct_vectors():
    errors = np.random.default_rng(0).integers(12, size=(300, 5))
    expected, observed = enumerated(errors), shares(selection.lexicase, errors)
    assert observed == pytest.approx(expected, abs=0.015)
    assert ((observed > 0) == (expected > 0)).all()


def test_epsilon_counts_equal_programs_separately():
    observed = shares(selection.epsilon_lexicase, [[0], [0], [0], [1], [3], [3], [3]])
    assert observed == pytest.approx([0.25] * 4 + [0] * 3, abs=0.02)


@pytest.mark.parametrize("method", METHODS)
def test_all_of_1000_equal_programs_can_be_selected(method):
    observed = shares(method, np.ones((1000, 3)), 40_000)
    assert observed.min() > 0
    assert observed.max() < 0.002


@pytest.mark.parametrize("method", [selection.lexicase, selection.truncated_lexicase, selection.batch_lexicase])
@pytest.mark.parametrize(
    "errors", [[[NAN], [5.0]], [[INF], [1e300]], [[-INF], [5.0]], [[NAN], [INF]], [[2**53 + 1], [2**53]]]
)
def test_bad_numbers_rank_worst_and_large_ones_compare_exactly(method, errors):
    assert set(method(errors, 50, 0)) == {1}


@pytest.mark.parametrize("method", METHODS)
def test_a_matrix_of_bad_numbers_leaves_nobody_out(method):
    assert set(method([[NAN, INF], [NAN, INF]], 100, 0)) == {0, 1}


def test_a_tournament_goes_by_total_error_and_draws_with_replacement():
    assert shares(selection.tournament, [[0, 100, 100], [1, 0, 0]], size=2) == pytest.approx([0.25, 0.75], abs=0.02)
    assert set(selection.tournament([[2**53, 1], [2**53, 0]], 50, 0, size=60)) == {1}


@pytest.mark.parametrize("errors", [[], [1, 2], [[1], [1, 2]], [["a"]], [[]]])
def test_anything_but_a_matrix_is_refused(errors):
    with pytest.raises(InputError, match="errors must"):
        selection.lexicase(errors, 1)


@given(
    st.sampled_from(
        [
            Method(),
            Method("truncated", 0.5),
            Method("batch"),
            Method("batch", size=3),
            *(Method("epsilon", variant=variant) for variant in VARIANTS),
        ]
    ),
    st.sampled_from([[0, 1], [0, 1, 2, 5, 9], [0, 1e-20, 0.1, 0.2, 0.3, 1], [1, 2, INF, NAN], [INF, NAN, NAN, 3]]),
    st.integers(1, 200),
    st.integers(1, 9),
    st.integers(0, 2**32),
)
def test_shortcuts_pick_among_those_that_narrowing_every_program_leaves(method, levels, vectors, cases, key):
    rng = np.random.default_rng(key)
    errors = rng.choice(np.array(levels, float), (vectors, cases))[rng.integers(vectors, size=2 * vectors)]
    rule = method.rule(errors)
    for event, winner in enumerate(method.select(errors, 10, key)):
        pool, order = np.arange(len(errors)), permutation(key, event, cases)[: rule.depth]
        for used in range(0, rule.depth, rule.batch):
            pool = filter_pool(rule, order[used : used + rule.batch], pool)
        assert winner in pool


def test_epsilon_tells_large_integers_apart():
    assert set(selection.epsilon_lexicase([[2**53 + 1], [2**53], [2**53]], 50, 0)) == {1, 2}


@pytest.mark.parametrize("other", [0.5, NAN])
def test_large_integers_are_never_rounded_into_a_tie(other):
    with pytest.raises(InputError, match="rounded into ties"):
        selection.lexicase([[2**53 + 1, other], [2**53, other]], 1)
    assert set(selection.lexicase([[10**18, other], [10**17, other]], 50, 0)) == {1}
