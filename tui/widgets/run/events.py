"""The dashboard's log of what has happened. It is read from the series, so it suits any frame."""

from bisect import bisect_right
from collections.abc import Iterator
from typing import ClassVar, NamedTuple

import numpy as np
from rich.segment import Segment
from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content

from ....engine.kernels.arrays import Ints
from ....scenarios.inspection.numbers import figure
from ....scenarios.records.series import new_bests_in, sweeps_in
from ....scenarios.runs.run import Frame
from ...drawing.lines import Line, fit
from ...sessions.session import Session
from ...text import printable
from ...themes import Ink, Inks, verdict_ink
from ..base.panel import Panel

_ENDINGS = {"generations": "reached the last generation", "evaluations": "the budget of evaluations is spent"}
_BRIEF_CAUSES = {
    "unsampled": "no passer was run on it, and none was selected",
    "unselected": "a passer was run on it, but none was selected",
    "broken": "a passer was selected, but no child kept the pass",
}


class Event(NamedTuple):
    generation: int
    text: str
    ink: Ink


def _sweeps_between(others: list[Event], sweeps: Ints) -> Iterator[Event]:
    """Sweeps with nothing else between them share a line, or they would crowd out the rest."""
    for spell in np.split(sweeps, np.searchsorted(sweeps, sorted(event.generation for event in others), "right")):
        if len(spell):
            what = "sweep" if len(spell) == 1 else f"{len(spell):,} sweeps since gen {spell[0]:,}"
            yield Event(int(spell[-1]), f"▾ {what}: everybody has a newer common ancestor", "secondary")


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
        sampled = frame.generation.errors is None and every != 1
        coverage = f" bests and lost cases: checked {f'every {every:,} generations' if every else 'when stepping'}"
        return Content(coverage * sampled), Content(printable(f"recorded as {out.name}") if out else "not recorded")

    def draw(self, frame: Frame, width: int, height: int, inks: Inks) -> list[Line]:
        found = self._latest(frame, height + self._skipped, brief=width < 100)
        self._listed = found[:height]
        margin = len(f" gen {self._listed[-1].generation:,}  ")
        return [
            [
                Segment(f" gen {number:,}".ljust(margin), inks.muted),
                Segment(fit(text, max(width - margin, 0)), getattr(inks, ink)),
            ]
            for number, text, ink in self._listed
        ]

    def _latest(self, frame: Frame, count: int, brief: bool = False) -> list[Event]:
        generation, series = frame.generation, self.session.run.series
        number = generation.number
        found = [
            Event(0, f"{len(generation.programs):,} random programs; space runs, and n makes one generation", "text")
        ]
        recorded = bisect_right(series.losses, number - bool(frame.losses), key=lambda loss: loss.generation)
        for loss in [*series.losses[max(recorded - count, 0) : recorded], *frame.losses]:
            cause = _BRIEF_CAUSES[loss.cause] if brief else loss.explanation
            found.append(Event(loss.generation, f"× case {loss.case} lost: {cause}", "bad"))
        bests, lowest = new_bests_in(series, number)
        for when in bests[-count:].tolist():
            text = f"↓ new best: total error {figure(lowest[when])}, down from {figure(lowest[when - 1])}"
            found.append(Event(when, text, "text"))
        if solution := generation.solution:
            verdict = self.session.verdict
            text = (
                f"{verdict.label}: program {solution.index} {'passes every training case' if brief else verdict.reason}"
            )
            text += "; i shows it" * (solution.generation == number)
            found.append(Event(solution.generation, text, verdict_ink(verdict)))
        if frame.stopped in _ENDINGS:
            found.append(Event(number, f"■ {_ENDINGS[frame.stopped]}; i shows the best program", "accent"))
        found = [*_sweeps_between(found, sweeps_in(series, number)), *found]
        return sorted(found, key=lambda event: event.generation)[-count:]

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
