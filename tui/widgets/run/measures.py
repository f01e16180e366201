"""The figures of users' own measures, each on its own scale."""

import numpy as np
from rich.segment import Segment
from textual.content import Content

from ....engine.kernels.arrays import Floats
from ....scenarios.inspection.numbers import compact, figure
from ....scenarios.runs.run import Frame
from ...drawing.lines import Line, fit
from ...drawing.plot import Curve, blocks, plot
from ...drawing.scales import Scale
from ...themes import Inks
from ..base.panel import Panel

_CHART_HEIGHT, _NAME_WIDTH, _VALUE_WIDTH, _RANGE_WIDTH = 5, 20, 10, 18


class MeasuresPanel(Panel):
    heading = "Measures"
    help = (
        "The figures of your own measures, which measures.extra names. Each has its latest value, and its course from "
        "generation 0 on a scale from its lowest value to its highest. Zoom in for charts with axes."
    )

    def show(self, frame: Frame) -> None:
        count = len(self.session.run.series.extra)
        self.set_class(count == 2, "-two").set_class(count > 2, "-more")
        super().show(frame)

    def captions(self, frame: Frame) -> tuple[Content, Content]:
        hidden = len(self.session.run.series.extra) - self.size.height
        more = f"{hidden} more{'' if self.is_maximized else ' when zoomed'} · " * (hidden > 0)
        return Content(), Content(f"{more}gen 0 to {frame.generation.number:,}")

    def draw(self, frame: Frame, width: int, height: int, inks: Inks) -> list[Line]:
        series, lines = self.session.run.series, list[Line]()
        names = series.extra[:height]
        if not names:
            return [[Segment(" nothing has been measured yet", inks.muted)]]
        each, left = height // len(names), min(max(map(len, names)), _NAME_WIDTH)
        for name in names:
            values, reading = series.column(name, frame.generation.number), self.reading(name, frame)
            label = [
                Segment(f" {fit(name, left)}", inks.text),
                Segment(f"{figure(reading and reading[1]):>{_VALUE_WIDTH}} ", inks.primary),
            ]
            if np.isnan(values).all():
                lines.append(label)
                continue
            low, high = float(np.nanmin(values)), float(np.nanmax(values))
            if each >= _CHART_HEIGHT:
                curve = Curve(np.arange(len(values), dtype=float), values, inks.primary)
                lines += [label, *plot([curve], Scale(low, high), "generation", width, each - 1, inks)]
            else:
                course = _sparkline(values, low, high, width - left - _VALUE_WIDTH - _RANGE_WIDTH - 3)
                lines.append(
                    [*label, Segment(course, inks.primary), Segment(f" {compact(low)} to {compact(high)}", inks.muted)]
                )
        return lines


def _sparkline(values: Floats, low: float, high: float, width: int) -> str:
    """A cell shows the highest value among its generations, and is blank where none was measured."""
    highest = np.fmax.reduceat(values, np.arange(max(width, 1)) * len(values) // max(width, 1))
    return blocks(np.round(1 + 7 * ((highest / 2 - low / 2) / (high / 2 - low / 2 or 1))))
