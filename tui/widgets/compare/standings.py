"""Where each run of a race stands, at the race's horizon."""

import numpy as np

from ....scenarios.inspection.numbers import compact, figure
from ...sessions.race import Race
from ...sessions.session import Session
from ...text import single_line
from ...themes import Inks, verdict_ink
from ..base.chart import values_of
from ..base.table import Cell, Column, Table
from .chart import LETTERS, RUN_INKS


class Standings(Table):
    heading = "Runs"
    help = (
        "Where each run stands at the point that all have reached. The best error is the last one measured on all the "
        "training cases, and the next column says in which generation. Enter opens a run's dashboard."
    )

    def __init__(self, race: Race) -> None:
        super().__init__()
        self.race, self._horizon = race, 0.0

    def show(self, horizon: float) -> None:
        self._horizon = horizon
        sessions = self.race.sessions
        self.columns = [
            Column("", 1),
            Column("seed", 4, True),
            Column("gen", 6, True),
            Column("evals", 5, True),
            Column("best error", 10, True),
            Column("of gen", 6, True),
            Column("state", max(10, *(len(self._figures(session)[-1]) for session in sessions))),
            Column("run"),
        ]
        self.styles.height = len(sessions) + 3
        self.set_rows(len(sessions))

    def cells(self, row: int, inks: Inks) -> list[Cell]:
        session = self.race.sessions[min(row, len(self.race.sessions) - 1)]
        settings = session.scenario.settings
        title = single_line(settings.title)
        texts = [str(settings.seed), *self._figures(session), title]
        judged = getattr(inks, verdict_ink(session.verdict))
        return [
            (LETTERS[row], getattr(inks, RUN_INKS[row])),
            *((text, judged if text == session.verdict.label else inks.text) for text in texts),
        ]

    def _figures(self, session: Session) -> list[str]:
        if not ((frame := session.frame) and (latest := session.run.latest)):
            return ["", "", "", "", "✗ failed" if session.failure else "compiling" if session.compiling else "starting"]
        series, number = session.run.series, self.race.generation_at(session, self._horizon)
        errors, solution = values_of(session, frame, "best_error", number), latest.generation.solution
        measured = np.flatnonzero(~np.isnan(errors))
        best = [figure(errors[measured[-1]].item()), f"{measured[-1]:,}"] if len(measured) else [figure(None)] * 2
        if solution and solution.generation <= number:
            state = session.verdict.label
        elif session.failure:
            state = "✗ failed"
        else:
            state = "■ finished" if not session.can_extend and number == latest.generation.number else "unsolved"
        return [f"{number:,}", compact(series.column("evaluations")[number]), *best, state]
