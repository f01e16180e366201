"""The `lexiscope` command. Each command imports what it needs when it runs, to keep start-up short."""

import io
import os
import sys
from typing import Annotated

import typer

from ...engine.errors import InputError
from . import browsing, compiling, predicting, programs, records, running, selecting, studying
from .interruption import watched_signals
from .output import complain

cli = typer.Typer(
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
cli.command("open")(browsing.open_app)
cli.command("list")(browsing.list_library)
cli.command()(browsing.show)
cli.command()(running.run)
cli.command()(running.resume)
cli.command()(records.replay)
cli.command()(records.export)
cli.command()(predicting.predict)
cli.command("eval")(programs.evaluate)
cli.command()(programs.simplify)
cli.command()(programs.explain)
cli.command()(selecting.select)
cli.command()(studying.study)
cli.command()(studying.report)
cli.command("compile")(compiling.compile_all)


@cli.callback(invoke_without_command=True)
def start(
    context: typer.Context, version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False
) -> None:
    """A genetic programming laboratory for the terminal. With no command, it opens the app."""
    if version:
        from importlib import metadata

        print(f"lexiscope {metadata.version('lexiscope')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        browsing.open_app()


def main() -> None:
    # Nothing here does linear algebra, and OpenBLAS's threads only slow the start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with watched_signals():
            cli(prog_name="lexiscope")
    except InputError as error:
        complain(str(error))
        sys.exit(2)
    except OSError as error:
        complain(f"{error.filename}: {error.strerror}" if error.filename else str(error))
        sys.exit(2)
