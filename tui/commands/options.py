"""Arguments that several commands take."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from ...scenarios.overrides import parse_assignments

if TYPE_CHECKING:
    from ...scenarios.scenario import Scenario

_SCENARIO_HELP = "A built-in name or a TOML file."

ScenarioArgument = Annotated[str, typer.Argument(metavar="SCENARIO", help=_SCENARIO_HELP)]
ScenarioOption = Annotated[str, typer.Option("--scenario", "-s", metavar="SCENARIO", help=_SCENARIO_HELP)]
Seed = Annotated[int | None, typer.Option(metavar="N", help="Replaces the scenario's seed.")]
Assignments = Annotated[
    list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Sets a dotted key to a TOML value. Repeatable.")
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON document and nothing else.")]
Threads = Annotated[int | None, typer.Option(min=1, max=1024, metavar="N", help="By default, one for each core.")]


def overrides_from(seed: int | None, assignments: list[str] | None) -> dict[str, Any]:
    return parse_assignments(assignments or []) | ({} if seed is None else {"seed": seed})


def scenario_from(source: str, seed: int | None, assignments: list[str] | None) -> "Scenario":
    from ...scenarios.loading import load

    return load(source, overrides_from(seed, assignments))
