"""From the command line's arguments to an app that is ready to run."""

from typing import Any

from .app import Lexiscope


def app_for(what: str | None, overrides: dict[str, Any], threads: int | None) -> Lexiscope:
    """The app on its start screen, or on the scenario `what`. Raises `InputError` if that cannot run."""
    if what is None:
        return Lexiscope(None, overrides, threads)
    from ..scenarios.loading import load

    return Lexiscope(load(what, overrides), overrides, threads)
