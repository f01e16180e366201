"""A study whose runs are made by worker processes, from a thread of its own. Its screen reads what it publishes."""

import time
from collections.abc import Callable, Iterable
from concurrent.futures import wait
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from threading import Thread, current_thread

from ...engine.errors import InputError
from ...engine.kernels.progress import watch_compiling
from ...scenarios.arguments import shell_word
from ...scenarios.formats.held import stale_note
from ...scenarios.processes import process_pool
from ...scenarios.records.study_folder import Row
from ...scenarios.scenario import all_cores
from ...scenarios.schema.study import cheapest_count
from ...scenarios.studies.pools import local_pool
from ...scenarios.studies.runner import StudyProgress, progress_of, run_study
from ...scenarios.studies.standings import Standing, standings
from ...scenarios.studies.study import Study
from ...scenarios.studies.writer import rows_so_far
from ..text import explain
from .engine_thread import Cancelled

_PUBLISH_SECONDS = 0.25
_PAUSE_IN_PUBLISHINGS = 10
"""A large study is summed up less often, so that this takes a tenth of the time at most."""


class StudySession:
    """Nothing is written until `play`. Only the constructor and `end` take long, and are not for the app's thread."""

    def __init__(self, study: Study, folder: Path, jobs: int | None) -> None:
        self.study, self.folder, self.jobs = study, folder.absolute(), jobs or all_cores()
        self.progress = StudyProgress(0)
        self.standings: list[Standing] = []
        self.failure: str | None = None
        """Why it cannot go on, until it is tried again."""
        self.compiling = ""
        self.report: Path | str | None = None
        """The page of the latest report, or why there is none."""
        self.playing = self.reporting = False
        self.version = 0
        """Changes whenever there is something new to show."""
        self._leaving = self._has_run = False
        self._due = 0.0
        self._threads: list[Thread] = []
        self._runner: Thread | None = None
        self._look()

    @property
    def busy(self) -> bool:
        return any(thread.is_alive() for thread in self._threads)

    @property
    def complete(self) -> bool:
        return not self.failure and not self.progress.failures and self.progress.done >= self.progress.total

    def progress_in_words(self, timed: bool = False) -> str:
        """Progress counts a condition whose runs have all ended as done, however few solutions it has."""
        progress, timed = self.progress, timed and self.playing
        if (effort := self.study.effort) and not timed:
            counts = [(it.successes or 0, it.condition.replicates) for it in self.standings]
            progress = replace(progress, done=sum(min(n, cheapest_count(effort.cheapest, of)) for n, of in counts))
        return progress.in_words(self.study.unit, timed)

    @property
    def last_word(self) -> str | None:
        if not self._has_run or not any(it.rows for it in self.standings):
            return None
        done, folder = self.progress_in_words(), shell_word(self.folder)
        return f"The study has {done}; to {'see it again' if self.complete else 'go on'}: lexiscope open {folder}"

    def play(self) -> None:
        if not (self.playing or self._leaving):
            self.playing, self.failure = True, None
            self._after_the_last(self._run)

    def pause(self) -> None:
        """The workers end. A run that was under way starts again from generation 0, and comes out the same."""
        self.playing = False
        self.version += 1

    def change(self, study: Study, folder: Path) -> None:
        """Pause, and take up other numbers of replicates or another folder."""

        def take_up() -> None:
            self.study, self.folder, self.failure, self.report = study, folder.absolute(), None, None
            self._look()

        self.pause()
        self._after_the_last(take_up)

    def write_report(self) -> None:
        if not (self.reporting or self._leaving):
            self.reporting, self.report = True, None
            self._start(self._write_report).start()

    def end(self, seconds: float | None = None) -> None:
        """Wait until the folder is up to date and the workers have gone, or for so many seconds."""
        self.playing, self._leaving = False, True
        deadline = None if seconds is None else time.monotonic() + seconds
        for thread in self._threads:
            thread.join(deadline and max(deadline - time.monotonic(), 0))

    def _start(self, work: Callable[[], None]) -> Thread:
        thread = Thread(target=work, name="lexiscope-study", daemon=True)
        self._threads = [*(it for it in self._threads if it.is_alive()), thread]
        self.version += 1
        return thread

    def _after_the_last(self, work: Callable[[], None]) -> None:
        """The thread before may still hold the folder. It stops once it is no longer the runner."""
        last = self._runner

        def serve() -> None:
            if last:
                last.join()
            try:
                with suppress(Cancelled):
                    work()
            except Exception as error:
                self.failure = self._blame(error)
            self.playing &= not self._is_runner()
            self.compiling = ""
            self.version += 1

        self._runner = self._start(serve)
        self._runner.start()

    def _is_runner(self) -> bool:
        return current_thread() is self._runner

    def _blame(self, error: Exception) -> str:
        return f"{self.folder}: {explain(error)}" if isinstance(error, OSError) else explain(error)

    def _look(self) -> None:
        try:
            rows = rows_so_far(self.study, self.folder)
        except (InputError, OSError) as error:
            rows, self.failure = {}, self._blame(error)
        self._publish(progress_of(self.study, rows), rows.values())

    def _run(self) -> None:
        own = current_thread()

        def note_compiling(status: str) -> None:
            if current_thread() is own and self._leaving:  # other threads report too
                raise Cancelled
            self.compiling = status
            self.version += 1

        with watch_compiling(note_compiling):
            self.study.compile(self.jobs)
        self.compiling = ""
        if not (self.playing and self._is_runner()):
            return
        self._has_run = True
        with local_pool(self.jobs, quiet=True) as submit:
            progress = run_study(self.study, self.folder, submit, go_on=self._go_on)
            self._publish(progress, progress.rows)
        if progress.stale:
            self.failure = stale_note(progress.stale[0], "press space")

    def _go_on(self, progress: StudyProgress) -> bool:
        if (began := time.monotonic()) >= self._due:
            self._publish(progress, progress.so_far.values())
            self._due = began + max(_PUBLISH_SECONDS, _PAUSE_IN_PUBLISHINGS * (time.monotonic() - began))
        return self.playing and self._is_runner()

    def _publish(self, progress: StudyProgress, rows: Iterable[Row]) -> None:
        self.standings = standings(self.study, rows, self.standings)
        self.progress = replace(progress, failures=list(progress.failures))
        self.version += 1

    def _write_report(self) -> None:
        def write(folder: Path) -> Path:
            """In a process of its own, as drawing would hold up the keys. It is nested so that it travels by value."""
            from lexiscope.scenarios.reports.report import make_report

            return make_report(folder).write(folder / "report")

        try:
            with process_pool(1, quiet=True) as submit:
                future = submit(write, self.folder)
                while not self._leaving and wait([future], 0.1).not_done:
                    pass
                self.report = future.result() if future.done() else None
        except Exception as error:
            self.report = self._blame(error)
        self.reporting = False
        self.version += 1
