"""The dashboard's log of what has happened. It is read from the series, so it suits any frame."""

import numpy as np
from rich.segment import Segment
from textual.content import Content

from ...scenarios.run import Frame
from ..plain import figure, printable
from ..themes import Inks
from .lines import Line, fit
from .panel import Panel

_ENDINGS = {"generations": "reached the last generation", "evaluations": "the budget of evaluations is spent"}


class EventsPanel(Panel):
    heading = "Events"
    help = (
        "What has happened in the run, the newest last. A new best is a total error below that of any earlier program."
    )

    def captions(self, frame: Frame) -> tuple[Content, Content]:
        out = self.session.run.out
        return Content(), Content(printable(f"recorded as {out.name}") if out else "not recorded")

    def draw(self, frame: Frame, width: int, height: int, inks: Inks) -> list[Line]:
        generation = frame.generation
        events = [
            (0, f"{len(generation.programs):,} random programs; space runs, and n makes one generation", inks.text)
        ]
        records = np.fmin.accumulate(self.session.run.series.column("best_error", generation.number))
        for before in np.flatnonzero(records[1:] < records[:-1])[-height:].tolist():
            text = f"new best: total error {figure(records[before + 1])}, down from {figure(records[before])}"
            events.append((before + 1, text, inks.text))
        if solution := generation.solution:
            hint = "; i shows it" if solution.generation == generation.number else ""
            events.append((solution.generation, f"✓ program {solution.index} is a solution{hint}", inks.good))
        if frame.stopped in _ENDINGS:
            events.append((generation.number, f"{_ENDINGS[frame.stopped]}; i shows the best program", inks.accent))
        events = sorted(events, key=lambda event: event[0])[-height:]
        margin = len(f" gen {events[-1][0]:,}  ")
        return [
            [Segment(f" gen {number:,}".ljust(margin), inks.muted), Segment(fit(text, max(width - margin, 0)), style)]
            for number, text, style in events
        ]
