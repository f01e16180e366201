"""A program's ancestors, found a few at a time on the engine's thread."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from ...engine.evaluation import totals
from ...engine.generation import Origin
from ...engine.population import Population
from ...scenarios.runs.ancestry import Ancestor, ancestors
from ...scenarios.runs.run import Frame
from ..sessions.session import Session
from ..sessions.tasks import Progress, Task
from .inspection import Inspection

_BATCH = 60


class Member(NamedTuple):
    ancestor: Ancestor
    size: int
    error: float


class Lineage:
    def __init__(self, session: Session, inspection: Inspection) -> None:
        generation, index, original = inspection.generation, inspection.index, inspection.simplification.original
        itself = Ancestor(generation.number, index, original.program, Origin(generation.brood.origins[index]))
        self.members = [Member(itself, original.size, original.total_error)]
        """The program itself, and then its first parents."""
        self.complete = not generation.number
        self._session, self._generation = session, generation
        self._task: Task[None] | None = None
        self._rest: Iterator[Ancestor] | None = None

    @property
    def searching(self) -> bool:
        return self._task is not None and not self._task.future.done()

    @property
    def interruption(self) -> str | None:
        """Why the last search did not finish."""
        return self._task.interruption if self._task else None

    def extend(self) -> None:
        if not (self.complete or self.searching):
            self._task = self._session.work("Finding ancestors", self._search)

    def cancel(self) -> None:
        if self._task:
            self._task.cancel()

    def _search(self, progress: Progress) -> None:
        """A search that was broken off cannot go on, so the next one starts afresh from the oldest member."""
        run, scenario, oldest = self._session.run, self._session.scenario, self.members[-1].ancestor
        self._progress, rest, self._rest = progress, self._rest, None
        if rest is None:
            frame = Frame(self._generation) if len(self.members) == 1 else run.frame_at(oldest.generation, progress)
            rest = ancestors(run, frame, oldest.index, lambda done, total: self._progress(done, total))
        for ancestor in islice(rest, _BATCH):
            errors = scenario.evaluator.errors(Population.of([ancestor.program]), scenario.problem.training_cases)
            self.members.append(Member(ancestor, scenario.language.size(ancestor.program), totals(errors)[0].item()))
        self._rest, self.complete = rest, self.members[-1].ancestor.generation <= run.first_generation
