"""The candidates at one step of a selection."""

from textual.content import Content

from ....engine.explanation.listings import preview_of
from ....engine.language import Language
from ....engine.problems.problem import Problem
from ....scenarios.inspection.numbers import ERROR_WIDTH, short_error
from ....scenarios.inspection.selections import Replay
from ...themes import Inks
from ..base.code import one_line
from ..base.table import Cell, Column, Table
from ..cases import case_inputs, cases_named, shown


class PoolTable(Table):
    heading = "Pool"
    help = (
        "The candidates at the step under the cursor, and whether each stays. Programs with the same errors on every "
        "case that they ran share a row. Error is on this step's case; total is on all the training cases, which "
        "lexicase never looks at. A star marks a specialist. Enter opens a program."
    )

    def __init__(self, language: Language, problem: Problem) -> None:
        super().__init__()
        self._language, self._problem = language, problem
        self._replay: Replay | None = None
        self.columns = [
            Column("", 1),
            Column("program", 7),
            Column("alike", 5, True),
            Column("error", ERROR_WIDTH, True),
            Column("total", ERROR_WIDTH, True),
            Column("code", needs=60),
        ]

    @property
    def program(self) -> int | None:
        return int(self._pool.programs[self.cursor]) if self._replay else None

    def show(self, replay: Replay, row: int) -> None:
        """The pool at one row of the order."""
        self._replay, trace = replay, replay.trace
        pool, survivors = replay.cut(row)
        if row == 0:
            title, note = "Start", f"all {len(pool):,} are candidates"
        elif row > len(trace.steps):
            title, note = f"Winner: program {trace.winner}", f"drawn from {len(pool):,}" * (len(pool) > 1)
        else:
            step = trace.steps[row - 1]
            title, note = cases_named(step.cases), f"{len(survivors):,} of {len(pool):,} stay"
            if len(step.cases) == 1:
                answer = shown(self._problem.cases.answers[step.cases[0]])
                title = f"Case {title} · {case_inputs(self._problem, step.cases[0])} → {answer}"
        self._pool = replay.pool(row)
        self.border_title, self.border_subtitle = Content(title), note
        self.set_rows(len(self._pool.programs))
        self.move_to(0)

    def cells(self, row: int, inks: Inks) -> list[Cell]:
        assert self._replay
        candidates, program, stays = self._replay.candidates, int(self._pool.programs[row]), self._pool.stays[row]
        ink = inks.text if stays else inks.muted
        return [
            ("✓", inks.good) if stays else ("✗", inks.bad),
            (
                f"{program}{' ★' * (program in candidates.specialists)}",
                inks.accent if program == self._replay.trace.winner else ink,
            ),
            (f"+{self._pool.counts[row] - 1}" if self._pool.counts[row] > 1 else "", inks.muted),
            ("" if self._pool.errors is None else short_error(self._pool.errors[row].item()), ink),
            (short_error(candidates.totals[program].item()), ink),
            one_line(preview_of(self._language, candidates.generation.programs[program]), self.rest, inks),
        ]
