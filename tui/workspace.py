"""What the app has open: its runs, their race and the lesson. Importing it does not import the engine."""

import asyncio
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from textual import work
from textual.app import App
from textual.screen import Screen

from ..engine.errors import InputError
from .openings import Opening, read
from .screens.live import LiveScreen, Rested
from .text import printable

if TYPE_CHECKING:
    from ..scenarios.formats.matrices import Matrix
    from ..scenarios.runs.run import Frame, Run
    from ..scenarios.scenario import Scenario
    from .lessons.player import LessonPlayer
    from .screens.base import BaseScreen
    from .sessions.race import Race
    from .sessions.session import Session

_MOST_OPEN_RUNS = 8


class Workspace(App[None]):
    def __init__(self, overrides: dict[str, Any], threads: int | None) -> None:
        super().__init__()
        self.overrides, self._threads = overrides, threads
        self.sessions: list[Session] = []
        """Every session that may still have a record to complete, the newest last."""
        self.current: Session | None = None
        self.race: Race | None = None
        self.lesson: LessonPlayer | None = None

    def complain(self, error: Exception) -> None:
        self.notify(printable(str(error)), severity="error", timeout=10, markup=False)

    def push_screen(self, *arguments: Any, **options: Any) -> Any:
        for session in self.sessions:
            session.give_way()
        return super().push_screen(*arguments, **options)

    def show(self, *screens: Screen[None]) -> None:
        """Put these screens over the start screen, in place of any others."""
        with self.batch_update():
            for _ in self.screen_stack[1:]:
                self.pop_screen()
            for screen in screens:
                self.push_screen(screen)

    def show_run(self, session: "Session") -> None:
        from .screens.run import RunScreen

        self.show(RunScreen(session))

    def start(self, source: "Scenario | Run") -> "Session":
        """Open one more run. Past a few, the oldest that is not in use is closed."""
        from .sessions.session import Session

        in_use = [self.current, *(self.race.sessions if self.race else ())]
        in_use += self.lesson.sessions.values() if self.lesson else ()
        for old in [old for old in self.sessions if not old.closing][: 1 - _MOST_OPEN_RUNS]:
            if old not in in_use:
                old.close()
        self.sessions = [
            *(old for old in self.sessions if not old.ended or old.failure),
            Session(source, self._threads, self._note_rest),
        ]
        return self.sessions[-1]

    def _note_rest(self) -> None:
        """Called on a session's thread. The message goes by the app, since a screen may be gone at any moment."""
        # In a fast race each run rests after every generation, and drawing them all would slow it.
        if not ((race := self.race) and race.running and not race.pace.watchable):
            self.post_message(Rested())

    def on_rested(self) -> None:
        for screen in self.screen_stack:
            if isinstance(screen, LiveScreen):
                screen.post_message(Rested())

    def pause_all(self) -> None:
        if self.race:
            self.race.pause()
        for session in self.sessions:
            session.pause()

    def end_lesson(self) -> None:
        self.workers.cancel_group(self, "lesson")
        self.lesson = None

    def open(self, opening: Opening) -> None:
        from ..scenarios.formats.matrices import Matrix
        from ..scenarios.lessons.lesson import Lesson
        from ..scenarios.loading import notes_on
        from ..scenarios.scenario import Scenario
        from .lessons.player import LessonPlayer

        self.pause_all()
        self.end_lesson()
        if isinstance(opening, Matrix):
            self.open_lab(opening)
        elif isinstance(opening, Lesson):
            self.lesson = LessonPlayer(self, opening)
            self.lesson.turn_to(0)
        else:
            self.show_run(self.start(opening))
        if (
            notes := notes_on(opening)
            if isinstance(opening, Scenario)
            else isinstance(opening, Matrix) and opening.notes
        ):
            self.notify(printable("\n".join(notes)), timeout=12, markup=False)

    def open_lab(self, matrix: "Matrix | None" = None) -> None:
        from .screens.lab import LabScreen

        self.end_lesson()
        self.show(LabScreen(None, matrix))

    async def open_source(self, source: str | Path) -> None:
        """A built-in name, or a run's folder, which may be open already."""
        for session in self.sessions:
            if session.frame and session.run.out == source and not session.closing:
                self.end_lesson()
                return self.show_run(session)
        overrides = {} if isinstance(source, Path) else self.overrides
        try:
            self.open(await asyncio.to_thread(read, str(source), overrides, self._threads))
        except (InputError, OSError) as error:
            self.complain(error)

    @work(group="forking")
    async def fork(self, source: "Session", frame: "Frame", overrides: Mapping[str, Any]) -> None:
        from .sessions.race import MOST_RUNS, Race

        try:
            run = await asyncio.wrap_future(source.fork(frame, overrides))
        except InputError as error:
            return self.complain(error)
        advice = (
            "It has already met its stop: fork from earlier, or change the stop."
            if run.finished
            else "c compares it with its source."
        )
        fork = self.start(run)
        racing = self.race.sessions if self.race and source in self.race.sessions else []
        self.race = Race([*(racing if 0 < len(racing) < MOST_RUNS else [source]), fork])
        self.show_run(fork)
        self.notify(f"Forked at generation {frame.generation.number:,}. {advice}")

    def compare(self, session: "Session") -> None:
        from .screens.compare import CompareScreen
        from .sessions.race import Race

        if not (self.race and session in self.race.sessions):
            self.race = Race([session])
        screen = CompareScreen(self.race)
        cast("BaseScreen", self.screen).go_to(screen, afresh=True)
        if len(self.race.sessions) == 1:
            screen.action_add()
