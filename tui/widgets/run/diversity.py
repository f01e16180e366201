"""The dashboard's measures of diversity, each on a scale of its own."""

from rich.segment import Segment
from textual.content import Content

from ....scenarios.inspection.numbers import figure
from ....scenarios.runs.run import Frame
from ...drawing.lines import Line
from ...drawing.plot import plot_rows, x_axis
from ...drawing.scales import Scale, axis_end
from ...themes import Inks
from ..base.panel import HistoryPanel, Trace, curve_of

_PHENOTYPES = Trace("phenotypic_diversity", "phenotypic diversity", "good")
_SWEEPS = Trace("mrca_changes", "sweeps so far", "accent")
_DISTANCE = Trace("mean_pairwise_distance", "pairwise distance", "secondary")
_BEHAVIOURS = Trace("unique_phenotypes", "behaviours", "good")
_PROGRAMS = Trace("unique_programs", "different programs", "primary")
_UNITS = {_PHENOTYPES: " bits", _DISTANCE: " steps"}
_MEANINGS = {
    _PHENOTYPES: "how varied the outputs are",
    _SWEEPS: "times that one family took over",
    _DISTANCE: "between two living relatives",
    _BEHAVIOURS: "different lists of outputs",
    _PROGRAMS: "by their text",
}
_ROWS_FOR_ALL = 20


class DiversityPanel(HistoryPanel):
    heading = "Diversity"
    help = (
        "How varied the population is, by the three measures of Ferguson et al. (2020). Each has its own scale, from "
        "0. Phenotypic diversity is the Shannon diversity of the programs' outputs on the training and validation "
        "cases: 0 bits if all behave alike, and one more for each doubling of equally common behaviours. In a sweep, "
        "everybody alive gets a newer common ancestor, because the other families died out. Pairwise distance is the "
        "mean number of changes of genotype between two living relatives. Zoom in for the numbers of different "
        "behaviours and programs."
    )

    def _traces(self, height: int) -> list[Trace]:
        measures = self.session.scenario.settings.measures
        traces = [_PHENOTYPES] * measures.diversity + [_SWEEPS, _DISTANCE] * measures.phylogeny
        if height >= _ROWS_FOR_ALL or len(traces) < 2:
            traces += [_BEHAVIOURS] * measures.diversity + [_PROGRAMS]
        return traces

    def captions(self, frame: Frame) -> tuple[Content, Content]:
        readings = [self.reading(trace.column, frame) for trace in self._traces(self.size.height)]
        number = frame.generation.number
        oldest = min((reading[0] for reading in readings if reading), default=number)
        when = f"at gen {number:,}" if oldest == number else f"from gens {oldest:,} to {number:,}"
        return Content(" each on its own scale"), Content(when)

    def draw(self, frame: Frame, width: int, height: int, inks: Inks) -> list[Line]:
        traces, lines = self._traces(height), list[Line]()
        has_axis, end = height > 2 * len(traces), axis_end(frame.generation.number)
        each, spare = divmod(height - has_axis, len(traces))
        for place, trace in enumerate(traces):
            reading, curve = self.reading(trace.column, frame), curve_of(self.session, frame, trace, inks)
            value = f"{figure(reading[1])}{_UNITS.get(trace, '')}" if reading else "not measured"
            label = [Segment(f" {trace.label} ", inks.text), Segment(value, curve.style)]
            if Segment.get_line_length(label) + len(meaning := f"  {_MEANINGS[trace]}") < width:
                label.append(Segment(meaning, inks.muted))
            scale = Scale.fitting(curve.y, 0 if trace in _UNITS else 1)
            lines += [label, *plot_rows([curve], scale, end, width, each - 1 + (place < spare), inks)]
        return [*lines, x_axis(end, width, inks)] if has_axis else lines
