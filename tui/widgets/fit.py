"""How a program fits a table's rows, and the front of error against size."""

import numpy as np
from rich.segment import Segment
from textual.content import Content

from ...engine.explanation.listings import preview_of
from ...scenarios.inspection.fits import Confusion, Fit, FrontRow
from ...scenarios.scenario import Scenario
from ...scenarios.scores import SCORE_NAMES, score_text, scores_text
from ..drawing.confusion import confusion_table
from ..drawing.lines import Line, shortened
from ..drawing.scatter import HELD_OUT, TRAINING, scatter
from ..text import single_line
from ..themes import Inks
from .base.code import one_line
from .base.drawing import Drawing
from .base.table import Cell, Column, Table


class FitPanel(Drawing):
    heading = "Fit"
    help = (
        "How a program fits the rows. With one input, the line is its output and the points are the right answers. "
        "With more, each row's prediction stands against its answer, so a perfect fit lies on the diagonal; ▴ and ▾ "
        "lie beyond the edge. Of many rows, only some are drawn. For labels, the table counts each label's rows by "
        "what the program gave, as training rows + held-out rows. Held-out rows are never trained on, so they show "
        "what to expect on new data. R² is 1 for an exact fit, and 0 for one no better than the mean."
    )

    def __init__(self, scenario: Scenario) -> None:
        super().__init__()
        self.fit: Fit | None = None
        self._problem = scenario.problem
        self._input, self._output = (single_line(scenario.column_names[place]) for place in (0, -1))

    def show(self, fit: Fit, whose: str = "") -> None:
        self.fit, self._whose = fit, whose
        scores = scores_text(self._problem.task, *fit.score, self.size.width - len(self.heading) - 5)
        self.present(fit, Content(f" {scores}"), Content(whose))

    def on_resize(self) -> None:
        if self.fit:
            self.show(self.fit, self._whose)

    def lines(self, width: int, height: int, inks: Inks) -> list[Line]:
        assert self.fit
        figure, has_held_out = self.fit.figure, bool(len(self._problem.validation))
        if isinstance(figure, Confusion):
            key = [Segment(" rows: training", inks.text), *[Segment("+held-out", inks.accent)] * has_held_out]
            return [key, *confusion_table(figure, width, height - 1, inks)]
        up, across = (self._output, self._input) if figure.curve else ("predicted", "actual")
        key = [
            Segment(f" {shortened(up, max(width // 4, 9))}", inks.muted),
            Segment(f"  {TRAINING} training", inks.text),
        ]
        key += [Segment(f"  {HELD_OUT} held-out", inks.accent)] * has_held_out
        if missing := int(np.isnan(figure.y).sum()):
            key.append(Segment(f"  {missing:,} without output", inks.bad))
        elif figure.curve and Segment.get_line_length(key) + 11 <= width:
            key.append(Segment("  ━ program", inks.primary))
        return [key, *scatter(figure, shortened(across, max(width // 6, 6)), width, height - 1, inks)]


class FrontTable(Table):
    heading = "Front"
    help = (
        "The front of error against size: every program of the run so far that no other beats on both its size and "
        "its total training error. The best comes first, and each one below is smaller. Where the held-out score "
        "hardly falls, the smaller program is as good. The Fit panel shows the one under the cursor, and Enter "
        "opens it."
    )

    def __init__(self, scenario: Scenario) -> None:
        super().__init__()
        self.rows: list[FrontRow] = []
        self._language, self._problem_task = scenario.language, scenario.problem.task
        self.columns = [
            Column("size", 4, True),
            Column("training", 8, True),
            Column("held-out", 8, True),
            Column("gen", 5, True, needs=36),
            Column("program", needs=60),
        ]
        self.border_title, self.border_subtitle = f"Front · {SCORE_NAMES[self._problem_task]} by size", "enter opens"

    def show(self, rows: list[FrontRow]) -> None:
        self.rows = rows
        self.set_rows(len(rows))

    def cells(self, row: int, inks: Inks) -> list[Cell]:
        found, size, score = self.rows[row]
        return [
            (str(size), inks.primary),
            (score_text(self._problem_task, score.training), inks.text),
            (score_text(self._problem_task, score.validation), inks.accent),
            (f"{found.generation:,}", inks.muted),
            one_line(preview_of(self._language, found.program), self.rest, inks),
        ]
