"""Fits a population to a regression or a classification, and writes each program's fit into it."""

from dataclasses import dataclass
from itertools import chain

import numpy as np

from .fitting.features import output_power
from .fitting.weights import fitted
from .kernels.arrays import Floats
from .kernels.threads import Threads
from .language import Language
from .population import Population
from .problems.problem import Problem

_TERMS_AT_ONCE = 2**18


@dataclass(frozen=True, eq=False)
class Fitted(Population):
    losses: Floats
    """About what each program's total training error comes to, as its fit found."""


def with_fits(programs: Population, problem: Problem, language: Language, term_count: int, threads: Threads) -> Fitted:
    cases, power, labels = len(problem.training), output_power(problem), len(problem.choices)
    answers = problem.numeric_answers[:cases]
    answers, at_once = answers / 10.0**power, max(_TERMS_AT_ONCE // (term_count * cases), 1)

    def fit_piece(start: int, stop: int) -> list[tuple[Population, Floats]]:
        parts, room = [], np.empty((at_once, term_count, cases))
        for first in range(start, stop, at_once):
            some = programs.take(np.arange(first, min(first + at_once, stop)))
            sizes = language.terms(some, problem, terms := room[: len(some)])
            fit = fitted(terms, sizes, answers, labels)
            parts.append((language.with_fit(some, fit), fit.losses * 10.0**power))
        return parts

    pieces = threads.spread(fit_piece, len(programs), 50 * cases)
    parts, losses = zip(*chain(*pieces), strict=True) if len(programs) else ([programs], [np.empty(0)])
    joined = Population.join(parts)
    return Fitted(joined.codes, joined.offsets, np.concatenate(losses))
