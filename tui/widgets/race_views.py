"""The Compare screen's charts and standings. All of them stop at the race's horizon."""

from typing import NamedTuple

import numpy as np
from textual.content import Content

from ..plain import compact, figure, printable
from ..sessions.race import Race
from ..sessions.session import Session
from ..themes import Ink, Inks
from .lines import Line, paragraph
from .panel import Drawing
from .plot import Curve, plot
from .scales import Scale
from .table import Cell, Column, Table

LETTERS = "ABCD"
_INKS: tuple[Ink, ...] = ("primary", "accent", "good", "secondary")


class Measure(NamedTuple):
    column: str
    heading: str
    note: str


MEASURES = {
    "best": Measure("best_error", "Best error", "total on all training cases"),
    "median": Measure("median_error", "Median error", "total on all training cases"),
    "size": Measure("mean_size", "Size", "mean of the population"),
    "sweeps": Measure("mrca_changes", "Sweeps", "changes of common ancestor so far"),
    "distance": Measure("mean_pairwise_distance", "Family distance", "mean steps between two genotypes"),
    "behaviours": Measure("unique_phenotypes", "Behaviours", "different lists of outputs"),
}


class RaceChart(Drawing):
    heading = "Chart"
    help = (
        "One line for each run, with its letter at the end. The runs are cut at the same point of the horizontal axis. "
        "Errors are totals on all the training cases, whatever sample a run selects on, so they can be compared; under "
        "sampling they are measured every few generations. At equal evaluations a subsampled run has had more "
        "generations, and at equal generations it has cost less (Ferguson et al., 2020). One run of each is an "
        "anecdote: lexiscope study compares many."
    )

    def __init__(self, race: Race, measure: str) -> None:
        super().__init__()
        self.race, self.measure = race, measure
        self._horizon = 0.0

    def show(self, horizon: float) -> None:
        measure, self._horizon = MEASURES[self.measure], horizon
        self.heading = measure.heading
        started = [(session, session.frame is not None) for session in self.race.sessions]
        self.present((measure, horizon, self.race.axis, started), Content(), Content(measure.note))

    def lines(self, width: int, height: int, inks: Inks) -> list[Line]:
        race, column, curves = self.race, MEASURES[self.measure].column, []
        for session, letter, ink in zip(race.sessions, LETTERS, _INKS, strict=False):
            if session.frame:
                series, through = session.run.series, race.generation_at(session, self._horizon)
                x, y = series.column(race.axis, through), series.column(column, through)
                curves.append(Curve(x, y, getattr(inks, ink), letter=letter))
        values = np.concatenate([[], *(curve.y for curve in curves)])
        if not np.isfinite(values).any():
            return paragraph("Not measured yet.", width, inks.muted)
        scale = Scale.for_errors(values, height) if column.endswith("error") else Scale.fitting(values, height, 1)
        return plot(curves, scale, race.axis, width, height, inks)


class Standings(Table):
    heading = "Runs"
    help = (
        "Where each run stands at the point that all have reached. The best error is the last one measured on all the "
        "training cases. Enter opens a run's dashboard."
    )

    def __init__(self, race: Race) -> None:
        super().__init__()
        self.race, self._horizon = race, 0.0
        self.border_title = self.heading
        self.columns = [
            Column("", 1),
            Column("seed", 4, True),
            Column("gen", 6, True),
            Column("evals", 5, True),
            Column("best error", 10, True),
            Column("state", 10),
            Column("run"),
        ]

    def show(self, horizon: float) -> None:
        self._horizon = horizon
        self.styles.height = len(self.race.sessions) + 3
        self.set_rows(len(self.race.sessions))

    def cells(self, row: int, inks: Inks) -> list[Cell]:
        session = self.race.sessions[min(row, len(self.race.sessions) - 1)]
        settings = session.scenario.settings
        title = " ".join(printable(settings.title).split())
        texts = [str(settings.seed), *self._figures(session), title]
        return [
            (LETTERS[row], getattr(inks, _INKS[row])),
            *((t, inks.good if t[:1] == "✓" else inks.text) for t in texts),
        ]

    def _figures(self, session: Session) -> list[str]:
        if not (session.frame and (latest := session.run.latest)):
            return ["", "", "", "✗ failed" if session.failure else "compiling" if session.compiling else "starting"]
        series, number = session.run.series, self.race.generation_at(session, self._horizon)
        best, solution = series.latest("best_error", number), latest.generation.solution
        if solution and solution.generation <= number:
            state = "✓ solved"
        elif session.failure:
            state = "✗ failed"
        else:
            state = "■ finished" if not session.can_extend and number == latest.generation.number else "unsolved"
        return [f"{number:,}", compact(series.column("evaluations")[number]), figure(best and best[1]), state]
