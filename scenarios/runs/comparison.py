"""Which runs can be compared: those whose errors are on the same cases."""

from collections.abc import Mapping
from typing import Any

from .. import library
from ..formats.files import read_toml
from ..loading import load_among_others
from ..scenario import Scenario


def same_problem(one: Scenario, other: Scenario) -> bool:
    return one.settings.problem == other.settings.problem


def comparable_scenarios(scenario: Scenario) -> list[library.Entry]:
    """The other built-in scenarios for a scenario's problem."""
    problem = scenario.settings.problem
    return [
        entry
        for entry in library.entries("scenarios")
        if entry.name != scenario.name and problem.training is None and problem.validation is None
        if read_toml(library.locate("scenarios", entry.name))["problem"].get("name") == problem.name
    ]


def comparable(name: str, scenario: Scenario, overrides: Mapping[str, Any]) -> Scenario:
    """A built-in scenario with the seed and the problem of the one that it will race."""
    return load_among_others(
        name, {**overrides, "seed": scenario.settings.seed, "problem": scenario.document()["problem"]}, live=True
    )
