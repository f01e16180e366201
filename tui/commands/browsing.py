"""`open`, `list` and `show`."""

import sys
import tomllib
from dataclasses import asdict
from typing import Annotated

import typer

from ...engine.errors import InputError
from ...scenarios import library
from .interruption import leave_now, watched_signals
from .options import Assignments, Json, Plugins, ScenarioArgument, Seed, Threads, overrides_from, scenario_from
from .output import results, say, say_json

_APP_GRACE_SECONDS = 5
"""The app stops sooner by itself, and puts the terminal back as it was, unless its own thread is stuck."""


def open_app(
    what: Annotated[
        str | None,
        typer.Argument(
            metavar="WHAT", help="A scenario, a file of cases, a run's folder, a lesson, a study or an error matrix."
        ),
    ] = None,
    scenario: Annotated[
        str | None,
        typer.Option("--scenario", "-s", metavar="SCENARIO", help="Opens WHAT, a file of programs, in the editor."),
    ] = None,
    seed: Seed = None,
    assignments: Assignments = None,
    threads: Threads = None,
    plugins: Plugins = None,
) -> None:
    """Open the app, on its start screen or on WHAT."""
    import asyncio

    from ..app import app_for, editor_for
    from ..terminal import closable_terminal

    overrides = overrides_from(seed, assignments)
    if scenario is None:
        app = app_for(what, overrides, threads)
    elif what is None:
        raise InputError("--scenario goes with a file of programs; `lexiscope open SCENARIO` opens a scenario")
    else:
        app = editor_for(what, scenario, overrides, threads)
    if not (sys.stdin.isatty() and results().isatty()):
        raise InputError("the app needs a terminal; `lexiscope run SCENARIO` works without one")
    with watched_signals(_APP_GRACE_SECONDS) as interruption, closable_terminal():
        app.earlier_signal = lambda: interruption.status
        # A loop that Textual made itself would be closed only once its threads had returned from their kernels.
        app.run(loop=asyncio.new_event_loop())
    leave_now(app.return_code or 0)


def list_library(json: Json = False) -> None:
    """List the built-in scenarios, studies and lessons."""
    shelves = {shelf: library.entries(shelf) for shelf in library.SHELVES}
    if json:
        return say_json({shelf: [asdict(entry) for entry in entries] for shelf, entries in shelves.items()})
    width = max(len(entry.name) for entries in shelves.values() for entry in entries)
    blocks: dict[str, list[str]] = {}
    for shelf, entries in shelves.items():
        for entry in entries:
            heading = f"Scenarios of {library.groups()[entry.suite]}" if entry.suite else shelf.capitalize()
            about = entry.description if entry.suite else entry.title
            blocks.setdefault(heading, [heading]).append(f"  {entry.name:{width}}  {about}")
    return say("\n\n".join(map("\n".join, blocks.values())))


def show(
    source: ScenarioArgument,
    seed: Seed = None,
    assignments: Assignments = None,
    plugins: Plugins = None,
    json: Json = False,
) -> None:
    """Print a scenario as complete TOML: the starting point for your own. Or print a lesson."""
    from ...scenarios.kinds import is_lesson

    if is_lesson(source):
        from ...scenarios.lessons.lesson import lesson_text

        if seed is not None or assignments or plugins:
            raise InputError("a lesson is printed as it is written; change the `set` of its runs in your copy")
        text = lesson_text(source)
        return say_json(tomllib.loads(text)) if json else say(text)
    scenario = scenario_from(source, seed, assignments)
    return say_json(scenario.document()) if json else say(scenario.toml().rstrip())
