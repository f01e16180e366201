"""The dashboard's charts of figures by generation."""

from abc import abstractmethod
from typing import NamedTuple

import numpy as np
from textual.content import Content

from ...engine.arrays import Floats
from ...scenarios.run import Frame
from ..follower import Follower
from ..inspection import inspect
from ..listings.words import Ink
from ..plain import figure
from ..session import Session
from ..themes import Inks
from .lines import Line
from .panel import Panel
from .plot import Curve, plot
from .scales import Scale


class Trace(NamedTuple):
    column: str
    label: str
    ink: Ink
    dotted: bool = False


class ChartPanel(Panel):
    """Columns of the run's series, up to the frame shown. A subclass gives `traces`."""

    @abstractmethod
    def traces(self, frame: Frame) -> list[Trace]: ...

    def note(self, frame: Frame) -> str:
        """The bottom caption."""
        return ""

    def scale(self, values: Floats, height: int) -> Scale:
        return Scale.linear(values.max(initial=0), max(2, min(height // 2, 8)), 1)

    def captions(self, frame: Frame) -> tuple[Content, Content]:
        legend = [
            Content.assemble(
                (" ┄ " if trace.dotted else " ━ ", f"${trace.ink}"),
                f"{trace.label} {figure(frame.figures.get(trace.column))}",
            )
            for trace in self.traces(frame)
        ]
        return Content("").join(legend), Content(self.note(frame))

    def draw(self, frame: Frame, width: int, height: int, inks: Inks) -> list[Line]:
        series, through = self.session.run.series, frame.generation.number
        x = series.column("generation", through)
        curves = [
            Curve(x, series.column(trace.column, through), getattr(inks, trace.ink), trace.dotted)
            for trace in self.traces(frame)
        ]
        values = np.concatenate([curve.y for curve in curves])
        return plot(curves, self.scale(values[np.isfinite(values)], height), "generation", width, height, inks)


class ErrorPanel(ChartPanel):
    heading = "Error"
    help = (
        "How wrong the programs are; 0 passes every case. The solid line is each generation's best program and the "
        "dotted line its middle one. Where programs run on only a sample of the cases, these are means on that "
        "sample, and a program with 0 may still fail other cases. The scale is logarithmic if errors differ widely."
    )

    def traces(self, frame: Frame) -> list[Trace]:
        prefix = "sample_" if frame.generation.errors is None else ""
        return [
            Trace(f"{prefix}best_error", "best", "primary"),
            Trace(f"{prefix}median_error", "median", "accent", True),
        ]

    def note(self, frame: Frame) -> str:
        if frame.generation.errors is None:
            return "mean a case, on the sample only"
        return f"total on all {frame.generation.training_size:,} training cases"

    def scale(self, values: Floats, height: int) -> Scale:
        top, least = values.max(initial=0), values[values > 0].min(initial=np.inf)
        if top > 30 * least:
            return Scale.logarithmic(least, top, with_zero=not values.all())
        return Scale.linear(top, max(2, min(height // 2, 8)))


class DiversityPanel(ChartPanel):
    heading = "Diversity"
    help = "How many different programs each generation holds. A fall means that copies of a few are taking over."

    def traces(self, frame: Frame) -> list[Trace]:
        return [Trace("unique_programs", "unique", "secondary")]

    def note(self, frame: Frame) -> str:
        return f"different programs among {len(frame.generation.programs):,}"


class SizePanel(ChartPanel):
    heading = "Size"
    help = (
        "The mean size of the programs. Growth with no gain in error is called bloat. Below is the best program's size "
        "before and after simplification, which removes code that changes none of its errors (Zhan, 2014)."
    )

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._best = Follower(session, lambda frame: inspect(session.scenario, frame.generation))

    def traces(self, frame: Frame) -> list[Trace]:
        return [Trace("mean_size", f"mean {self.session.scenario.language.size_unit}", "primary")]

    def note(self, frame: Frame) -> str:
        best = self._best.latest()
        if best is None:
            return "could not simplify the best" if self._best.failure else "simplifying the best…"
        result = best.simplification
        which = "best program" if best.generation is frame.generation else f"gen {best.generation.number} best"
        return f"{which} {result.original.size} → {result.simplified.size} simplified"
