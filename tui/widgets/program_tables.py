"""The Program screen's tables: its cases, and the steps that simplified it."""

from typing import ClassVar

from textual.binding import Binding, BindingType

from ...engine.language import Language
from ...engine.problems.problem import Output, Problem
from ..listings import Word, words_of
from ..models.inspection import Inspection
from ..plain import printable
from ..themes import Inks
from .code import one_line
from .program_list import ERROR_WIDTH, short_error
from .table import Cell, Column, Table


def shown(output: Output) -> str:
    if isinstance(output, bool):
        return str(output).lower()
    return "nothing" if output is None else " ".join(printable(str(output)).split())


def case_name(problem: Problem, case: int) -> str:
    return str(case) if case < len(problem.training) else f"v{case - len(problem.training)}"


def case_inputs(problem: Problem, case: int) -> str:
    return " ".join(map(str, problem.cases.inputs[case].tolist()))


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
        inputs = max(min(problem.input_count * (len(str(abs(problem.cases.inputs).max())) + 2), width // 3), 6)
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


class StepTable(Table):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("r", "accepted_only", "accepted only", show=False, tooltip="Hide or show the rejected steps")
    ]
    heading = "Simplification"
    help = (
        "Each cut that the simplifier tried, and the size after it. A cut is accepted only if every training error "
        "stays the same. Random cuts come first, and then a sweep tries every single one that is left "
        "(Zhan, 2014)."
    )
    empty = "Nothing could be removed."

    def __init__(self, language: Language) -> None:
        super().__init__()
        self.columns = [
            Column("step", 5, True),
            Column("phase", 6, needs=60),
            Column("result", 10),
            Column("size", 5, True),
            Column("cut"),
        ]
        self._language = language
        self._inspection: Inspection | None = None
        self._accepted_only = False
        self._numbers: list[int] = []
        self._words: list[Word] = []

    @property
    def step(self) -> int | None:
        """The number of the step under the cursor."""
        return self._numbers[self.cursor] if self._numbers else None

    def show(self, inspection: Inspection) -> None:
        self._inspection, result = inspection, inspection.simplification
        self._words = list(words_of(self._language, result.original.program))
        accepted = [number for number, step in enumerate(result.steps) if step.accepted]
        self._numbers = accepted if self._accepted_only else list(range(len(result.steps)))
        self.border_title = f"Simplification · {len(accepted):,} of {len(result.steps):,} cuts accepted"
        self.border_subtitle = f"r {'shows' if self._accepted_only else 'hides'} rejected cuts"
        if result.smallest.size < result.simplified.size:
            failed = short_error(result.smallest.validation_error or 0)
            self.border_subtitle = f"the last form has validation error {failed}, so an earlier one is kept"
        self.set_rows(len(self._numbers))

    def action_accepted_only(self) -> None:
        if self._inspection:
            self._accepted_only = not self._accepted_only
            self.show(self._inspection)
            self.move_to(0)

    def cells(self, row: int, inks: Inks) -> list[Cell]:
        assert self._inspection
        number, result = self._numbers[row], self._inspection.simplification
        step = result.steps[number]
        removed = set(step.removed.tolist())
        return [
            (str(number + 1), inks.muted),
            (step.phase, inks.muted),
            ("✓ accepted", inks.good) if step.accepted else ("✗ rejected", inks.muted),
            (str(self._inspection.sizes[number]), inks.text),
            one_line((word for word in self._words if word.position in removed), self.rest, inks),
        ]
