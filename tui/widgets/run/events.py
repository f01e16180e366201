"""The dashboard's log of what has happened."""

from typing import ClassVar

from rich.segment import Segment
from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content

from ....scenarios.inspection.events import Event, latest_events
from ....scenarios.runs.run import Frame
from ...drawing.lines import Line, fit
from ...sessions.session import Session
from ...text import printable
from ...themes import Ink, Inks, verdict_ink
from ..base.panel import Panel

_INKS: dict[str, Ink] = {"lost case": "bad", "sweep": "secondary", "end": "accent"}
_HINTS = {"start": "; space runs, and n makes one generation", "end": "; i shows the best program"}


class EventsPanel(Panel):
    heading = "Events"
    help = (
        "What has happened in the run, the newest last. A new best is a total error below any measured before. A case "
        "is lost when somebody passed it in one generation and nobody does in the next. A sweep is a change in the "
        "most recent ancestor of everybody alive. Under sampling, new bests and lost cases are seen only in the "
        "generations that are measured; stepping, and running until one, measure them all. A double click rewinds to "
        "an event."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "look_back(1)", "earlier", show=False, tooltip="Show earlier events"),
        Binding("down", "look_back(-1)", "later", show=False, tooltip="Show later events"),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._skipped = 0
        self._listed: list[Event] = []

    def subject(self, frame: Frame) -> object:
        return frame, self._skipped

    def captions(self, frame: Frame) -> tuple[Content, Content]:
        out, every = self.session.run.out, self.session.scenario.settings.measures.every
        task = self.session.scenario.problem.task
        sampled = frame.generation.errors is None and every != 1 and task != "regression"
        what = "bests and lost cases" if task == "exact" else "lost cases"
        coverage = f" {what}: checked {f'every {every:,} generations' if every else 'when stepping'}"
        return Content(coverage * sampled), Content(printable(f"recorded as {out.name}") if out else "not recorded")

    def draw(self, frame: Frame, width: int, height: int, inks: Inks) -> list[Line]:
        found = self._latest(frame, height + self._skipped, brief=width < 100)
        self._listed = found[:height]
        margin = len(f" gen {self._listed[-1].generation:,}  ")
        lines = []
        for number, text, kind in self._listed:
            ink = verdict_ink(self.session.verdict) if kind == "solution" else _INKS.get(kind, "text")
            text += "; i shows it" if (kind, number) == ("solution", frame.generation.number) else _HINTS.get(kind, "")
            when = Segment(f" gen {number:,}".ljust(margin), inks.muted)
            lines.append([when, Segment(fit(text, max(width - margin, 0)), getattr(inks, ink))])
        return lines

    def _latest(self, frame: Frame, count: int, brief: bool = False) -> list[Event]:
        return latest_events(self.session.run, frame, count, brief, self.session.verdict)

    def action_look_back(self, steps: int) -> None:
        if self.frame:
            height = self.size.height
            self._skipped = max(len(self._latest(self.frame, max(height + self._skipped + steps, 1))) - height, 0)
            self.show(self.frame)

    def on_mouse_scroll_up(self) -> None:
        self.action_look_back(1)

    def on_mouse_scroll_down(self) -> None:
        self.action_look_back(-1)

    def on_blur(self) -> None:
        self.action_look_back(-self._skipped)

    def on_click(self, click: events.Click) -> None:
        if click.chain == 2 and (at := click.get_content_offset(self)) is not None and at.y < len(self._listed):
            self.session.go_to(self._listed[at.y].generation)
