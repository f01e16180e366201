"""The steps that simplified a program."""

from typing import ClassVar

from textual.binding import Binding, BindingType

from ....engine.explanation.listings import Word, words_of
from ....engine.language import Language
from ....scenarios.inspection.numbers import short_error
from ....scenarios.inspection.programs import Inspection
from ...themes import Inks
from ..base.code import one_line
from ..base.table import Cell, Column, Table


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
