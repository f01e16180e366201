"""The candidates at one step of a selection."""

import numpy as np
from textual.content import Content

from ....engine.kernels.arrays import Array
from ....engine.language import Language
from ....engine.problems.problem import Problem
from ...listings import preview_of
from ...listings.cases import case_inputs, cases_named, shown
from ...models.replay import Replay
from ...plain import ERROR_WIDTH, short_error
from ...themes import Inks
from ..base.code import one_line
from ..base.table import Cell, Column, Table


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
        return int(self._programs[self.cursor]) if self._replay else None

    def show(self, replay: Replay, row: int) -> None:
        """The pool at one row of the order."""
        self._replay, trace = replay, replay.trace
        errors: Array | None = None
        pool, survivors = replay.cut(row)
        if row == 0:
            title, note = "Start", f"all {len(pool):,} are candidates"
        elif row > len(trace.steps):
            title, note = f"Winner: program {trace.winner}", f"drawn from {len(pool):,}" * (len(pool) > 1)
        else:
            step = trace.steps[row - 1]
            errors = step.errors
            title, note = cases_named(step.cases), f"{len(survivors):,} of {len(pool):,} stay"
            if len(step.cases) == 1:
                answer = shown(self._problem.cases.answers[step.cases[0]])
                title = f"Case {title} · {case_inputs(self._problem, step.cases[0])} → {answer}"
        stays, totals = np.isin(pool, survivors), replay.field.totals[pool]
        order = np.lexsort([totals, pool != trace.winner])
        _, firsts, counts = np.unique((2 * replay.field.kinds[pool] + stays)[order], True, return_counts=True)
        firsts = order[firsts]
        ranked = np.lexsort([pool[firsts], totals[firsts], ~stays[firsts]])
        rows = firsts[ranked]
        self._programs, self._stays, self._counts = pool[rows], stays[rows], counts[ranked]
        self._errors = None if errors is None else errors[rows]
        self.border_title, self.border_subtitle = Content(title), note
        self.set_rows(len(rows))
        self.move_to(0)

    def cells(self, row: int, inks: Inks) -> list[Cell]:
        assert self._replay
        field, program, stays = self._replay.field, int(self._programs[row]), self._stays[row]
        ink = inks.text if stays else inks.muted
        return [
            ("✓", inks.good) if stays else ("✗", inks.bad),
            (
                f"{program}{' ★' * (program in field.specialists)}",
                inks.accent if program == self._replay.trace.winner else ink,
            ),
            (f"+{self._counts[row] - 1}" if self._counts[row] > 1 else "", inks.muted),
            ("" if self._errors is None else short_error(self._errors[row].item()), ink),
            (short_error(field.totals[program].item()), ink),
            one_line(preview_of(self._language, field.generation.programs[program]), self.rest, inks),
        ]
