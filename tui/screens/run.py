"""The dashboard: how is it going?"""

from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Grid
from textual.content import Content

from ...scenarios.inspection.fits import Fit, FrontRow, best_so_far, fit_of, front_rows
from ...scenarios.inspection.programs import Chosen
from ...scenarios.runs.run import Frame
from ..sessions.follower import Follower, best_follower
from ..sessions.session import Session
from ..text import printable
from ..widgets.base.panel import Panel
from ..widgets.fit import FitPanel, FrontTable
from ..widgets.run.brief import Brief
from ..widgets.run.cases import CasesPanel
from ..widgets.run.charts import ErrorPanel, ScorePanel, SizePanel
from ..widgets.run.diversity import DiversityPanel
from ..widgets.run.events import EventsPanel
from ..widgets.run.measures import MeasuresPanel
from ..widgets.run.specialists import SpecialistsPanel
from .session import SessionScreen

_SHARE_OF_A_RUN = 0.2
"""For the fit, which changes most at the start and then costs next to nothing."""


class RunScreen(SessionScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("s", "open('specialist')", "specialist", tooltip="Follow a specialist: its cases and its children"),
        Binding("e", "open('editor')", "edit", show=False, tooltip="Write a program, and see its errors as you type"),
    ]
    way_out = "quit"

    def __init__(self, session: Session, zoomed: str | None = None) -> None:
        """`zoomed` is the heading of a panel that fills the screen at first."""
        super().__init__(session)
        self._zoomed = zoomed
        self._best = best_follower(session)
        self._brief = Brief(session.scenario)
        kinds = SpecialistsPanel, DiversityPanel, CasesPanel, EventsPanel
        self._panels: list[Panel] = [ErrorPanel(session), SizePanel(session, self._best)]
        self._panels += [kind(session) for kind in kinds]
        if session.scenario.extra_measures:
            self._panels.insert(-1, MeasuresPanel(session))

    def body(self) -> ComposeResult:
        yield self._brief
        yield from self._views()

    def _views(self) -> ComposeResult:
        yield Grid(*self._panels[:4], id="charts")
        yield from self._panels[4:]

    def on_mount(self) -> None:
        for panel in self._panels:
            if panel.heading.lower() == self._zoomed:
                self.maximized = panel.focus()

    def show(self, frame: Frame) -> None:
        self._brief.show(self._best.latest(), frame.generation.number, self._best.failure)
        for panel in self._panels:
            panel.show(frame)

    def action_leave(self) -> None:
        if not self.session.task:
            self.session.pause()
        super().action_leave()


class FittedRunScreen(RunScreen):
    """For a regression or a classification. Its fit takes turns with the usual panels."""

    AUTO_FOCUS = "FitPanel"
    DEFAULT_CSS = """
    FittedRunScreen #fitting { grid-size: 2 2; grid-columns: 3fr 2fr; height: 1fr; }
    FittedRunScreen #fitting > * { width: 1fr; height: 1fr; }
    FittedRunScreen FitPanel { row-span: 2; }
    FittedRunScreen.-search #fitting, FittedRunScreen.-fit #charts, FittedRunScreen.-fit CasesPanel { display: none; }
    FittedRunScreen.-fit MeasuresPanel { display: none; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("v", "other_view", "fit/search", tooltip="Switch between the fit and the panels on the search"),
    ]

    def __init__(self, session: Session, zoomed: str | None = None) -> None:
        super().__init__(session, zoomed)
        scenario = session.scenario
        self._fit, self._score, self._front = FitPanel(scenario), ScorePanel(session), FrontTable(scenario)
        self._gathered: tuple[object, tuple[list[FrontRow], Fit, str]] | None = None
        self._follow(None)
        self.add_class("-search" if zoomed else "-fit")

    def _views(self) -> ComposeResult:
        yield Grid(self._fit, self._score, self._front, id="fitting")
        yield from super()._views()

    def _follow(self, place: int | None) -> None:
        self._place, self._follower = place, Follower(self.session, partial(self._gather, place), _SHARE_OF_A_RUN)

    def _gather(self, place: int | None, frame: Frame) -> tuple[list[FrontRow], Fit, str]:
        """The front, and the fit of the program at a place on it, or else of the best."""
        scenario, generation, is_last = self.session.scenario, frame.generation, frame.stopped is not None
        subject = generation.front, generation.solution, is_last, place
        if self._gathered is None or self._gathered[0] != subject:
            rows = front_rows(scenario, generation, is_last)
            if place is None:
                found = best_so_far(scenario, generation, is_last)
                whose = f"the best{' so far' * (not is_last)}, {found.origin}"
            else:
                found, size, _ = rows[min(place, len(rows) - 1)]
                whose = f"size {size} on the front"
            self._gathered = subject, (rows, fit_of(scenario.evaluator, found.program), whose)
        return self._gathered[1]

    def show(self, frame: Frame) -> None:
        if self.has_class("-search"):
            return super().show(frame)
        if (place := self._front.cursor if self.focused is self._front else None) != self._place:
            self._follower.cancel()
            self._follow(place)
        if gathered := self._follower.latest():
            self._front.show(gathered[0])
            self._fit.show(*gathered[1:])
        if self._follower.failure:
            self._fit.border_subtitle = Content(printable(self._follower.failure))
        self._score.show(frame)
        return self._panels[-1].show(frame)

    def subject(self) -> Chosen | None:
        front, frame = self._front, self.session.frame
        is_picked = self.focused is front and front.rows
        return (frame.generation, front.rows[front.cursor].found) if frame and is_picked else None

    def on_descendant_focus(self) -> None:
        self.redraw()

    def on_table_moved(self) -> None:
        self.redraw()

    def on_table_chosen(self) -> None:
        self.action_inspect()

    def action_other_view(self) -> None:
        self.minimize()
        self.toggle_class("-fit", "-search")
        (self._fit if self.has_class("-fit") else self._panels[0]).focus()
        self.redraw()


def dashboard(session: Session, zoomed: str | None = None) -> RunScreen:
    return (FittedRunScreen if session.scenario.problem.is_fitted else RunScreen)(session, zoomed)
