"""The figures that every generation has for free, and the diversity of its programs' behaviour."""

import numpy as np

from ..evaluation import Evaluator, as_number
from ..fitting.scores import score_of
from ..generation import Generation
from ..kernels.arrays import Array, Floats, Ints
from ..kernels.bits import classes, hash_rows
from ..population import Population
from ..problems.problem import Problem

Figures = dict[str, float]
"""Column name to value. A figure that was not measured is left out."""


def best_and_median(errors: Array) -> tuple[float, float]:
    """The median is the value at position N // 2, as in Clojush."""
    return as_number(errors.min()), as_number(np.partition(errors, len(errors) // 2)[len(errors) // 2])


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


SCORE_COLUMNS = ("best_score", "best_validation_score")


def score_figures(evaluator: Evaluator, program: Ints) -> Figures:
    """The R² or accuracy of a fitted run's best program so far."""
    errors = evaluator.errors(Population.of([program]), evaluator.problem.all_cases)[0]
    scores = zip(SCORE_COLUMNS, score_of(evaluator.problem, errors), strict=True)
    return {name: score for name, score in scores if score is not None}


def pass_shares(problem: Problem, generation: Generation) -> Floats:
    """For each training case, the share that passed it among the programs that ran it; NaN where nobody did."""
    passes = np.zeros(generation.training_size)
    for group in generation.groups:
        passes[group.cases] += problem.passes(group.measured()).sum(axis=0)
    return passes / np.where(generation.runs_by_case, generation.runs_by_case, np.nan)


MOST_PHENOTYPE_CASES = 2500
"""Above the papers' 2,200. Larger problems are compared on their first cases."""
_CELLS_AT_ONCE = 2_000_000


def shannon(counts: Ints) -> float:
    """Shannon diversity in bits."""
    shares = counts / counts.sum()
    return float(-(shares * np.log2(shares)).sum()) + 0.0


def phenotype_figures(evaluator: Evaluator, programs: Population) -> tuple[Figures, int]:
    """A phenotype is a program's outputs on the training and validation cases. Also gives the evaluations made."""
    cases = evaluator.problem.all_cases[:MOST_PHENOTYPE_CASES]
    labels, firsts = classes(programs.hashes)
    hashes = []
    for rows in np.array_split(firsts, 1 + len(firsts) * len(cases) // _CELLS_AT_ONCE):
        outputs = evaluator.behaviours(programs, cases, rows)
        outputs[np.isnan(outputs)] = np.nan  # NaN has many bit patterns
        hashes.append(hash_rows(outputs))
    counts = np.bincount(classes(np.concatenate(hashes)[labels])[0])
    return {"phenotypic_diversity": shannon(counts), "unique_phenotypes": len(counts)}, len(programs) * len(cases)
