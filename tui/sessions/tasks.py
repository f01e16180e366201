"""Slow work that shows its progress and can be cancelled."""

from collections.abc import Callable
from concurrent.futures import Future
from typing import Generic, TypeVar

from ..text import explain

Result = TypeVar("Result")

Progress = Callable[[int, int], None]
"""Told how much is done, and of how much. It raises once the task is cancelled."""


class Cancelled(BaseException):
    """Breaks off work that the user no longer wants. No `except Exception` on the way may swallow it."""


class Task(Generic[Result]):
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
