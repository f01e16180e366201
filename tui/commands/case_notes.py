"""Says how a user's case files were read, since a wrong guess would still run."""

from collections.abc import Iterator
from pathlib import Path

from ...scenarios.cases.matching import matched
from ...scenarios.cases.sheets import Sheet, read_sheet
from ...scenarios.scenario import Scenario
from ..plain import single_line


def case_notes(scenario: Scenario) -> Iterator[str]:
    problem, section = scenario.problem, scenario.settings.problem
    paths = map(Path, (*(section.training or ()), *(section.validation or ())))
    files: dict[str, list[str]] = {}
    for sheet in matched([read_sheet(path, enough=1) for path in paths]):
        if sheet.outputs:
            files.setdefault(_columns(sheet), []).append(Path(sheet.name).name)
    for columns, names in files.items():
        yield single_line(f"{', '.join(names)}: {columns}.")
    if section.name is None:
        yield (
            f"{problem.kind.capitalize()} output; training on {len(problem.training):,} cases, "
            f"{len(problem.validation):,} held out."
        )


def _columns(sheet: Sheet) -> str:
    *inputs, output = sheet.columns or map(str, range(1, sheet.width + 2))
    subject = "inputs are columns" if len(inputs) > 1 else "input is column"
    return f"the {subject} {', '.join(inputs)}; the output is column {output}"
