"""What the app has open: its runs, their race and the lesson. The engine is imported only once something is read."""

import asyncio
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from textual import work
from textual.app import App
from textual.message import Message
from textual.screen import Screen

from ..engine.errors import InputError
from ..scenarios.records.places import delete_run, is_run_folder, is_study_folder
from .text import explain, printable
from .widgets.chrome.lesson_box import OpenLesson

if TYPE_CHECKING:
    from ..scenarios.formats.matrices import Matrix
    from ..scenarios.lessons.lesson import Lesson
    from ..scenarios.runs.run import Frame, Run
    from ..scenarios.scenario import Scenario
    from .sessions.race import Race
    from .sessions.session import Session
    from .sessions.study import StudySession

_MOST_OPEN_RUNS = 8
type Opening = Scenario | Run | Lesson | Matrix | StudySession


def read(what: str, overrides: dict[str, Any], threads: int | None) -> Opening:
    from ..scenarios.formats.matrices import read_matrix
    from ..scenarios.kinds import kind_of
    from ..scenarios.lessons.lesson import load_lesson
    from ..scenarios.loading import load
    from ..scenarios.records.study_folder import study_row
    from ..scenarios.runs.run import Run

    # With a seed, a study's folder stands for that run.
    row = None if is_study_folder(what) and "seed" not in overrides else study_row(what, overrides)
    if row and row.is_matrix:
        return row.matrix()
    match "scenario" if row else kind_of(what):
        case "scenario":
            return load(what, overrides, live=True)
        case "run":
            return Run.open(what, threads, overrides)
        case "lesson":
            return load_lesson(what, overrides)
        case "matrix":
            return read_matrix(Path(what))
        case "study":
            from ..scenarios.studies.loading import default_folder, load_study
            from .sessions.study import StudySession

            return StudySession(study := load_study(what, overrides), default_folder(what, study), threads)


class OpenScreen(Message):
    """Asks the app for a screen of its table, made with some arguments.

    "over" goes back to the one of its kind if that is open, "afresh" takes that one's place, and "alone" every one's.
    """

    def __init__(self, name: str, *arguments: object, place: Literal["over", "afresh", "alone"] = "over") -> None:
        super().__init__()
        self.name, self.arguments, self.place = name, arguments, place


class Rested(Message, bubble=False):
    """An engine has done all that was asked of it, which should show without waiting for a poll."""


class Workspace(App[None]):
    """As much of the app as a screen may know."""

    def __init__(self, overrides: dict[str, Any], threads: int | None) -> None:
        super().__init__()
        self.overrides, self._threads = overrides, threads
        self.sessions: list[Session] = []
        """Every session that may still have a record to complete, the newest last."""
        self.current: Session | None = None
        self.race: Race | None = None
        self.studies: list[StudySession] = []
        """The newest last. Only that one may be running."""
        self.lesson: OpenLesson | None = None

    def complain(self, error: Exception) -> None:
        self.notify(printable(str(error)), severity="error", timeout=10, markup=False)

    def save_new(self, stem: str, suffix: str, text: str, what: str) -> None:
        """In the current folder, and never over a file that is there."""
        for number in count(1):
            path = Path(f"{stem}{suffix}" if number == 1 else f"{stem}-{number}{suffix}")
            try:
                with path.open("x", encoding="utf-8") as file:
                    file.write(text)
            except FileExistsError:
                continue
            except OSError as error:
                self.notify(f"Not saved: {path}: {explain(error)}", severity="error", markup=False)
            else:
                self.notify(printable(f"Saved {what} in {path.resolve()}"), markup=False)
            return

    def push_screen(self, *arguments: Any, **options: Any) -> Any:
        for session in self.sessions:
            session.give_way()
        return super().push_screen(*arguments, **options)

    def show(self, *screens: Screen[None], keep: int = 0) -> None:
        """Put these screens over the start screen, in place of any others but the lowest `keep`."""
        with self.batch_update():
            for _ in self.screen_stack[1 + keep :]:
                self.pop_screen()
            for screen in screens:
                self.push_screen(screen)

    def start(self, source: Scenario | Run) -> Session:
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

    def pause_all(self) -> None:
        if self.race:
            self.race.pause()
        for session in self.sessions:
            session.pause()

    def end_lesson(self) -> None:
        self.workers.cancel_group(self, "lesson")
        self.lesson = None

    @abstractmethod
    def open(self, opening: Opening, is_explained: bool = False) -> None:
        """It says how any cases were read, unless that `is_explained` already."""

    def read(self, source: str | Path) -> Opening:
        """Slow. The overrides of the command line are not for records."""
        is_record = isinstance(source, Path) and (is_run_folder(source) or is_study_folder(source))
        return read(str(source), {} if is_record else self.overrides, self._threads)

    def session_in(self, folder: str | Path) -> Session | None:
        """The open run that is recorded there."""
        recorded = {it.run.out.absolute(): it for it in self.sessions if it.frame and it.run.out and not it.closing}
        return recorded.get(folder.absolute()) if isinstance(folder, Path) else None

    async def open_source(self, source: str | Path, opening: Opening | None = None) -> None:
        """A built-in name, a file, or a folder that may be open already. `opening` is what was read from it."""
        if session := self.session_in(source):
            self.end_lesson()
            self.post_message(OpenScreen("run", session, place="alone"))
            return
        try:
            study = next((it for it in self.studies[-1:] if it.folder == source), None)
            self.open(study or opening or await asyncio.to_thread(self.read, source))
        except (InputError, OSError) as error:
            self.complain(error)

    async def open_over(self, screen: Screen[None], source: str) -> None:
        """One of a study's runs, from which escape leads back to `screen`."""
        from ..scenarios.scenario import Scenario

        try:
            opening = await asyncio.to_thread(read, source, {}, self._threads)
        except (InputError, OSError) as error:
            return self.complain(error)
        if screen.is_active:
            self.pause_all()
            if isinstance(opening, Scenario):
                self.post_message(OpenScreen("run", self.start(opening)))
            else:
                self.post_message(OpenScreen("lab", None, opening))

    async def delete(self, folder: Path) -> None:
        """A run's record. If the run is open, it is closed first."""
        if session := self.session_in(folder):
            self.end_lesson()
            if self.race and session in self.race.sessions:
                self.race.pause()
                self.race = None
            await asyncio.to_thread(session.end)
        try:
            if folder.exists() and not await asyncio.to_thread(delete_run, folder):
                self.notify(printable(f"The run is deleted. Other files remain in {folder}"), markup=False)
        except (InputError, OSError) as error:
            self.complain(error)

    @work(group="forking")
    async def fork(
        self, source: Session, frame: Frame, overrides: Mapping[str, Any], programs: Sequence[str] = ()
    ) -> None:
        from .sessions.race import MOST_RUNS, Race

        try:
            run = await asyncio.wrap_future(source.fork(frame, overrides, programs))
        except InputError as error:
            return self.complain(error)
        advice = (
            "It has already met its stop: fork from earlier, or change the stop."
            if run.finished
            else "Your program is in the next generation."
            if programs
            else "c compares it with its source."
        )
        fork = self.start(run)
        racing = self.race.sessions if self.race and source in self.race.sessions else []
        self.race = Race([*(racing if 0 < len(racing) < MOST_RUNS else [source]), fork])
        self.post_message(OpenScreen("run", fork, place="alone"))
        self.notify(f"Forked at generation {frame.generation.number:,}. {advice}")
