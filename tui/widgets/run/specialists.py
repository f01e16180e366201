"""The dashboard's specialists: how many there are, and how many of them survive selection."""

import numpy as np
from rich.segment import Segment
from textual.content import Content

from ....engine.measures.figures import Figures
from ....engine.measures.specialists import COMPARED_SCHEMES
from ....scenarios.inspection.numbers import percent
from ....scenarios.runs.run import Frame
from ...drawing.lines import Line, bar_rows, paragraph, shortened
from ...drawing.plot import Scale, plot
from ...themes import Inks
from ..base.panel import Panel, Trace, curve_of

_HISTORY = Trace("observed_survival", "observed", "good"), Trace("expected_survival", "expected", "primary", "┄")


class SpecialistsPanel(Panel):
    heading = "Specialists"
    help = (
        "A specialist is among the best on a case that few programs do well on, yet its total error is worse than the "
        "median. Lexicase selection can choose it for that one case (Helmuth, Pantridge and Spector, 2020). The first "
        "bar is the share of this generation's specialists that became a parent. The others are the share to expect "
        "under each way of sampling the cases, at this run's rate; ◂ marks the run's own. They are estimates, made by "
        "repeating the generation's selections. Sampling costs specialists their chance whenever their case is left "
        "out (Ferguson et al., 2020). Where errors are estimated from ancestors, the run's own bar rests on this "
        "generation's estimates, and the other bars have none: only a run that made them has the ancestors for it."
    )

    def _figures(self, frame: Frame) -> Figures | None:
        reading = self.reading("specialists", frame)
        if reading is None:
            return None
        return frame.figures if "specialists" in frame.figures else self.session.run.series.figures(reading[0])

    def captions(self, frame: Frame) -> tuple[Content, Content]:
        if not (figures := self._figures(frame)):
            return Content(), Content()
        error = f"estimates ±{percent(figures['expected_survival_error'])} · " if "expected_survival" in figures else ""
        top = f" {figures['specialists']:,.0f}"
        top += f" of {len(frame.generation.programs):,} programs"
        return Content(top), Content(f"{error}at gen {figures['generation']:,.0f}")

    def draw(self, frame: Frame, width: int, height: int, inks: Inks) -> list[Line]:
        figures = self._figures(frame)
        if not figures:
            return paragraph("Not measured in this run: measures.specialists is off.", width, inks.muted)
        if "observed_survival" in figures:
            lines = self._bars(figures, width, inks)
        else:
            text = "None just now: no program is both worse than the median and among the few best on some case."
            lines = paragraph(text, width, inks.muted)
        if height < 11:
            return lines
        lines += [[]] * (7 - len(lines))
        legend = [Segment(" Survival, %", inks.strong)]
        for trace in _HISTORY:
            legend += [Segment(f"  {trace.stroke} ", getattr(inks, trace.ink)), Segment(trace.label, inks.text)]
        curves = [curve_of(self.session, frame, trace, inks) for trace in _HISTORY]
        for curve in curves:
            curve.y[:] *= 100
        scale = Scale.fitting(np.concatenate([curve.y for curve in curves]), height - 8, 1)
        return [*lines, legend, *plot(curves, scale, "generation", width, height - 8, inks)]

    def _bars(self, figures: Figures, width: int, inks: Inks) -> list[Line]:
        sampling, before_fork = self.session.scenario.sampling, self.session.run.made_with(int(figures["generation"]))
        own = before_fork.get("sampling.scheme") or sampling.scheme
        estimate = before_fork.get("sampling.estimate", self.session.scenario.settings.sampling.estimate)
        if estimate == "ancestor" and own in COMPARED_SCHEMES[1:]:
            own = "with estimates"
        rate, observed = before_fork.get("sampling.rate") or sampling.rate, figures["observed_survival"]
        expected = {name: figures.get(f"expected_survival_{name.replace('-', '_')}") for name in COMPARED_SCHEMES}
        shares = {own: 0.0} | expected | {own: figures["expected_survival"]}
        rows = [(f"{figures['specialist_parents']:,.0f} got a child", observed, percent(observed), inks.good)]
        for name, share in shares.items():
            if share is not None:
                label = f"  {'all cases' if name == 'all' else shortened(name, 14)}{' ◂' if name == own else ''}"
                rows.append((label, share, percent(share), inks.primary if name == own else inks.faint))
        first, *others = bar_rows(rows, width, inks)
        return [
            first,
            [Segment(f" expected, if sampled at {rate * 100:.3g}%:", inks.muted)],
            *others,
        ]
