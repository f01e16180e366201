"""The thread on which a session's run lives, and the queue of commands that feeds it."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from concurrent.futures import Future
from queue import Empty, Queue
from threading import Thread, current_thread
from typing import Any, TypeVar

from ...engine.kernels.jit import watch_compiling
from .tasks import Cancelled, Progress, Task

Result = TypeVar("Result")


class EngineThread(ABC):
    """Public methods return at once, apart from `end`. Private ones run on the thread."""

    def __init__(self, on_rest: Callable[[], object]) -> None:
        """`on_rest` is called on the thread whenever that runs out of work."""
        self.compiling: list[str] = []
        """The kernels that the present command has had to compile so far."""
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

    def ask(self, job: Callable[[], Result]) -> Future[Result]:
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
        self.compiling = []
        self.version += 1

    def _note_compiling(self, name: str) -> None:
        # The listener is global: another session's compile is reported here too, on that session's thread.
        if current_thread() is self._thread and self._leaving and self._starting:
            raise Cancelled
        self.compiling = [*self.compiling, name] if self.busy else []
        self.version += 1
