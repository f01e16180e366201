"""What a program does on each case."""

from ....engine.problems.problem import Problem
from ....scenarios.inspection.numbers import ERROR_WIDTH, short_error
from ....scenarios.inspection.programs import Inspection
from ...themes import Inks
from ..base.table import Cell, Column, Table
from ..cases import case_inputs, case_name, shown


class CaseTable(Table):
    heading = "Cases"
    help = (
        "What the program does on each case. Evolution sees only the training cases; the validation cases, marked v, "
        "show whether it generalises. The last column has the simplified form's output where that differs. "
        "Enter steps through the case under the cursor."
    )

    def __init__(self, problem: Problem) -> None:
        super().__init__()
        self._problem = problem
        self._inspection: Inspection | None = None

    def show(self, inspection: Inspection) -> None:
        self._inspection = inspection
        passed, training = inspection.errors == 0, len(self._problem.training)
        parts = {"training": passed[:training], "validation (v)": passed[training:]}
        counts = [f"{part.sum():,} of {len(part):,} {name}" for name, part in parts.items() if len(part)]
        self.border_title = f"Cases · passes {', '.join(counts)}"
        self.on_resize()
        self.set_rows(len(passed))

    def on_resize(self) -> None:
        width, problem = self.size.width, self._problem
        inputs = max(
            min(
                problem.input_count
                * (max(len(str(abs(problem.cases.inputs).max())), 4 * ("boolean" in problem.input_types)) + 2),
                width // 3,
            ),
            6,
        )
        output = max(min((width - 38 - inputs) // 2, 40 if problem.kind == "list" else 12), 8)
        self.columns = [
            Column("case", 6, True),
            Column("input", inputs),
            Column("expected", output),
            Column("output", output + 2),
            Column("error", ERROR_WIDTH, True),
            Column("simplified"),
        ]

    def cells(self, row: int, inks: Inks) -> list[Cell]:
        assert self._inspection
        output, simplified = self._inspection.outputs[row], self._inspection.simplified_outputs[row]
        error = float(self._inspection.errors[row])
        return [
            (case_name(self._problem, row), inks.muted),
            (case_inputs(self._problem, row), inks.text),
            (shown(self._problem.cases.answers[row]), inks.text),
            (f"✗ {shown(output)}", inks.bad) if error else (f"✓ {shown(output)}", inks.good),
            (short_error(error), inks.text if error else inks.muted),
            ("same", inks.muted) if simplified == output else (shown(simplified), inks.accent),
        ]
