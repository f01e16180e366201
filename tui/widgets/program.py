"""One program's forms, what it does on each case, and the steps that simplified it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import ClassVar

import numpy as np
from rich.segment import Segment
from textual.binding import Binding, BindingType

from ...engine.assessment import Assessed
from ...engine.explanation.listings import Mark, Role, Word, folded, has_exact_form, source_words, words_of
from ...engine.language import Language
from ...engine.problems.problem import Output, Problem
from ...engine.problems.values import ELEMENTS
from ...scenarios.explaining import Shown
from ...scenarios.inspection.editing import Trial
from ...scenarios.inspection.numbers import ERROR_WIDTH, compact, counted, figure, short_error
from ...scenarios.inspection.programs import Inspection
from ...scenarios.scores import scores_text
from ..drawing.lines import Line
from ..text import case_answer, case_inputs, case_name, no_source, shown_output
from ..themes import Inks
from .base.code import Code, one_line
from .base.table import Cell, Column, Table

LINEAR_HELP = (
    " Each tag of a linear program is shown as the register (r3) or the module that it selects. ~r3 is the likeliest "
    "register where the choice depends on which ones hold vectors at the time; the debugger shows the real one. Lines "
    "above the first module belong to the last, and are listed there (Ferguson et al., 2020)."
)
_FITTED_HELP = (
    " In a regression or a classification, the weights fitted to the training rows are part of the program, and cuts "
    "may raise its total error by the share simplification.tolerance."
)
_MEASURED_CASES = 300
_BESIDE_ERROR = len("100 points · training error ")


class Form(Code):
    def __init__(self, language: Language, heading: str, task: str) -> None:
        super().__init__(
            heading,
            "A program, with its size and its total errors. Simplification removes code at random and keeps each cut "
            "that changes no training error, so the two forms can differ only on the validation cases (Zhan, 2014). "
            "Idle code only uses up steps or holds a place, or is never reached; the simplified form folds it away."
            + _FITTED_HELP * (task != "exact")
            + LINEAR_HELP * has_exact_form(language),
        )
        self._language, self._problem_task = language, task
        self._listing: tuple[object, list[Word]] = None, []

    def show_form(
        self,
        form: Assessed,
        exact: bool,
        marks: Mapping[int, Mark],
        reveal: Iterable[int] = (),
        hidden: Sequence[int] = (),
    ) -> None:
        if self._listing[0] != (key := (form, exact, hidden)):
            self._listing = key, list(folded(words_of(self._language, form.program, exact), hidden))
        self.show(self._listing[1], marks, reveal, lambda width, inks: self._facts(form, width, inks))

    def _facts(self, form: Assessed, width: int, inks: Inks) -> list[Line]:
        def error(label: str, value: float, is_enough: bool | None) -> Line:
            text = figure(value) if len(figure(value)) <= width - _BESIDE_ERROR else short_error(value)
            return [Segment(label, inks.muted), Segment(text, inks.good if is_enough else inks.bad)]

        first = [
            Segment(counted(form.size, self._language.size_unit), inks.primary),
            *error(" · training error ", form.total_error, form.solves),
        ]
        if form.validation_error is None:
            second = [Segment("no validation cases", inks.muted)]
        else:
            second = error("validation error ", form.validation_error, form.generalises)
        if form.score:
            first, second = first[:1], [Segment(scores_text(self._problem_task, *form.score, width), inks.text)]
        if Segment.get_line_length(first + second) + 3 <= width:
            first, second = [*first, Segment(" · ", inks.muted), *second], []
        rule = " " * bool(second) + "─" * width
        return [first, [*second, Segment(rule[: max(width - Segment.get_line_length(second), 0)], inks.faint)]]


class SourceForm(Code):
    def __init__(self) -> None:
        super().__init__(
            "Source",
            "What the program computes, as a Python function. It is made by following the program's paths, and is "
            "checked against the program on every case and on fresh inputs. On a path that was never followed, it "
            "raises an error. If the original has no source, that of the simplified form is tried.",
        )

    def show_note(self, note: str) -> None:
        self.border_title, self.border_subtitle = "Source", ""
        self.show(_prose(note), {})

    def show_source(self, shown: Shown) -> None:
        warning = _prose(shown.warning or "", "value") + _prose(
            f"Formula: {shown.formula}" * bool(shown.formula), "value"
        )
        self.show([*warning, *(source_words(shown.source) if shown.source else _prose(no_source(shown.reason)))], {})
        self.border_title = f"Source of the {'simplified form' if shown.is_simplified else 'original'}"
        self.border_subtitle = f"checked on {shown.checked:,} inputs" if shown.source else ""


def _prose(text: str, role: Role = "aside") -> list[Word]:
    return [Word(word, role, 0, indent=None if at else 0) for at, word in enumerate(text.split())]


class CaseTable(Table):
    heading = "Cases"
    help = (
        "What the program does on each case. Evolution sees only the training cases; the validation cases, marked v, "
        "show whether it generalises. The last column has the simplified form's output where that differs. "
        "Where a case gives several errors, they are listed if they fit, and else added up. "
        "Enter steps through the case under the cursor."
    )

    def __init__(self, problem: Problem) -> None:
        super().__init__()
        self._problem = problem
        measured = range(0, len(problem.cases), len(problem.cases) // _MEASURED_CASES + 1)
        self._longest = [max(len(text(problem, case)) for case in measured) for text in (case_inputs, case_answer)]
        self._inspection: Inspection | Trial | None = None
        self._sample: set[int] = set()

    def show(self, inspection: Inspection | Trial) -> None:
        self._inspection = inspection
        passed, training = inspection.passes, len(self._problem.training)
        parts = {"training": passed[:training], "validation (v)": passed[training:]}
        counts = [f"{part.sum():,} of {len(part):,} {name}" for name, part in parts.items() if len(part)]
        self.border_title = f"Cases · passes {', '.join(counts)}"
        if self._problem.task == "regression":
            errors = zip(parts, np.split(inspection.errors, [training]), strict=True)
            means = [f"{short_error(float(part.mean()))} {name}" for name, part in errors if len(part)]
            self.border_title = f"Cases · mean error {', '.join(means)}"
        self._sample = set(inspection.sample) if isinstance(inspection, Inspection) else set()
        of_sample = f"{passed[list(self._sample)].sum():,} of {len(self._sample):,}"
        self.border_subtitle = f"▴ its generation's sample: passes {of_sample}" * bool(self._sample)
        self.on_resize()
        self.set_rows(len(passed))
        self.call_after_refresh(self._reveal_cursor)

    def on_resize(self) -> None:
        width, (inputs, answers) = self.size.width, self._longest
        self._error_width = max(min(4 * self._problem.width + 3, width // 7), ERROR_WIDTH)
        is_long = self._problem.kind in ELEMENTS or self._problem.further_kinds
        is_trial = isinstance(self._inspection, Trial)
        room = width - (20 if is_trial else 31) - self._error_width
        inputs = max(min(inputs + 2, max(room // 3, room - 2 * max(answers, 12))), 6)
        output = max(min((room - inputs) // 2, max(answers, 40 if is_long else 12)), 8)
        self.columns = [
            Column("case", 6, True),
            Column("input", inputs),
            Column("expected", output),
            Column("output", output + 2),
            Column("error", self._error_width, True),
            Column("" if is_trial else "simplified"),
        ]

    def cells(self, row: int, inks: Inks) -> list[Cell]:
        assert self._inspection
        inspection, problem = self._inspection, self._problem
        output, passes = inspection.outputs[row], inspection.passes[row]
        errors = inspection.errors.reshape(-1, problem.width)[row].tolist()
        listed = "+".join(map(compact, errors))
        fits = len(errors) > 1 and len(listed) <= self._error_width
        inputs, room = (column.width for column in self.columns[1:3])
        mark, ink = ("✓ ", inks.good) if passes else ("✗ ", inks.bad)
        if problem.task == "regression" and not passes:  # being a little off is no failure
            mark, ink = "≈ ", inks.text
        return [
            (f"▴ {row}", inks.accent) if row in self._sample else (case_name(problem, row), inks.muted),
            (case_inputs(problem, row, inputs), inks.text),
            (case_answer(problem, row, room), inks.text),
            (mark + shown_output(problem, output, room), ink),
            (listed if fits else short_error(sum(errors)), inks.muted if passes else inks.text),
            [] if isinstance(inspection, Trial) else self._beside(inspection.simplified_outputs[row], output, inks),
        ]

    def _beside(self, simplified: Output, output: Output, inks: Inks) -> Cell:
        if simplified == output:
            return "same", inks.muted
        return shown_output(self._problem, simplified, self.rest), inks.accent


class StepTable(Table):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("r", "accepted_only", "accepted only", show=False, tooltip="Hide or show the rejected steps")
    ]
    heading = "Simplification"
    help = (
        "Each cut that the simplifier tried, and the size after it. A cut is accepted only if every training error "
        "stays the same, or a fitted program's total stays within the tolerance. "
        "Random cuts come first, and then a sweep tries every single one that is left "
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
