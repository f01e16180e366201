"""Says how a user's case files were read, since a wrong guess would still run."""

from collections.abc import Iterator
from pathlib import Path

from ...scenarios.scenario import Scenario
from ..plain import single_line


def case_notes(scenario: Scenario) -> Iterator[str]:
    problem, section = scenario.problem, scenario.settings.problem
    files: dict[str, list[str]] = {}
    for name, headings in scenario.sources.items():
        files.setdefault(_columns(*headings), []).append(Path(name).name)
    for columns, names in files.items():
        yield single_line(f"{', '.join(names)}: {columns}.")
    if section.name is None:
        yield (
            f"{problem.kind.capitalize()} output; training on {len(problem.training):,} cases, "
            f"{len(problem.validation):,} held out."
        )


def _columns(*headings: str) -> str:
    *inputs, output = headings
    subject = "inputs are columns" if len(inputs) > 1 else "input is column"
    return f"the {subject} {', '.join(inputs)}; the output is column {output}"
