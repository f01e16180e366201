"""The papers' tests, which are all two-sided, and 95% intervals."""

import math
from collections.abc import Sequence
from functools import cache

import numpy as np
from scipy import stats

from ...engine.kernels.arrays import Floats

LEVEL = 0.05
_Z = 1.959963984540054
_MOST_PAIRED = 3000
"""The estimate of a paired difference takes memory by the square of this."""


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's step-down correction. A NaN is a test that was not made."""
    p = np.array(p_values, float)
    order = np.argsort(p)[: np.count_nonzero(~np.isnan(p))]
    p[order] = np.maximum.accumulate(p[order] * np.arange(len(order), 0, -1)).clip(max=1)
    return list(p.tolist())


def fisher(solved: int, runs: int, other_solved: int, other_runs: int) -> float:
    return float(stats.fisher_exact([[solved, runs - solved], [other_solved, other_runs - other_solved]]).pvalue)


def kruskal(samples: Sequence[Floats]) -> float:
    samples = [sample for sample in samples if len(sample)]
    if len(samples) < 2:
        return math.nan
    return 1.0 if np.ptp(np.concatenate(samples)) == 0 else float(stats.kruskal(*samples).pvalue)


def mann_whitney(a: Floats, b: Floats) -> float:
    if not len(a) or not len(b):
        return math.nan
    return 1.0 if np.ptp(np.concatenate([a, b])) == 0 else float(stats.mannwhitneyu(a, b).pvalue)


def welch(a: Floats, b: Floats) -> float:
    if min(len(a), len(b)) < 2 or a.std() + b.std() == 0:
        return math.nan
    summaries = [figure for sample in (a, b) for figure in (sample.mean(), sample.std(ddof=1), len(sample))]
    return float(stats.ttest_ind_from_stats(*summaries, equal_var=False).pvalue)


def wilcoxon(differences: Floats) -> tuple[float, float, float, float]:
    """The Hodges-Lehmann estimate of the median of paired differences, its interval, and the signed-rank test's p."""
    some = differences[:_MOST_PAIRED]
    first, second = np.triu_indices(len(some))
    means = np.sort((some[first] + some[second]) / 2)
    spread = math.sqrt(len(some) * (len(some) + 1) * (2 * len(some) + 1) / 24)
    cut = math.floor(len(means) / 2 - _Z * spread)
    low, high = (means[cut - 1], means[-cut]) if cut > 0 else (math.nan, math.nan)
    p = stats.wilcoxon(differences, correction=True, method="approx").pvalue if differences.any() else 1
    return float(np.median(means)), float(low), float(high), float(p)


@cache
def share_interval(solved: int, runs: int) -> tuple[float, float]:
    """Wilson's."""
    interval = stats.binomtest(solved, runs).proportion_ci(method="wilson")
    return float(interval.low), float(interval.high)


def mean_margin(deviation: Floats, count: Floats) -> Floats:
    """Half the width of Student's interval; NaN for a single value."""
    margin: Floats = stats.t.ppf(1 - LEVEL / 2, count - 1) * deviation / np.sqrt(count)
    return margin


def quantile_interval(values: Floats, quantile: float = 0.5) -> tuple[float, float]:
    """From order statistics. A bound is NaN where there are too few values, or where it falls on an infinite one."""
    padded = np.concatenate([[math.nan], np.sort(np.where(np.isinf(values), math.nan, values)), [math.nan]])
    low, high = stats.binom.ppf([LEVEL / 2, 1 - LEVEL / 2], len(values), quantile).astype(int)
    return float(padded[low]), float(padded[high + 1])
