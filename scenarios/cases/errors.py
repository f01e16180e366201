"""The error function that a `[problem]` table asks for, or that its outputs have by default."""

import sys
from dataclasses import replace

import numpy as np

from ...engine.errors import InputError
from ...engine.problems import error_functions
from ...engine.problems.problem import Metric, Problem, Term
from ..schema.common import METRICS, ProblemSection

_DEFAULTS = {"integer": Metric.DIFFERENCE, "list": Metric.LEVENSHTEIN}
_TERMS = {"difference": ("abs", "float", "vec"), "match": ("match",), "levenshtein": ("lev",)}


def with_error(problem: Problem, section: ProblemSection) -> Problem:
    """For a problem that has its cases."""
    if problem.is_fitted:
        return _with_fitted_error(problem, section)
    missing = section.missing_error or _missing_error(problem)
    error = problem.error
    if function := section.function():
        error = function
    elif problem.is_plain:
        usual = _DEFAULTS.get(problem.kind, Metric.MATCH)
        error = METRICS[section.error] if section.error else error if section.name else usual
        if section.error and error not in (Metric.MATCH, usual):
            raise InputError(f"problem.error: {section.error} does not suit {problem.kind} outputs")
    elif section.error or not section.name:
        error = error_functions.default_terms(problem.kinds, missing)
        if section.error:
            error = tuple(_as_asked(term, problem.kinds[term.output], section.error) for term in error)
    elif section.missing_error and isinstance(error, tuple):
        error = tuple(term._replace(missing=missing) for term in error)
    tolerance = problem.tolerance if section.tolerance is None else section.tolerance
    return replace(problem, error=error, missing_error=missing, tolerance=tolerance)


def _with_fitted_error(problem: Problem, section: ProblemSection) -> Problem:
    """Its defaults follow the scale of the training answers."""
    usual = "difference" if problem.task == "regression" else "match"
    if section.error not in (None, usual):
        raise InputError(
            f'problem.error: a {problem.task} is always scored by {usual}; {section.error} needs problem.task = "exact"'
        )
    if problem.task == "classification":
        return replace(problem, error=(Term("match"),), tolerance=section.tolerance or 0.0)
    answers = np.array(problem.training.answers, np.float64)
    largest = float(np.abs(answers).max()) or 1.0
    missing = section.missing_error or min(1e6 * largest, sys.float_info.max)
    rounding = largest * max(1e-8 * float((answers / largest).std()), 1e-10)
    tolerance = rounding if section.tolerance is None else section.tolerance
    return replace(problem, error=(Term("abs", 0, missing),), missing_error=missing, tolerance=tolerance)


def _missing_error(problem: Problem) -> float:
    """No output must cost more than any near miss, however large the answers are."""
    answers = problem.cases.answers
    if not problem.is_plain:
        outputs = (it for answer in answers for it in (answer if isinstance(answer, tuple) else [answer]))
        answers = [
            sum(abs(it) for it in output if not isinstance(it, str)) if isinstance(output, list) else output
            for output in outputs
        ]
    largest = max((abs(answer) for answer in answers if isinstance(answer, int | float)), default=0)
    return max(10**6, min(10 * largest, 10**13))


def _as_asked(usual: Term, kind: str, name: str) -> Term:
    if usual.metric in _TERMS[name]:
        return usual
    if kind not in error_functions.METRICS[_TERMS[name][0]].comparisons or name == "difference":
        raise InputError(f"problem.error: {name} does not suit {kind} outputs")
    return Term(_TERMS[name][0], usual.output, usual.missing)
