"""A run on its own thread. Screens send it commands, and read what it publishes."""

from collections.abc import Callable
from concurrent.futures import Future
from queue import Queue
from threading import Thread
from typing import Any, TypeVar

from ..engine.errors import InputError
from ..engine.jit import watch_compiling
from ..scenarios.records.places import app_runs_folder, new_folder
from ..scenarios.run import Frame, Run
from ..scenarios.scenario import Scenario
from .tasks import Progress, Task

Result = TypeVar("Result")


class _Abandoned(BaseException):
    """Breaks off a first compile when the user leaves."""


def explain(error: BaseException) -> str:
    if isinstance(error, OSError):
        return error.strerror or str(error)
    return str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"


class Session:
    """Public methods return at once, apart from `end`. Private ones run on the engine's thread."""

    run: Run
    """There once `frame` is. Other threads read only its `series` and `out`."""

    def __init__(self, scenario: Scenario, threads: int | None = None) -> None:
        self.scenario = scenario
        self.frame: Frame | None = None
        """The generation that every screen shows."""
        self.running = False
        self.compiling: list[str] = []
        """The kernels that the present command has had to compile so far."""
        self.task: Task[Any] | None = None
        """The slow work in progress."""
        self.warning: str | None = None
        self.failure: str | None = None
        """Why the run cannot go on."""
        self.version = 0
        """Changes whenever there is something new to show."""
        self.on_rest: Callable[[], object] = lambda: None
        """Called on the engine's thread when it runs out of work, so that a step shows without waiting for a poll."""
        self._closing = self._leaving = False
        self._commands: Queue[Callable[[], object]] = Queue()
        self._commands.put(lambda: self._open(threads))
        self._thread = Thread(target=self._serve, name="lexiscope-session", daemon=True)
        self._thread.start()

    @property
    def can_advance(self) -> bool:
        return not (self.failure or self._closing or (self.frame and self.frame.stopped))

    @property
    def ended(self) -> bool:
        return not self._thread.is_alive()

    @property
    def busy(self) -> bool:
        return not self.ended and (self.running or self._commands.unfinished_tasks > 0)

    def step(self) -> None:
        """Make one generation; during a run, only pause."""
        if self.running:
            self.pause()
        else:
            self._commands.put(self._advance)

    def play(self) -> None:
        self.running = self.can_advance
        self._wake()

    def pause(self) -> None:
        self.running = False
        self._wake()

    def ask(self, job: Callable[[], Result]) -> Future[Result]:
        """Do a job on the engine's thread, between two generations."""
        future: Future[Result] = Future()

        def work() -> None:
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(job())
                except Exception as error:
                    future.set_exception(error)

        self._commands.put(work)
        return future

    def work(self, label: str, job: Callable[[Progress], Result]) -> Task[Result]:
        """Like `ask`, for a slow job: every screen shows its `label` and progress, and escape cancels it."""
        task: Task[Result] = Task(label)

        def perform() -> None:
            self.task = task
            task.perform(job)
            self.task = None

        self._commands.put(perform)
        return task

    def close(self) -> None:
        """Stop, and complete the record."""
        self._closing = True
        if task := self.task:
            task.cancel()
        self.pause()

    def end(self) -> None:
        """Close, and wait until the record is complete."""
        self._leaving = True
        self.close()
        self._thread.join()

    def _wake(self) -> None:
        self.version += 1
        self._commands.put(lambda: None)

    def _serve(self) -> None:
        with watch_compiling(self._note_compiling):
            while not self._closing:
                if self.running and self._commands.empty():
                    self._commands.put(self._advance)
                self._attempt(self._commands.get())
                self._commands.task_done()
                if not self.running and self._commands.empty() and not self._closing:
                    self.on_rest()
        if hasattr(self, "run"):
            self._attempt(self.run.close)

    def _attempt(self, command: Callable[[], object]) -> None:
        try:
            command()
        except _Abandoned:
            pass
        except Exception as error:
            cause = "The record could not be written" if isinstance(error, OSError) else "The run cannot go on"
            self.failure, self.running = self.failure or f"{cause}: {explain(error)}", False
        self.compiling = []
        self.version += 1

    def _open(self, threads: int | None) -> None:
        scenario = self.scenario
        try:
            folder = new_folder(app_runs_folder(), f"{scenario.name}-seed-{scenario.settings.seed}")
            try:
                self.run = Run(scenario, folder, threads)
            finally:
                if not any(folder.iterdir()):
                    folder.rmdir()
        except OSError as error:
            self.warning = f"This run is not recorded: {explain(error)} in {app_runs_folder()}"
            self.run = Run(scenario, None, threads)
        self._advance()

    def _advance(self) -> None:
        if self.can_advance:
            self.frame = self.run.advance()
            if self.frame.stopped:
                self.running = False
                self._commands.put(self.run.close)
        else:
            self.running = False

    def _note_compiling(self, name: str) -> None:
        if self._leaving and self.frame is None:
            raise _Abandoned
        self.compiling = [*self.compiling, name]
        self.version += 1
