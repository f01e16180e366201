"""From the command line's arguments to an app that is ready to run."""

from typing import Any

from .app import Lexiscope
from .openings import read


def app_for(what: str | None, overrides: dict[str, Any], threads: int | None) -> Lexiscope:
    """The app on its start screen, or on `what`. Raises `InputError` if that cannot be opened."""
    return Lexiscope(None if what is None else read(what, overrides, threads), overrides, threads)
