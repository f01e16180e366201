"""Arguments that several commands take."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ...scenarios.arguments import parse_assignments
from ...scenarios.plugins import load_plugin
from .output import only_results

if TYPE_CHECKING:
    from ...scenarios.scenario import Scenario

_SCENARIO_HELP = "A built-in name, a TOML file or a file of cases."

ScenarioArgument = Annotated[str, typer.Argument(metavar="SCENARIO", help=_SCENARIO_HELP)]
ScenarioOption = Annotated[str, typer.Option("--scenario", "-s", metavar="SCENARIO", help=_SCENARIO_HELP)]
Seed = Annotated[int | None, typer.Option(metavar="N", help="Replaces the scenario's seed.")]
Assignments = Annotated[
    list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Sets a dotted key to a TOML value. Repeatable.")
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON document and nothing else.")]
Threads = Annotated[int | None, typer.Option(min=1, max=1024, metavar="N", help="By default, one for each core.")]
Size = Annotated[int | None, typer.Option(metavar="N", help="Take the program of this size from a fitted run's front.")]
RunArgument = Annotated[Path, typer.Argument(metavar="RUN", help="A run's folder.")]


def _load_plugins(context: typer.Context, paths: list[Path] | None) -> list[Path] | None:
    if paths:
        # The command's own context is never closed if parsing fails.
        context.find_root().with_resource(only_results())
    for path in paths or ():
        load_plugin(path)
    return paths


Plugins = Annotated[
    list[Path] | None,
    typer.Option("--plugin", metavar="FILE.py", callback=_load_plugins, help="Runs a file of your own functions."),
]
"""They are loaded as the option is parsed, so a command only has to take it."""


def overrides_from(seed: int | None, assignments: list[str] | None) -> dict[str, Any]:
    return parse_assignments(assignments or []) | ({} if seed is None else {"seed": seed})


def scenario_from(source: str, seed: int | None, assignments: list[str] | None) -> Scenario:
    from ...scenarios.loading import load

    return load(source, overrides_from(seed, assignments))
