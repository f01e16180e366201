"""Expected values are worked by hand, or are those of the standard examples."""

import math

import numpy as np
import pytest

from lexiscope.scenarios.reports import statistics


def test_holm_steps_down_and_skips_tests_not_made():
    corrected = statistics.holm([0.04, math.nan, 0.01, 0.03, 0.9])
    assert corrected == pytest.approx([0.09, math.nan, 0.04, 0.09, 0.9], nan_ok=True)
    assert statistics.holm([0.6, 0.7]) == [1, 1]
    assert statistics.holm([]) == []


def test_fisher_is_two_sided():
    assert statistics.fisher(3, 4, 1, 4) == pytest.approx(34 / 70)


def test_wilson_interval():
    assert statistics.share_interval(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert statistics.share_interval(0, 20) == pytest.approx((0, 0.1611), abs=1e-4)


def test_rank_tests():
    low, high = np.array([1.0, 2, 3]), np.array([4.0, 5, 6])
    assert statistics.mann_whitney(low, high) == pytest.approx(2 / 20)
    assert statistics.kruskal([low, high, high + 3]) == pytest.approx(math.exp(-7.2 / 2))


def test_equal_or_missing_samples_are_no_evidence():
    ones = np.ones(5)
    assert statistics.mann_whitney(ones, ones) == statistics.kruskal([ones, ones]) == 1
    assert statistics.wilcoxon(ones - 1)[::3] == (0, 1)
    assert all(map(math.isnan, [statistics.welch(ones, ones), statistics.kruskal([ones, ones[:0]])]))


def test_paired_differences():
    # Hollander and Wolfe's depression scores.
    differences = np.array([0.952, -0.147, 1.022, 0.43, 0.62, 0.59, 0.49, -0.08, 0.01])
    estimate, low, high, p = statistics.wilcoxon(differences)
    assert (estimate, p) == pytest.approx((0.46, 0.04401), abs=1e-4)
    assert -0.08 < low < 0.02 < 0.78 < high < 0.83


def test_quantile_interval_uses_order_statistics():
    assert statistics.quantile_interval(np.arange(1.0, 101)) == (40, 61)
    assert all(map(math.isnan, statistics.quantile_interval(np.arange(5.0))))
    low, high = statistics.quantile_interval(np.r_[np.arange(1.0, 51), np.full(50, np.inf)])
    assert low == 40
    assert math.isnan(high)
