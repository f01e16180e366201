"""The thread on which a session's run lives, and the commands and slow tasks that feed it."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from concurrent.futures import Future
from queue import Empty, Queue
from threading import Thread, current_thread
from typing import Any

from ...engine.kernels.progress import watch_compiling
from ...scenarios.runs.timeline import Progress
from ..text import explain


class Cancelled(BaseException):
    """Breaks off work that the user no longer wants. No `except Exception` on the way may swallow it."""


class Task[Result]:
    def __init__(self, label: str) -> None:
        self.label = label
        self.done = self.total = 0
        self.cancelled = False
        self.future: Future[Result] = Future()
        """Cancelled if the task was."""

    @property
    def interruption(self) -> str | None:
        """Why it ended with no result. None while it goes on, and once it has succeeded."""
        if not self.future.done():
            return None
        if self.future.cancelled():
            return "cancelled"
        error = self.future.exception()
        return None if error is None else explain(error)

    def cancel(self) -> None:
        self.cancelled = True

    def report(self, done: int, total: int) -> None:
        """The job's progress. It raises once the task is cancelled."""
        if self.cancelled:
            raise Cancelled
        self.done, self.total = done, total

    def perform(self, job: Callable[[Progress], Result]) -> None:
        try:
            self.report(0, 0)
            self.future.set_result(job(self.report))
        except Cancelled:
            self.future.cancel()
        except Exception as error:
            self.future.set_exception(error)


class EngineThread(ABC):
    """Public methods return at once, apart from `end`. Private ones run on the thread."""

    def __init__(self, on_rest: Callable[[], object]) -> None:
        """`on_rest` is called on the thread whenever that runs out of work."""
        self.compiling = ""
        """How far the present command has come with compiling, if it has to."""
        self.task: Task[Any] | None = None
        """The slow work in progress."""
        self.failure: str | None = None
        """Why the run cannot go on."""
        self.version = 0
        """Changes whenever there is something new to show."""
        self._on_rest = on_rest
        self.closing = self._leaving = False
        self._starting = True
        """Until the first command is done there is nothing to lose, so leaving breaks off a compile."""
        self._commands: Queue[Callable[[], object]] = Queue()
        self._thread = Thread(target=self._serve, name="lexiscope-session", daemon=True)

    @abstractmethod
    def _seconds_to_tick(self) -> float | None:
        """How long to wait for a command before calling `_tick`; None for ever."""

    @abstractmethod
    def _tick(self) -> None: ...

    @abstractmethod
    def _finish(self) -> None: ...

    @abstractmethod
    def _blame(self, error: Exception) -> str:
        """What to say of an error that ends the run."""

    @property
    def ended(self) -> bool:
        return not self._thread.is_alive()

    @property
    def busy(self) -> bool:
        return not self.ended and (self._seconds_to_tick() is not None or self._commands.unfinished_tasks > 0)

    def ask[Result](self, job: Callable[[], Result]) -> Future[Result]:
        """Do a job on the thread, between two generations."""
        future: Future[Result] = Future()

        def work() -> None:
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(job())
                except Exception as error:
                    future.set_exception(error)

        self._commands.put(work)
        return future

    def work[Result](self, label: str, job: Callable[[Progress], Result]) -> Task[Result]:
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
        self.closing = True
        if task := self.task:
            task.cancel()
        self._wake()

    def end(self, seconds: float | None = None) -> None:
        """Close, and wait until the record is complete, or for so many seconds: a kernel cannot be broken off."""
        self._leaving = True
        self.close()
        self._thread.join(seconds)

    def _wake(self) -> None:
        self.version += 1
        self._commands.put(lambda: None)

    def _serve(self) -> None:
        with watch_compiling(self._note_compiling):
            while not self.closing:
                try:
                    command = self._commands.get(timeout=self._seconds_to_tick())
                except Empty:
                    self._commands.put(self._tick)
                    continue
                self._attempt(command)
                self._starting = False
                self._commands.task_done()
                if self._commands.empty() and self._seconds_to_tick() is None and not self.closing:
                    self._on_rest()
        self._attempt(self._finish)

    def _attempt(self, command: Callable[[], object]) -> None:
        try:
            command()
        except Cancelled:
            pass
        except Exception as error:
            self.failure = self.failure or self._blame(error)
        self.compiling = ""
        self.version += 1

    def _note_compiling(self, status: str) -> None:
        # The listener is global: another session's compile is reported here too, on that session's thread.
        if current_thread() is self._thread and self._leaving and self._starting:
            raise Cancelled
        self.compiling = status if self.busy else ""
        self.version += 1
