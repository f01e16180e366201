"""Every candidate of a selection as a dot, so that the pool is seen to shrink."""

import numpy as np
from textual.content import Content

from ....scenarios.inspection.selections import Replay
from ...drawing.lines import Line, runs
from ...themes import Inks
from ..base.drawing import Drawing

_GLYPHS = np.array(list("·×●"))


class Crowd(Drawing):
    DEFAULT_CSS = "Crowd { height: 30%; padding: 0 1; }"
    heading = "Candidates"
    help = (
        "Every program in this selection, in reading order from the lowest total error to the highest. A selection by "
        "total would keep only the first few; lexicase often ends far down the list. Where there are too many to draw, "
        "a mark stands for several neighbours and shows the one that lasts longest."
    )

    def show(self, replay: Replay, row: int) -> None:
        entrants = replay.entrants[np.argsort(replay.candidates.totals[replay.entrants], kind="stable")]
        self._standings = sum(np.isin(entrants, pool).astype(int) for pool in replay.cut(row))
        legend = Content.assemble(("●", "$primary"), " stays  ", ("×", "$error"), " goes out now  · is out")
        self.present((replay, row), Content(" · lowest total error first"), legend)

    def lines(self, width: int, height: int, inks: Inks) -> list[Line]:
        standings = np.asarray(self._standings)
        spacing = next((step for step in (4, 3, 2) if len(standings) <= width // step * height), 1)
        across = max(width // spacing, 1)
        marks = np.maximum.reduceat(standings, np.arange(0, len(standings), -(-len(standings) // (across * height))))
        rows = (marks[start : start + across] for start in range(0, len(marks), across))
        styles = [inks.faint, inks.bad, inks.primary]
        return [runs((" " * (spacing - 1)).join(_GLYPHS[row].tolist()), row.repeat(spacing), styles) for row in rows]
