"""One generation, taken phase by phase."""

from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Grid
from textual.content import Content
from textual.widgets import Static

from ...scenarios.runs.run import Frame
from ..sessions.session import Session
from ..widgets.phases import EvaluatePanel, SamplePanel, SelectPanel, VaryPanel
from .session import SessionScreen


class PhasesScreen(SessionScreen):
    """A generation is made whole; this shows its phases in turn, all four at once where there is room."""

    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("N,right", "turn(1)", "next phase", tooltip="Show the next phase; after the last, the next generation"),
        Binding("left", "turn(-1)", "previous", tooltip="Show the phase before"),
    ]

    def __init__(self, session: Session, phase: int = 0) -> None:
        super().__init__(session)
        self._phase = phase
        self._panels = [kind(session) for kind in (SamplePanel, EvaluatePanel, SelectPanel, VaryPanel)]
        self._trail = Static(id="trail")
        self._leaving_generation: int | None = None

    def body(self) -> ComposeResult:
        yield self._trail
        yield Grid(*self._panels, id="phases")

    def show(self, frame: Frame) -> None:
        if self._leaving_generation not in (None, frame.generation.number):
            self._phase, self._leaving_generation = 0, None
        steps = []
        for index, panel in enumerate(self._panels):
            panel.reached = index <= self._phase
            panel.set_class(index == self._phase, "-current")
            panel.show(frame)
            style = "bold reverse" if index == self._phase else "" if panel.reached else "$text-muted"
            name = f"▸{panel.heading}" if index == self._phase else f" {panel.heading}"
            steps.append(Content.styled(f"{name} ", f"{style} @click=screen.go({index})"))
        self._trail.update(Content(" → ").join(steps), layout=False)
        if self.focused is not self._panels[self._phase]:
            self.set_focus(self._panels[self._phase])

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        if event.widget is self.focused and event.widget in self._panels:
            self.action_go(self._panels.index(event.widget))

    def action_turn(self, steps: int) -> None:
        if self._phase + steps < len(self._panels):
            self.action_go(max(self._phase + steps, 0))
        elif (frame := self.session.frame) and self.session.can_advance:
            self._leaving_generation = frame.generation.number
            self.session.step()

    def action_go(self, phase: int) -> None:
        if phase != self._phase:
            self._phase = phase
            self.maximized = self.maximized and self._panels[phase]
            self.redraw()

    def hand_on(self, name: str, *arguments: object) -> None:
        """There is no subject here, so a screen that is open keeps its own."""
        self.action_open(name)
