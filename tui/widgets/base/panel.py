"""Boxes that draw a session's frame, or chart its run's figures by generation."""

from abc import abstractmethod
from typing import NamedTuple

import numpy as np
from rich.segment import Segment
from textual import events
from textual.content import Content

from ....engine.kernels.arrays import Floats
from ....scenarios.inspection.numbers import figure
from ....scenarios.records.series import sweeps_in
from ....scenarios.runs.run import Frame
from ...drawing.lines import Line
from ...drawing.plot import Curve, Stroke, plot, x_at
from ...drawing.scales import Scale
from ...sessions.session import Session
from ...themes import Ink, Inks, css
from .drawing import Drawing


class Panel(Drawing):
    """A drawing of a session's frame. A subclass gives `captions` and `draw`."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.frame: Frame | None = None

    @abstractmethod
    def captions(self, frame: Frame) -> tuple[Content, Content]:
        """What follows the name in the top border, and what stands in the bottom one."""

    @abstractmethod
    def draw(self, frame: Frame, width: int, height: int, inks: Inks) -> list[Line]: ...

    def subject(self, frame: Frame) -> object:
        """All that the drawing depends on."""
        return frame

    def show(self, frame: Frame) -> None:
        self.frame = frame
        self.present(self.subject(frame), *self.captions(frame))

    def on_resize(self) -> None:
        if self.frame:
            self.show(self.frame)

    def lines(self, width: int, height: int, inks: Inks) -> list[Line]:
        return self.draw(self.frame, width, height, inks) if self.frame else []

    def reading(self, name: str, frame: Frame) -> tuple[int, float] | None:
        """A figure's freshest value at a frame, and the generation that it is from."""
        number = frame.generation.number
        return (number, frame.figures[name]) if name in frame.figures else self.session.run.series.latest(name, number)


class Trace(NamedTuple):
    column: str
    label: str
    ink: Ink
    stroke: Stroke = "━"


def values_of(session: Session, frame: Frame, column: str, through: int) -> Floats:
    """A figure by generation. The frame may have been measured more closely than its row."""
    values = session.run.series.column(column, through).copy()
    if column in frame.figures and frame.generation.number < len(values):
        values[frame.generation.number] = frame.figures[column]
    return values


def curve_of(session: Session, frame: Frame, trace: Trace, inks: Inks) -> Curve:
    through = frame.generation.number
    x, y = session.run.series.column("generation", through), values_of(session, frame, trace.column, through)
    return Curve(x, y, getattr(inks, trace.ink), trace.stroke)


class HistoryPanel(Panel):
    """It has a chart by generation, up to the frame shown. A double click rewinds to that generation."""

    def chart_width(self, width: int) -> int:
        return width

    def on_click(self, click: events.Click) -> None:
        width = self.chart_width(self.size.width)
        if click.chain == 2 and self.frame and (at := click.get_content_offset(self)) is not None and at.x < width:
            self.session.go_to(min(round(x_at(at.x, width, self.frame.generation.number)), self.session.last_number))


class ChartPanel(HistoryPanel):
    """Columns of the run's series, on one scale."""

    marks_sweeps = False

    @abstractmethod
    def traces(self, frame: Frame) -> list[Trace]: ...

    @abstractmethod
    def note(self, frame: Frame) -> str:
        """The bottom caption."""

    def scale(self, values: Floats) -> Scale:
        return Scale.fitting(values, 1)

    def shown(self, value: float | None) -> str:
        return figure(value)

    def _legend(self, frame: Frame) -> tuple[list[tuple[Trace, str]], list[tuple[Trace, str]]]:
        """The entries that fit in the top border, and the rest."""
        readings = [(trace, self.reading(trace.column, frame)) for trace in self.traces(frame)]
        entries = [(trace, f"{trace.label} {self.shown(reading and reading[1])}") for trace, reading in readings]
        ends = np.cumsum([len(text) + 3 for _, text in entries])
        fitting = int((ends <= self.size.width - len(self.heading) - 4).sum())
        return entries[:fitting], entries[fitting:]

    def captions(self, frame: Frame) -> tuple[Content, Content]:
        legend = [
            Content.assemble((f" {trace.stroke} ", css(trace.ink)), text) for trace, text in self._legend(frame)[0]
        ]
        return Content("").join(legend), Content(self.note(frame))

    def draw(self, frame: Frame, width: int, height: int, inks: Inks) -> list[Line]:
        legend = [
            segment
            for trace, text in self._legend(frame)[1]
            for segment in (Segment(f" {trace.stroke} ", getattr(inks, trace.ink)), Segment(text, inks.text))
        ]
        height -= bool(legend)
        curves = [curve_of(self.session, frame, trace, inks) for trace in self.traces(frame)]
        scale = self.scale(np.concatenate([curve.y for curve in curves]))
        marks = sweeps_in(self.session.run.series, frame.generation.number).astype(float) if self.marks_sweeps else None
        chart = plot(curves, scale, "generation", width, height, inks, marks)
        return [legend, *chart] if legend else chart
