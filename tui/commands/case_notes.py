"""Says how a user's case files were read, since a wrong guess would still run."""

from collections.abc import Iterator
from pathlib import Path

from ...scenarios.cases.columns import has_header, inputs_and_output, numbered_names
from ...scenarios.cases.sheets import read_sheet
from ...scenarios.formats.objects import is_json
from ...scenarios.scenario import Scenario
from ..plain import single_line


def case_notes(scenario: Scenario) -> Iterator[str]:
    problem, section = scenario.problem, scenario.settings.problem
    files: dict[str, list[str]] = {}
    for path in map(Path, (*(section.training or ()), *(section.validation or ()))):
        if columns := _columns(path):
            files.setdefault(columns, []).append(path.name)
    for columns, names in files.items():
        yield single_line(f"{', '.join(names)}: {columns}.")
    if section.name is None:
        yield (
            f"{problem.kind.capitalize()} output; training on {len(problem.training):,} cases, "
            f"{len(problem.validation):,} held out."
        )


def _columns(path: Path) -> str | None:
    sheet = read_sheet(path, enough=1)
    if not sheet.outputs:
        return None
    names = list(sheet.table.rows[0]) if is_json(path) or has_header(sheet.table) else numbered_names(sheet.table)
    inputs, output = inputs_and_output(names)
    subject = "inputs are columns" if len(inputs) > 1 else "input is column"
    return f"the {subject} {', '.join(names[column] for column in inputs)}; the output is column {names[output]}"
