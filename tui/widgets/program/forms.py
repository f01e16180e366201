"""A form of a program, under its size and errors."""

from collections.abc import Iterable, Mapping

from rich.segment import Segment

from ....engine.explanation.listings import Mark, Word, has_exact_form, words_of
from ....engine.language import Language
from ....engine.variation.simplification import Assessed
from ....scenarios.inspection.numbers import figure
from ...drawing.lines import Line
from ...themes import Inks
from ..base.code import Code

LINEAR_HELP = (
    " Each tag of a linear program is shown as the register (r3) or the module that it selects. ~r3 is the likeliest "
    "register where the choice depends on which ones hold vectors at the time; the debugger shows the real one. Lines "
    "above the first module belong to the last, and are listed there (Ferguson et al., 2020)."
)


class Form(Code):
    def __init__(self, language: Language, heading: str) -> None:
        super().__init__(
            heading,
            "A program, with its size and its total errors. Simplification removes code at random and keeps each cut "
            "that changes no training error, so the two forms can differ only on the validation cases (Zhan, 2014)."
            + LINEAR_HELP
            * has_exact_form(language),
        )
        self._language = language
        self._listing: tuple[Assessed, bool, list[Word]] | None = None

    def show_form(self, form: Assessed, exact: bool, marks: Mapping[int, Mark], reveal: Iterable[int] = ()) -> None:
        if self._listing is None or self._listing[:2] != (form, exact):
            self._listing = form, exact, list(words_of(self._language, form.program, exact))
        self.show(self._listing[2], marks, reveal, lambda width, inks: self._facts(form, width, inks))

    def _facts(self, form: Assessed, width: int, inks: Inks) -> list[Line]:
        def error(label: str, value: float) -> Line:
            return [Segment(label, inks.muted), Segment(figure(value), inks.bad if value else inks.good)]

        unit = self._language.size_unit.removesuffix("s" * (form.size == 1))
        first = [Segment(f"{form.size:,} {unit}", inks.primary), *error(" · training error ", form.total_error)]
        if form.validation_error is None:
            second = [Segment("no validation cases", inks.muted)]
        else:
            second = error("validation error ", form.validation_error)
        if Segment.get_line_length(first + second) + 3 <= width:
            first, second = [*first, Segment(" · ", inks.muted), *second], []
        rule = " " * bool(second) + "─" * width
        return [first, [*second, Segment(rule[: max(width - Segment.get_line_length(second), 0)], inks.faint)]]
