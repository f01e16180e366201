"""One lexicase selection on the Lab's matrix, as far as the cases that have been drawn."""

from collections.abc import Sequence

from rich.segment import Segment
from rich.style import Style
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content
from textual.widgets import Static

from ...scenarios.formats.matrices import Matrix
from ...scenarios.inspection.numbers import figure
from ...scenarios.lessons.board import Cut, cuts
from ..drawing.lines import Line, paragraph
from ..screens.base import BaseScreen
from ..themes import Inks
from ..widgets.base.drawing import Drawing

_HELP = (
    "A row for each program and a column for each case, with the program's error there; lower is better. Lexicase "
    "selection takes the cases in a random order. On each, only the programs with the lowest error stay. Those that "
    "have gone are marked ✗, and the errors that kept a program in are in brackets. Epsilon lexicase also keeps "
    "those within a margin of the lowest: the median distance of the case's errors from their median."
)
_CELL = 8


class _Errors(Drawing):
    heading, help = "Errors", _HELP

    def __init__(self, matrix: Matrix, steps: list[Cut]) -> None:
        super().__init__()
        self._matrix, self._cuts = matrix, steps
        self.present(matrix, Content(" · lower is better"), Content(""))

    def lines(self, width: int, height: int, inks: Inks) -> list[Line]:
        matrix, kept = self._matrix, {cut.case: cut.survivors for cut in self._cuts}
        cell = min(_CELL, max((width - 15) // len(matrix.cases), 4))
        heading = [Segment(" program", inks.strong)]
        for case, name in enumerate(matrix.cases):
            label = name if len(name) < cell else str(case)
            heading.append(Segment(label.rjust(cell), inks.accent + Style(bold=True) if case in kept else inks.strong))
        lines = [[*heading, Segment("  total", inks.strong)], []]
        for row, (name, errors) in enumerate(zip(matrix.programs, matrix.errors.tolist(), strict=True)):
            is_out = bool(self._cuts) and row not in self._cuts[-1].survivors
            ink = inks.muted if is_out else inks.strong
            line = [Segment(f"  {'✗' if is_out else ' '} {name:4}", ink)]
            for case, error in enumerate(map(figure, errors)):
                stays = row in kept.get(case, ())
                text = f"[{error}]" if stays else f"{error} "
                line.append(Segment(text.rjust(cell), inks.good + Style(bold=True) if stays else ink))
            lines += [[*line, Segment(figure(sum(errors)).rjust(7), ink)], *[[]] * (height > 2 * len(matrix.programs))]
        return lines


class _Selection(Drawing):
    heading, help = "One selection", _HELP

    def __init__(self, matrix: Matrix, steps: list[Cut], epsilon: bool) -> None:
        super().__init__()
        self._matrix, self._cuts, self._epsilon = matrix, steps, epsilon
        self.present(matrix, Content(""), Content("epsilon " * epsilon + "lexicase"))

    def lines(self, width: int, height: int, inks: Inks) -> list[Line]:
        names, left = self._matrix.programs, list(range(len(self._matrix.programs)))
        lines = paragraph(f"At the start: {' '.join(names)}", width, inks.text)
        for case, lowest, margin, left in self._cuts:
            lines += [[], *paragraph(f"Case {case}: lowest error {figure(lowest)}", width, inks.accent)]
            lines += paragraph(f"Margin: {figure(margin)}", width, inks.accent) * self._epsilon
            lines += paragraph(f"Still in: {' '.join(names[row] for row in left)}", width, inks.text)
        if len(left) == 1:
            lines += [[], *paragraph(f"{names[left[0]]} becomes a parent.", width, inks.good + Style(bold=True))]
        elif len(self._cuts) == len(self._matrix.cases):
            lines += [[], *paragraph("One of these is drawn at random.", width, inks.good)]
        return lines[-height:]


class WalkScreen(BaseScreen):
    DEFAULT_CSS = """
    WalkScreen #title { height: 1; padding: 0 1; background: $panel; }
    WalkScreen Horizontal, WalkScreen Drawing { height: 1fr; }
    WalkScreen _Errors { width: 5fr; }
    WalkScreen _Selection { width: 3fr; }
    """

    def __init__(self, matrix: Matrix, order: Sequence[int], epsilon: bool) -> None:
        super().__init__()
        steps = list(cuts(matrix.errors, order, epsilon))
        self._panels = _Errors(matrix, steps), _Selection(matrix, steps, epsilon)

    def header(self) -> ComposeResult:
        yield Static(Content.assemble(("Lab", "bold"), " · choosing a parent, case by case"), id="title")

    def body(self) -> ComposeResult:
        yield Horizontal(*self._panels)
