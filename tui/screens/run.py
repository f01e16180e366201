"""The dashboard: how is it going?"""

from textual.app import ComposeResult
from textual.containers import Grid

from ...scenarios.run import Frame
from ..widgets.cases import CasesPanel
from ..widgets.charts import DiversityPanel, ErrorPanel, SizePanel
from ..widgets.events import EventsPanel
from ..widgets.panel import Panel
from .base import SessionScreen


class RunScreen(SessionScreen):
    def body(self) -> ComposeResult:
        with Grid(id="charts"):
            yield ErrorPanel(self.session)
            yield DiversityPanel(self.session)
            yield SizePanel(self.session)
        yield CasesPanel(self.session)
        yield EventsPanel(self.session)

    def show(self, frame: Frame) -> None:
        for panel in self.walk_children():
            if isinstance(panel, Panel):
                panel.show(frame)

    def action_leave(self) -> None:
        self.session.pause()
        super().action_leave()
