"""The dashboard's bar for each training case."""

import numpy as np
from rich.segment import Segment
from textual.content import Content

from ....engine.measures.figures import pass_shares
from ....scenarios.inspection.population import far_off, median_errors
from ....scenarios.runs.run import Frame
from ...drawing.lines import Line, ruler, runs, spread
from ...drawing.plot import tick_label
from ...drawing.scales import round_step
from ...themes import Inks
from ..base.panel import Panel

_BARS = np.array(list(" ▁▂▃▄▅▆▇█×·"))
_UNSOLVED, _NOT_RUN = 9, 10
_MARGIN = 6


class CasesPanel(Panel):
    heading = "Cases"
    help = (
        "A bar for each training case: the share of the programs run on it that passed it. × marks a case "
        "that none passed. Under sampling, ▴ marks this generation's cases and · those that were not run. While the "
        "run is paused, those are measured on the side and drawn in grey; selection never sees them. Where there are "
        "more cases than columns, a bar is the mean of its neighbours. In a regression, a bar is the median "
        "error on the case, up to the top of the scale."
    )

    def subject(self, frame: Frame) -> object:
        return frame, self._shows_all(frame)

    def _shows_all(self, frame: Frame) -> bool:
        return frame.errors is not None and not self.session.running and not self._is_regression

    @property
    def _is_regression(self) -> bool:
        return self.session.scenario.problem.task == "regression"

    def captions(self, frame: Frame) -> tuple[Content, Content]:
        generation = frame.generation
        ran, cases = np.count_nonzero(generation.runs_by_case), generation.training_size
        notes = [] if self._is_regression else ["× none passes"]
        if ran < cases:
            notes += [
                f"▴ this generation's sample: {ran:,} of {cases:,}",
                "others measured" if self._shows_all(frame) else "· not run",
            ]
        elif len(generation.groups) > 1:
            notes += [f"each case is run by one of {len(generation.groups)} cohorts"]
        elif generation.is_estimated:
            notes += ["from real runs, not estimates"]
        what = "median error on each" if self._is_regression else "share of programs that pass each"
        return Content(f" {what}"), Content("   ".join(notes))

    def draw(self, frame: Frame, width: int, height: int, inks: Inks) -> list[Line]:
        problem = self.session.scenario.problem
        if self._is_regression:
            most = 2 * far_off(problem)[-1]
            shares = (median_errors(frame.generation) / most).clip(1e-9, 1)
            top, bottom, ink = f"{tick_label(most)}┤", "0┤", inks.primary
        else:
            shares, top, bottom, ink = pass_shares(problem, frame.generation), "100%┤", "0%┤", inks.good
        ran, firsts = ~np.isnan(shares), spread(len(shares), width - _MARGIN)
        counts = np.add.reduceat(ran.astype(np.int64), firsts)
        means = np.add.reduceat(np.nan_to_num(shares), firsts) / np.maximum(counts, 1)
        known = counts > 0
        if frame.errors is not None and self._shows_all(frame):
            passes = np.add.reduceat(problem.passes(frame.errors).mean(axis=0), firsts)
            means = np.where(known, means, passes / np.add.reduceat(np.ones(len(shares)), firsts))
            known = np.ones_like(known)
        rows = max(height - 1 - (not ran.all()), 1)
        eighths = np.ceil(means * 8 * rows).astype(int)
        # Wide bars get a gap between them.
        gaps = (np.diff(firsts, append=-1) != 0) & (len(firsts) >= 3 * len(shares))
        kinds = np.where(counts == 0, 2, means == 0)
        lines = []
        for row in reversed(range(rows)):
            glyphs = np.clip(eighths - 8 * row, 0, 8)
            if row == 0:
                glyphs = np.where(known, np.where(means == 0, _UNSOLVED, glyphs), _NOT_RUN)
            label = top if row == rows - 1 else bottom if row == 0 else "│"
            bars = "".join(_BARS[np.where(gaps, 0, glyphs)].tolist())
            drawn = runs(bars, kinds, [ink, inks.bad, inks.faint])
            lines.append([Segment(label.rjust(_MARGIN), inks.muted), *drawn])
        if not ran.all():
            marks = "".join(np.where((counts > 0) & ~gaps, "▴", " ").tolist())
            lines.append([Segment(" " * _MARGIN + marks, inks.accent)])
        ticks = range(0, len(shares), int(round_step(len(shares), len(firsts) // 8, 1)))
        axis = ruler([(int(np.searchsorted(firsts, tick)), str(tick)) for tick in ticks], len(firsts))
        return [*lines, [Segment("case ".rjust(_MARGIN) + axis, inks.muted)]]
