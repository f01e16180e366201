"""Runs programs on a problem's cases: the one path that evolution, measures and commands all use."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from numbers import Real
from typing import NamedTuple

import numpy as np

from .errors import InputError, excerpt
from .fitting.features import output_power
from .fitting.weights import fitted
from .functions import CaseContext, Function, as_float
from .kernels.arrays import Array, Floats, Ints, Mask
from .kernels.bits import classes, hash_rows
from .kernels.threads import Threads
from .language import Language
from .population import Population
from .problems.error_functions import Expected, hash_outcomes, score_outcomes
from .problems.problem import Cases, ErrorFunction, Metric, Output, Problem
from .problems.scoring import Answers
from .problems.values import Outcomes

_WORTH_REUSING = 0.85
"""Above this share of new programs, copying the known rows costs more than running them again."""
_FREE_LANES = 16
"""On a plain problem, so many cases side by side take hardly longer than one, and save a call for each."""
_TERMS_AT_ONCE = 2**18


def totals(errors: Floats) -> Array:
    """Each row's sum. Sums of whole numbers are exact, also beyond 2^53."""
    sums: Array = errors.sum(axis=1)
    if 2**53 <= sums.max(initial=0) < 2**62 and (errors == np.floor(errors)).all():
        sums = errors.astype(np.int64).sum(axis=1)
    return sums


def as_number(error: float) -> int | float:
    """An error as a Python number, whole where it can be."""
    return int(error) if float(error).is_integer() else float(error)


def _error_of(function: ErrorFunction, output: Output, problem: Problem, case: int) -> float:
    expected = problem.cases.answers[case]
    if isinstance(function, Function) and function.has_context:
        error = function(output, expected, context=CaseContext(case))
    else:
        error = function(output, expected)
    if not isinstance(error, Real | np.bool_) or as_float(error) < 0:
        complaint = f"gave {excerpt(error)}, but must give a number: 0 for a pass, or more"
        raise function.fault(complaint) if isinstance(function, Function) else InputError(f"problem.error {complaint}")
    return np.inf if error != error else as_float(error) + 0.0


@dataclass(frozen=True, eq=False)
class Fitted(Population):
    losses: Floats
    """About what each program's total training error comes to, as its fit found."""


class Scores(NamedTuple):
    """A row of errors for each of some programs, and a hash of each row."""

    errors: Floats
    hashes: Ints


class Known(NamedTuple):
    """The errors of a whole earlier generation."""

    programs: Population
    cases: Ints
    errors: Floats


@dataclass(frozen=True, eq=False)
class Evaluator:
    """Counts nothing and changes nothing, so anything may use it at any time."""

    problem: Problem
    language: Language
    threads: Threads = field(default_factory=Threads)
    threshold: float = 0.0
    """The most that a solution's errors above the tolerance may add up to, on one set of cases."""
    term_count: int = 1
    """How many of a program's numbers a fit may weigh."""

    def express(self, genomes: Population) -> Population:
        """The programs that genomes stand for. For a regression or a classification, each has its fit written in."""
        programs, problem = self.language.express(genomes), self.problem
        if not problem.is_fitted:
            return programs
        cases, power, labels = len(problem.training), output_power(problem), len(problem.choices)
        answers = problem.numeric_answers[:cases]
        answers, at_once = answers / 10.0**power, max(_TERMS_AT_ONCE // (self.term_count * cases), 1)

        def fit_piece(start: int, stop: int) -> list[tuple[Population, Floats]]:
            parts, room = [], np.empty((at_once, self.term_count, cases))
            for first in range(start, stop, at_once):
                some = programs.take(np.arange(first, min(first + at_once, stop)))
                sizes = self.language.terms(some, problem, terms := room[: len(some)])
                fit = fitted(terms, sizes, answers, labels)
                parts.append((self.language.with_fit(some, fit), fit.losses * 10.0**power))
            return parts

        pieces = self.threads.spread(fit_piece, len(programs), 50 * cases)
        parts, losses = zip(*chain(*pieces), strict=True) if len(programs) else ([programs], [np.empty(0)])
        joined = Population.join(parts)
        return Fitted(joined.codes, joined.offsets, np.concatenate(losses))

    def on(self, cases: Cases) -> Evaluator:
        """The same, with other training cases."""
        return replace(self, problem=replace(self.problem, training=cases))

    def errors(self, programs: Population, cases: Ints, rows: Ints | None = None) -> Floats:
        """A row for each program, or for each of `rows`, with every error column of each case."""
        rows = np.arange(len(programs)) if rows is None else rows
        if not len(cases):
            return np.empty((len(rows), 0))
        if isinstance(self.problem.error, Metric):
            return self._run(programs, rows, cases, self._answers)
        if callable(self.problem.error):
            custom = self._custom_errors if self.problem.is_plain else self._custom_typed_errors
            return custom(self.problem.error, programs, rows, cases)
        expected, width = self._expected, self.problem.width
        return self._run_typed(programs, rows, cases, width, lambda it, own: score_outcomes(it, expected, own))

    def errors_where(self, programs: Population, wanted: Mask) -> Floats:
        """The errors on all the training cases, with NaN but where `wanted[program, case]`."""
        problem, by_case = self.problem, np.ascontiguousarray(wanted.T)
        errors = np.empty((*wanted.shape, problem.width))
        at_once = _FREE_LANES if isinstance(problem.error, Metric) else 1
        for first in range(0, len(by_case), at_once):
            block = slice(first, first + at_once)
            if len(rows := by_case[block].any(axis=0).nonzero()[0]):
                found = self.errors(programs, problem.training_cases[block], rows)
                errors[rows, block] = found.reshape(len(rows), -1, problem.width)
        return np.where(wanted[:, :, None], errors, np.nan).reshape(len(programs), -1)

    def excess(self, errors: Floats) -> Floats:
        """The errors that count against a solution: those above the tolerance."""
        return np.where(errors > self.problem.tolerance, errors, 0.0) if self.problem.tolerance else errors

    def solves(self, errors: Floats) -> Mask:
        """Whether each row is good enough for a solution, on the cases that it covers."""
        return np.asarray(self.excess(errors).sum(axis=1) <= self.threshold)

    def evaluate(self, programs: Population, groups: Iterable[tuple[Ints, Ints]], known: Known | None) -> list[Scores]:
        """Run each group's programs on its cases. What is `known` only saves some runs."""
        return [self._scores(programs, rows, cases, known) for rows, cases in groups]

    def _scores(self, programs: Population, rows: Ints, cases: Ints, known: Known | None) -> Scores:
        # Looking up takes time. It pays where children equal their parents, and then some equal each other.
        if known and known.programs.unique < 0.99 * len(rows) and np.array_equal(cases, known.cases):
            earlier = len(known.programs)
            labels, firsts = classes(np.concatenate([known.programs.hashes, programs.hashes[rows]]))
            old = int(np.searchsorted(firsts, earlier))
            if len(firsts) - old < _WORTH_REUSING * len(rows):
                new = self.errors(programs, cases, rows[firsts[old:] - earlier])
                distinct = np.concatenate([known.errors[firsts[:old]], new])
                return Scores(distinct[labels[earlier:]], hash_rows(distinct)[labels[earlier:]])
        if not isinstance(self.problem.error, Metric):
            return Scores(errors := self.errors(programs, cases, rows), hash_rows(errors))
        hashes = np.empty(len(rows), np.int64)
        return Scores(self._run(programs, rows, cases, self._answers, hashes), hashes)

    def behaviours(self, programs: Population, cases: Ints, rows: Ints) -> Floats:
        """Like `errors`, but with a number that stands for each output."""
        if not self.problem.is_plain:
            return self._run_typed(programs, rows, cases, 1, lambda it, own: hash_outcomes(it, self.problem.kinds))
        return self._run(programs, rows, cases, self._no_answers)

    def outputs(self, program: Ints, cases: Ints) -> list[Output]:
        """One program's outputs as plain values."""
        programs, row = Population.of([program]), np.zeros(1, np.int64)
        if not self.problem.is_plain:
            pieces = (piece.outcomes for piece in self.language.outcomes(programs, row, self.problem, cases))
            return [self.problem.unpacked(case, it.items) for it in pieces for case in it.values[0]]
        if self.problem.kind != "list":
            return [self.problem.decode(value) for value in self.behaviours(programs, cases, row)[0]]
        lists = []
        for first in range(0, len(cases), self.language.lanes):
            block = cases[first : first + self.language.lanes]
            hashes = np.empty((1, len(block)))
            ran = self.language.run(programs, row, self.problem.input_rows, block, self._no_answers, hashes)
            lists += [self.language.list_output(ran.items[lane, : int(ran.values[lane])]) for lane in range(len(block))]
        return lists

    @cached_property
    def _answers(self) -> Answers:
        assert isinstance(self.problem.error, Metric)
        return Answers.of(self.problem, self.problem.error)

    @cached_property
    def _no_answers(self) -> Answers:
        return Answers.of(self.problem, Metric.OUTPUT)

    def _run(
        self, programs: Population, rows: Ints, cases: Ints, answers: Answers, hashes: Ints | None = None
    ) -> Floats:
        results = np.empty((len(rows), len(cases)))

        def run_piece(start: int, stop: int) -> None:
            self.language.run(programs, rows[start:stop], self.problem.input_rows, cases, answers, results[start:stop])
            if hashes is not None:
                hashes[start:stop] = hash_rows(results[start:stop])

        self.threads.spread(run_piece, len(rows), self.language.step_limit * (16 + len(cases) / 4))
        return results

    @cached_property
    def _expected(self) -> Expected:
        return Expected.of(self.problem)

    def _run_typed(
        self, programs: Population, rows: Ints, cases: Ints, width: int, score: Callable[[Outcomes, Ints], Floats]
    ) -> Floats:
        results = np.empty((len(rows), width * len(cases)))

        def run_piece(start: int, stop: int) -> None:
            for piece in self.language.outcomes(programs, rows[start:stop], self.problem, cases):
                columns = slice(width * piece.cases.start, width * piece.cases.stop)
                results[start:stop][piece.rows, columns] = score(piece.outcomes, cases[piece.cases])

        self.threads.spread(run_piece, len(rows), self.language.step_limit * (16 + len(cases)))
        return results

    def _custom_errors(self, function: ErrorFunction, programs: Population, rows: Ints, cases: Ints) -> Floats:
        """A user's function is slow, so it sees each distinct output of a case once."""
        behaviours = self.behaviours(programs, cases, rows)
        errors = np.empty_like(behaviours)
        for column, case in enumerate(cases):
            values, firsts, labels = np.unique(behaviours[:, column], return_index=True, return_inverse=True)
            if self.problem.kind == "list":
                outputs = [self.outputs(programs[row], cases[column : column + 1])[0] for row in rows[firsts]]
            else:
                outputs = [self.problem.decode(value) for value in values]
            scored = np.array([_error_of(function, output, self.problem, case) for output in outputs])
            errors[:, column] = scored[labels]
        return errors

    def _custom_typed_errors(self, function: ErrorFunction, programs: Population, rows: Ints, cases: Ints) -> Floats:
        """The same, with each output read while its piece holds."""
        problem, errors = self.problem, np.empty((len(rows), len(cases)))
        scored: dict[tuple[int, float], float] = {}
        for piece in self.language.outcomes(programs, rows, problem, cases):
            (values, items), own = piece.outcomes, cases[piece.cases].tolist()
            for row, hashes in enumerate(hash_outcomes(piece.outcomes, problem.kinds).tolist()):
                keys = list(zip(own, hashes, strict=True))
                for place, key in enumerate(keys):
                    if key not in scored:
                        output = problem.unpacked(values[row, place], items)
                        scored[key] = _error_of(function, output, problem, key[0])
                errors[piece.rows, piece.cases][row] = [scored[key] for key in keys]
        return errors


def behaviours_differ(first: Floats, second: Floats) -> Mask:
    """Where two results of `Evaluator.behaviours` disagree. Two NaNs agree."""
    return np.asarray((first != second) & ~(np.isnan(first) & np.isnan(second)))
