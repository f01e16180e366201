"""Runs programs on a problem's cases: the one path that evolution, measures and commands all use."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from .fitted import with_fits
from .kernels.arrays import Array, Floats, Ints, Mask
from .kernels.bits import classes, hash_rows
from .kernels.threads import Threads
from .language import Language
from .population import Population
from .problems.error_functions import Expected, hash_outcomes, score_outcomes
from .problems.problem import Cases, ErrorFunction, Metric, Output, Problem
from .problems.scoring import Answers
from .problems.values import Outcomes
from .user_errors import plain_errors, typed_errors

_WORTH_REUSING = 0.85
"""Above this share of new programs, copying the known rows costs more than running them again."""
_FREE_LANES = 16
"""On a plain problem, so many cases side by side take hardly longer than one, and save a call for each."""


def totals(errors: Floats) -> Array:
    """Each row's sum. Sums of whole numbers are exact, also beyond 2^53."""
    sums: Array = errors.sum(axis=1)
    if 2**53 <= sums.max(initial=0) < 2**62 and (errors == np.floor(errors)).all():
        sums = errors.astype(np.int64).sum(axis=1)
    return sums


def as_number(error: float) -> int | float:
    """An error as a Python number, whole where it can be."""
    return int(error) if float(error).is_integer() else float(error)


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
        programs = self.language.express(genomes)
        if not self.problem.is_fitted:
            return programs
        return with_fits(programs, self.problem, self.language, self.term_count, self.threads)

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
            return self._users_errors(self.problem.error, programs, rows, cases)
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

    def _users_errors(self, function: ErrorFunction, programs: Population, rows: Ints, cases: Ints) -> Floats:
        if not self.problem.is_plain:
            pieces = self.language.outcomes(programs, rows, self.problem, cases)
            return typed_errors(function, self.problem, cases, pieces, len(rows))

        def list_of(row: int, column: int) -> Output:
            return self.outputs(programs[rows[row]], cases[column : column + 1])[0]

        return plain_errors(function, self.problem, cases, self.behaviours(programs, cases, rows), list_of)


def behaviours_differ(first: Floats, second: Floats) -> Mask:
    """Where two results of `Evaluator.behaviours` disagree. Two NaNs agree."""
    return np.asarray((first != second) & ~(np.isnan(first) & np.isnan(second)))
