"""Slow work on the current frame, kept off the screen's thread."""

import time
from collections.abc import Callable
from concurrent.futures import Future

from ...scenarios.explaining import Shown, shown
from ...scenarios.inspection.fits import Found
from ...scenarios.inspection.programs import Chosen, Inspection, Lineage, inspect
from ...scenarios.runs.run import Frame
from ..text import explain, no_source, printable
from .engine_thread import Task
from .session import Session

_SHARE_OF_A_RUN = 0.04


class Follower[Result]:
    """Redoes a job as the frame changes: at once while paused, and in a small share of the time while running."""

    def __init__(self, session: Session, job: Callable[[Frame], Result], share: float = _SHARE_OF_A_RUN) -> None:
        self.failure: str | None = None
        self._session, self._job, self._share = session, job, share
        self._result: Result | None = None
        self._frame: Frame | None = None
        self._pending: Future[None] | None = None
        self._rest = self._due = 0.0

    def latest(self, racing: bool = False) -> Result | None:
        """The newest result, which may be for an earlier frame. Asking is what starts the next one."""
        frame, now, running = self._session.frame, time.monotonic(), racing or self._session.running
        if not running:
            self._due = now + self._rest
        if frame is None or frame is self._frame or (self._pending and not self._pending.done()):
            return self._result
        if not running or now >= self._due:
            self._frame, self._pending = frame, self._session.ask(lambda: self._work(frame))
        return self._result

    def cancel(self) -> None:
        if self._pending:
            self._pending.cancel()

    def _work(self, frame: Frame) -> None:
        began = time.monotonic()
        try:
            self._result, self.failure = self._job(frame), None
        except Exception as error:
            self.failure = explain(error)
        self._rest = 0 if self._session.compiling else (time.monotonic() - began) / self._share
        self._due = time.monotonic() + self._rest


def best_follower(session: Session) -> Follower[Inspection]:
    return Follower(session, lambda frame: inspect(session.scenario, frame.generation, None, bool(frame.stopped)))


class ProgramFollower:
    """Inspects the `chosen` program until the run is rewound, and else the best of the generation shown."""

    def __init__(self, session: Session, chosen: Chosen | None, prepare: Callable[[Inspection], object]) -> None:
        """`prepare` is further slow work, for the engine's thread."""
        self._session, self._prepare = session, prepare
        self._last: Inspection | None = None
        self.choose(chosen)

    def choose(self, chosen: Chosen | None) -> None:
        self.chosen, self._follower = chosen, Follower(self._session, self._inspect)

    @property
    def found(self) -> Chosen | None:
        """The program shown, if it is one that a fitted run has kept. Other screens could not tell which that is."""
        last = self._last
        return (last.generation, last.index) if last and isinstance(last.index, Found) else None

    def news(self, rewound: bool, complain: Callable[[str], object]) -> Inspection | None:
        """An inspection that has not been given before."""
        if rewound and self.chosen:
            self.choose(None)
        inspection = self._follower.latest()
        if self._follower.failure:
            complain(printable(f"This program cannot be shown: {self._follower.failure}"))
        elif inspection and inspection is not self._last:
            self._last = inspection
            return inspection
        return None

    def _inspect(self, frame: Frame) -> Inspection:
        generation, index = self.chosen or (frame.generation, None)
        if (last := self._last) and last.generation is generation and (index is not None or last.is_best):
            return last
        inspection = inspect(self._session.scenario, generation, index, frame.stopped is not None)
        self._prepare(inspection)
        return inspection


class SourceFollower:
    """Makes an inspected program's source, but only while the run is paused, as that can take a second or two."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._asked: tuple[Inspection, Future[None]] | None = None
        self._made: tuple[Inspection, Shown | str] | None = None
        self._given: Shown | str | None = None

    def news(self, inspection: Inspection) -> Shown | str | None:
        """The source, or a note in its place, unless that has just been given."""
        now: Shown | str = "Making the source…"
        if self._made and self._made[0] is inspection:
            now = self._made[1]
        elif self._session.running:
            now = "The source is made when the run pauses."
        elif not self._asked or self._asked[0] is not inspection:
            if self._asked:
                self._asked[1].cancel()
            self._asked = inspection, self._session.ask(lambda: self._make(inspection))
        before, self._given = self._given, now
        return None if now == before else now

    def source_of(self, inspection: Inspection | None) -> str | None:
        made = self._made[1] if self._made and self._made[0] is inspection else ""
        return None if isinstance(made, str) else made.source

    def _make(self, inspection: Inspection) -> None:
        try:
            self._made = inspection, shown(*inspection.explanations, with_formula=True)
        except Exception as error:
            self._made = inspection, no_source(error)


class LineageSearch(Lineage):
    """It goes on in tasks on the engine's thread."""

    def __init__(self, session: Session, inspection: Inspection) -> None:
        super().__init__(session.run, inspection)
        self._session = session
        self._task: Task[None] | None = None

    @property
    def searching(self) -> bool:
        return self._task is not None and not self._task.future.done()

    @property
    def interruption(self) -> str | None:
        """Why the last search did not finish."""
        return self._task.interruption if self._task else None

    def extend(self) -> None:
        if not (self.complete or self.searching):
            self._task = self._session.work("Finding ancestors", self.search)

    def cancel(self) -> None:
        if self._task:
            self._task.cancel()
