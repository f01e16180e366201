"""Runs programs on a problem's cases: the one path that evolution, measures and commands all use."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from numbers import Real

import numpy as np

from .errors import InputError, excerpt
from .kernels.arrays import Array, Floats, Ints
from .kernels.threads import Threads
from .language import Language
from .population import Population
from .problems.problem import Cases, ErrorFunction, Metric, Output, Problem
from .problems.scoring import Answers


def totals(errors: Floats) -> Array:
    """Each row's sum. Sums of whole numbers are exact, also beyond 2^53."""
    sums: Array = errors.sum(axis=1)
    if 2**53 <= sums.max(initial=0) < 2**62 and (errors == np.floor(errors)).all():
        sums = errors.astype(np.int64).sum(axis=1)
    return sums


def as_number(error: float) -> int | float:
    """An error as a Python number, whole where it can be."""
    return int(error) if float(error).is_integer() else float(error)


def _checked(error: object) -> float:
    if not isinstance(error, Real | np.bool_) or float(error) < 0:
        raise InputError(f"problem.error gave {excerpt(error)}, but must give a number: 0 for a pass, or more")
    return float(error)


@dataclass(frozen=True, eq=False)
class Evaluator:
    """Counts nothing and changes nothing, so anything may use it at any time."""

    problem: Problem
    language: Language
    threads: Threads = field(default_factory=Threads)

    def on(self, cases: Cases) -> "Evaluator":
        """The same, with other training cases."""
        return replace(self, problem=replace(self.problem, training=cases))

    def errors(self, programs: Population, cases: Ints, rows: Ints | None = None) -> Floats:
        """A row for each program, or for each of `rows`, and a column for each case."""
        rows = np.arange(len(programs)) if rows is None else rows
        if isinstance(self.problem.error, Metric):
            return self._run(programs, rows, cases, self._answers)
        return self._custom_errors(self.problem.error, programs, rows, cases)

    def fill(self, programs: Population, cases: Ints, rows: Ints, errors: Floats) -> None:
        """Like `errors`, for a piece of work that already has its thread and its place."""
        if isinstance(self.problem.error, Metric):
            self.language.run(programs, rows, self.problem.input_rows, cases, self._answers, errors)
        else:
            errors[:] = self.errors(programs, cases, rows)

    def cost(self, cases: Ints) -> float:
        """Rough nanoseconds for one program."""
        return self.language.step_limit * (16 + len(cases) / 4)

    def behaviours(self, programs: Population, cases: Ints, rows: Ints) -> Floats:
        """Like `errors`, but with a number that stands for each output."""
        return self._run(programs, rows, cases, self._no_answers)

    def outputs(self, program: Ints, cases: Ints) -> list[Output]:
        """One program's outputs as plain values."""
        programs, row = Population.of([program]), np.zeros(1, np.int64)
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

    def _run(self, programs: Population, rows: Ints, cases: Ints, answers: Answers) -> Floats:
        results = np.empty((len(rows), len(cases)))
        inputs = self.problem.input_rows

        def run_piece(start: int, stop: int) -> None:
            self.language.run(programs, rows[start:stop], inputs, cases, answers, results[start:stop])

        self.threads.spread(run_piece, len(rows), self.cost(cases))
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
            scored = np.array([_checked(function(output, self.problem.cases.answers[case])) for output in outputs])
            errors[:, column] = np.where(np.isnan(scored), np.inf, scored + 0.0)[labels]
        return errors
