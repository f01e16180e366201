"""One measure of every run in a race, up to the race's horizon."""

from typing import NamedTuple

import numpy as np
from textual.content import Content

from ...drawing.lines import Line, paragraph
from ...drawing.plot import Curve, plot
from ...drawing.scales import Scale
from ...sessions.race import Race
from ...themes import Ink, Inks
from ..base.chart import values_of
from ..base.drawing import Drawing

LETTERS = "ABCD"
RUN_INKS: tuple[Ink, ...] = ("primary", "accent", "good", "secondary")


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
        for session, letter, ink in zip(race.sessions, LETTERS, RUN_INKS, strict=False):
            if frame := session.frame:
                through = race.generation_at(session, self._horizon)
                x, y = session.run.series.column(race.axis, through), values_of(session, frame, column, through)
                curves.append(Curve(x, y, getattr(inks, ink), letter=letter))
        values = np.concatenate([[], *(curve.y for curve in curves)])
        if not np.isfinite(values).any():
            why = "Infinite so far, in every run." if np.isinf(values).any() else "Not measured yet."
            return paragraph(why, width, inks.muted)
        scale = Scale.for_errors(values, height) if column.endswith("error") else Scale.fitting(values, height, 1)
        return plot(curves, scale, race.axis, width, height, inks)
