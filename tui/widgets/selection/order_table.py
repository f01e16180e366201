"""The steps of a selection."""

from rich.segment import Segment

from ....engine.problems.problem import Problem
from ....scenarios.inspection.numbers import ERROR_WIDTH, short_error
from ....scenarios.inspection.selections import Replay
from ...drawing.lines import bar
from ...themes import Inks
from ..base.table import Cell, Column, Table
from ..cases import case_inputs, cases_named, shown


class OrderTable(Table):
    """Row 0 is the start, and the last row the winner."""

    heading = "Cases, in the order drawn"
    help = (
        "Lexicase selection shuffles the cases, and takes them one at a time. Each keeps only the candidates with the "
        "lowest error on it, until one is left or no case can part the rest; then one is drawn at random. Every "
        "selection has its own order, so a program that is best on a few cases gets its turn, whatever its total "
        "(Spector, 2012; Helmuth, Spector and Matheson, 2015). A tournament is one step, on the total."
    )

    def __init__(self, problem: Problem) -> None:
        super().__init__()
        self._problem = problem
        self._replay: Replay | None = None

    def show(self, replay: Replay) -> None:
        self._replay, steps = replay, replay.trace.steps
        self.columns = [
            Column("case", max([6, *(len(cases_named(step.cases)) for step in steps)]), True),
            Column("input → expected", 26, needs=70),
            Column("best", ERROR_WIDTH, True),
            Column("left", 6, True),
            Column(""),
        ]
        generation = replay.candidates.generation
        sampled = len(generation.groups[replay.trace.group].cases)
        scope = f"cohort {replay.trace.group} has" if len(generation.groups) > 1 else "the sample has"
        self.border_subtitle = f"{scope} {sampled:,} of {generation.training_size:,} cases"
        if generation.errors is not None:
            self.border_subtitle = f"from all {sampled:,} cases"
        self.set_rows(len(steps) + 2)

    def cells(self, row: int, inks: Inks) -> list[Cell]:
        assert self._replay
        trace, everyone = self._replay.trace, len(self._replay.entrants)
        name, case, best = "start", "", ""
        before, left = map(len, self._replay.cut(row))
        if row > len(trace.steps):
            name = "draw" if before > 1 else "winner"
        elif row:
            step = trace.steps[row - 1]
            name, best = cases_named(step.cases), short_error(step.errors.min().item())
            if len(step.cases) == 1:
                case = (
                    f"{case_inputs(self._problem, step.cases[0])} → {shown(self._problem.cases.answers[step.cases[0]])}"
                )
        ink = inks.muted if row and left == before else inks.text
        kept = bar(left / everyone, self.rest - 1).rstrip()
        lost = "░" * (round(before / everyone * (self.rest - 1)) - len(kept))
        pool = [Segment(kept, inks.primary), Segment(lost, inks.faint)]
        return [(name, ink), (case, inks.muted), (best, ink), (f"{left:,}", ink), pool]
