"""A generation's evaluation, which helper threads can begin before all of its programs have been made."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import NamedTuple

import numpy as np

from .evaluation import Evaluator
from .kernels.arrays import Floats, Ints
from .kernels.bits import classes, hash_rows
from .kernels.threads import Job
from .language import Children
from .population import Population
from .selection.sampling import Sample

_WORTH_REUSING = 0.85
"""Above this share of new programs, copying the known rows costs more than running them again."""
_CALLERS_SHARE = (1.17,)
"""The caller makes a few more children than a helper, and so seldom waits for it."""
_TAPER = (0.4, 0.27)
"""After a relay, threads come free at different times. Finer pieces cost more in calls than they even out."""


class Scores(NamedTuple):
    """Some programs' errors, and a hash of each row of them."""

    errors: Floats
    hashes: Ints

    def between(self, start: int, stop: int) -> "Scores":
        return Scores(self.errors[start:stop], self.hashes[start:stop])


class Known(NamedTuple):
    """The errors of a whole earlier generation."""

    programs: Population
    cases: Ints
    errors: Floats

    @classmethod
    def of(cls, programs: Population, cases: Ints, errors: Floats) -> "Known | None":
        """From a generation's first group, unless that is only a cohort."""
        return cls(programs, cases, errors) if len(errors) == len(programs) else None

    def may_help(self, sample: Sample) -> bool:
        """Looking up takes time. It pays where children equal their parents, and then some equal each other."""
        (_, cases), *others = sample.groups
        return not others and self.programs.unique < 0.99 * len(self.programs) and np.array_equal(cases, self.cases)


class Trial:
    """Runs each group of a sample on its cases. What is known only saves some runs.

    Call `relay` at most once while the programs are made, `start` when they all are, and then `finish`.
    """

    programs: Population
    _job: Job[None]

    def __init__(self, evaluator: Evaluator, sample: Sample, known: Known | None) -> None:
        self.sample = sample
        self.scores = [
            Scores(np.empty((len(rows), len(cases))), np.empty(len(rows), np.int64)) for rows, cases in sample.groups
        ]
        """Each group's, once the trial has finished."""
        self._evaluator = evaluator
        self._score = partial(_score, evaluator, known if known and known.may_help(sample) else None)
        self._early: list[Future[None]] = []
        self._relayed = 0
        """How many of the first programs the helpers that made them run."""

    def relay(self, make: Callable[[int, int], Children], count: int, cost_each: float) -> list[Children]:
        """Spread the making of the first `count` programs, with each helper going straight on to run its own."""
        threads, cases = self._evaluator.threads, self.sample.groups[0][1]
        *others, own = threads.pieces(count, cost_each + self._evaluator.cost(cases), _CALLERS_SHARE)
        if len(self.scores) > 1 or len(others) >= threads.count:  # cohorts, or too long for one piece a thread
            return threads.spread(make, count, cost_each)

        def score(made: Future[Children], scores: Scores) -> None:
            programs = self._evaluator.language.express(made.result()[0])
            self._score(programs, np.arange(len(programs)), cases, scores)

        # The helpers take work in order, so a part is always under way before anything waits for it.
        parts = [threads.submit(make, *piece) for piece in others]
        for part, piece in zip(parts, others, strict=True):
            self._early.append(threads.submit(score, part, self.scores[0].between(*piece)))
        self._relayed, last = own[0], make(*own)
        return [*(part.result() for part in parts), last]

    def start(self, genomes: Population) -> None:
        self.programs = self._evaluator.language.express(genomes)
        threads, tasks, cost = self._evaluator.threads, [], 0.0
        for (members, cases), whole in zip(self.sample.groups, self.scores, strict=True):
            rows, scores = members[self._relayed :], whole.between(self._relayed, len(members))
            # What costs nothing stays in one piece, on the caller's thread. A user's error function must: it is slow,
            # and is asked once for each distinct output of a piece.
            cost_each = 0 if callable(self._evaluator.problem.error) else self._evaluator.cost(cases)
            cost += cost_each * len(rows)
            for start, stop in threads.pieces(len(rows), cost_each, _TAPER if self._relayed else (1,)):
                tasks.append(partial(self._score, self.programs, rows[start:stop], cases, scores.between(start, stop)))
        self._job = threads.job(tasks, cost)
        self._job.start()

    def finish(self) -> None:
        self._job.finish()
        for early in self._early:
            early.result()


def _score(
    evaluator: Evaluator, known: Known | None, programs: Population, rows: Ints, cases: Ints, scores: Scores
) -> None:
    if not (known and _fill_from(known, evaluator, programs, rows, scores.errors)):
        evaluator.fill(programs, cases, rows, scores.errors)
    scores.hashes[:] = hash_rows(scores.errors)


def _fill_from(known: Known, evaluator: Evaluator, programs: Population, rows: Ints, errors: Floats) -> bool:
    """Run only the programs that are new, each once, if that is worth it."""
    earlier = len(known.programs)
    labels, firsts = classes(np.concatenate([known.programs.hashes, programs.hashes[rows]]))
    old = int(np.searchsorted(firsts, earlier))
    if len(firsts) - old > _WORTH_REUSING * len(rows):
        return False
    new = np.empty((len(firsts) - old, len(known.cases)))
    evaluator.fill(programs, known.cases, rows[firsts[old:] - earlier], new)
    labels = labels[earlier:]
    is_old = labels < old
    errors[is_old], errors[~is_old] = known.errors[firsts[labels[is_old]]], new[labels[~is_old] - old]
    return True
