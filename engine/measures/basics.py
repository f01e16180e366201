"""The figures that every generation has, at no cost in evaluations."""

import numpy as np

from ..arrays import Array, Floats
from ..evaluation import plain
from ..generation import Generation

Figures = dict[str, float]
"""Column name to value. A figure that was not measured is left out."""


def best_and_median(errors: Array) -> tuple[float, float]:
    """The median is the value at position N // 2, as in Clojush."""
    return plain(errors.min()), plain(np.partition(errors, len(errors) // 2)[len(errors) // 2])


def basic_figures(generation: Generation) -> Figures:
    figures: Figures = {
        "generation": generation.number,
        "evaluations": generation.evaluations.charged,
        "mean_size": int(generation.sizes.sum()) / len(generation.sizes),
        "unique_programs": generation.programs.unique,
        "top_parent_share": int(generation.children.max()) / len(generation.selections),
    }
    figures["sample_best_error"], figures["sample_median_error"] = best_and_median(generation.sample_errors)
    if generation.errors is not None:
        figures["best_error"], figures["median_error"] = best_and_median(generation.groups[0].totals)
    return figures


def pass_shares(generation: Generation) -> Floats:
    """For each training case, the share that passed it among the programs that ran it; NaN where nobody did."""
    shares = np.full(generation.training_size, np.nan)
    for group in generation.groups:
        shares[group.cases] = (group.errors == 0).mean(axis=0)
    return shares
