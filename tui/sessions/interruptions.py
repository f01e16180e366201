"""Says why slow work ended with no result."""

from typing import Any

from ..plain import explain
from .tasks import Task


def interruption(task: Task[Any]) -> str | None:
    """None while it goes on, and once it has succeeded."""
    if not task.future.done():
        return None
    if task.future.cancelled():
        return "cancelled"
    error = task.future.exception()
    return None if error is None else explain(error)
