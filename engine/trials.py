"""A generation's evaluation, which helper threads can begin while the generation before is still being measured."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from .arrays import Floats, Ints
from .distinct import classes, hash_rows
from .evaluation import Evaluator
from .generation import Group
from .population import Population
from .selection.sampling import Groups, Sample

Earlier = tuple[Population, tuple[Group, ...]]
"""The programs and groups of the generation before."""

_WORTH_REUSING = 0.85
"""Above this share of new programs, copying the known rows costs more than running them again."""


class Scores(NamedTuple):
    """One group's errors, and a hash of each row of them."""

    errors: Floats
    hashes: Ints


class Trial:
    """Runs each group of a sample on its cases. Giving the earlier generation saves some runs and changes nothing."""

    def __init__(self, evaluator: Evaluator, programs: Population, sample: Sample, earlier: Earlier | None) -> None:
        self.programs, self.sample = programs, sample
        self._known: tuple[Floats, Ints, Ints] | None = None
        """The earlier errors, the rows of them to reuse, and each program's row among those and the new ones."""
        groups = self._without_known(*earlier) if earlier else sample.groups
        self._scores = [
            Scores(np.empty((len(rows), len(cases))), np.empty(len(rows), np.int64)) for rows, cases in groups
        ]
        tasks: list[Callable[[], None]] = []
        cost = 0.0
        for (rows, cases), (errors, hashes) in zip(groups, self._scores, strict=True):
            # A user's error function stays on the caller's thread, and sees all the outputs at once.
            cost_each = 0 if callable(evaluator.problem.error) else evaluator.cost(cases)
            cost += cost_each * len(rows)
            for start, stop in evaluator.workers.pieces(len(rows), cost_each, joined_late=len(groups) == 1):
                own = Scores(errors[start:stop], hashes[start:stop])
                tasks.append(partial(_score, evaluator, programs, rows[start:stop], cases, own))
        self._job = evaluator.workers.job(tasks, cost)

    def start(self) -> None:
        self._job.start()

    def finish(self) -> list[Scores]:
        if self._known is None:
            self._job.finish()
            return self._scores
        matrix, rows, sources = self._known
        old = matrix[rows]
        old_hashes = hash_rows(old)
        self._job.finish()
        ((new, new_hashes),) = self._scores
        return [Scores(np.concatenate([old, new])[sources], np.concatenate([old_hashes, new_hashes])[sources])]

    def _without_known(self, programs: Population, groups: tuple[Group, ...]) -> Groups:
        """On the same cases as before, only programs that neither generation has run yet need running."""
        (members, cases), *others = self.sample.groups
        if others or len(groups) > 1 or not np.array_equal(cases, groups[0].cases):
            return self.sample.groups
        labels, firsts = classes(np.concatenate([programs.hashes, self.programs.hashes]))
        new = firsts[firsts >= len(programs)] - len(programs)
        if len(new) > _WORTH_REUSING * len(members):
            return self.sample.groups
        self._known = groups[0].errors, firsts[: len(firsts) - len(new)], labels[len(programs) :]
        return [(new, cases)]


def _score(evaluator: Evaluator, programs: Population, rows: Ints, cases: Ints, scores: Scores) -> None:
    evaluator.fill(programs, cases, rows, scores.errors)
    scores.hashes[:] = hash_rows(scores.errors)
