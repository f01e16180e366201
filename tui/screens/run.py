"""The dashboard: how is it going?"""

from textual.app import ComposeResult
from textual.containers import Grid

from ...scenarios.runs.run import Frame
from ..sessions.session import Session
from ..widgets.run.cases import CasesPanel
from ..widgets.run.charts import DiversityPanel, ErrorPanel, SizePanel
from ..widgets.run.events import EventsPanel
from ..widgets.run.specialists import SpecialistsPanel
from .session import SessionScreen


class RunScreen(SessionScreen):
    way_out = "quit"

    def __init__(self, session: Session, zoomed: str | None = None) -> None:
        """`zoomed` is the heading of a panel that fills the screen at first."""
        super().__init__(session)
        self._zoomed = zoomed
        kinds = ErrorPanel, DiversityPanel, SpecialistsPanel, SizePanel, CasesPanel, EventsPanel
        self._panels = [kind(session) for kind in kinds]

    def body(self) -> ComposeResult:
        yield Grid(*self._panels[:4], id="charts")
        yield from self._panels[4:]

    def on_mount(self) -> None:
        for panel in self._panels:
            if panel.heading.lower() == self._zoomed:
                self.maximized = panel.focus()

    def show(self, frame: Frame) -> None:
        for panel in self._panels:
            panel.show(frame)

    def action_leave(self) -> None:
        if not self.session.task:
            self.session.pause()
        super().action_leave()
