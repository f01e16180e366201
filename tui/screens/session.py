"""What every screen on a session shares: the keys that drive the run and open other screens, and the status line."""

from abc import abstractmethod
from importlib import import_module
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from ...scenarios.inspection.goals import EventKind, next_event
from ...scenarios.runs.run import Frame
from ..dialogs.running import GenerationDialog, until_menu
from ..dialogs.settings import SettingsDialog
from ..sessions.session import Session
from ..widgets.chrome.status import Notice, StatusLine
from .base import BaseScreen
from .live import PACE_KEYS, LiveScreen


class SessionScreen(LiveScreen):
    """A subclass gives `body` and `show`. Only the screen in front is ever asked to show a frame."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "play_or_pause", "run/pause", tooltip="Run, or pause"),
        Binding("n", "step", "next gen", tooltip="Go on by one generation"),
        Binding("i", "inspect", "inspect", tooltip="Open a program beside its simplified form"),
        Binding("w", "why", "why", tooltip="Replay a selection case by case: why was that parent chosen?"),
        Binding("p", "population", "population", tooltip="List every program of this generation"),
        Binding("b", "back", "rewind", tooltip="Rewind by one generation"),
        Binding("f", "fork", "fork", tooltip="Start a new run from this generation, with other settings"),
        Binding("c", "compare", "compare", tooltip="Race this run against others on shared charts"),
        Binding("t", "family_tree", "tree", tooltip="Show the family tree of the living programs"),
        Binding("d", "debugger", "debug", tooltip="Step through one program on one case"),
        Binding("l", "lab", "lab", tooltip="Try selection schemes on a small error matrix"),
        Binding("N", "phase", "by phase", tooltip="Take a generation phase by phase: sample, evaluate, select, vary"),
        Binding("g", "generation", "go to", tooltip="Rewind to a generation, or run on to it"),
        Binding("u", "until", "until", tooltip="Run until a new best, a lost case, a sweep or a solution"),
        *PACE_KEYS,
    ]
    general = BINDINGS

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self._shown = -1
        self._status, self._notice = StatusLine(session), Notice(session)

    @abstractmethod
    def show(self, frame: Frame) -> None:
        """Bring the widgets up to date. While the run goes on, the time spent here is taken from it."""

    def header(self) -> ComposeResult:
        yield self._status
        yield self._notice

    def on_screen_resume(self) -> None:
        self.lexiscope.current = self.session
        self.redraw()

    def poll(self) -> None:
        if (self.session.version != self._shown or self.session.task or self.session.compiling) and self.is_current:
            self.redraw()

    def redraw(self) -> None:
        self._shown = self.session.version
        self._status.show()
        self._notice.show()
        if frame := self.session.frame:
            self.show(frame)
            self.session.look_closer()

    def action_play_or_pause(self) -> None:
        if self.session.running:
            self.session.pause()
        else:
            self.session.play()
        self._status.show()

    def action_step(self) -> None:
        self.session.step()

    def action_back(self) -> None:
        self.session.back()

    def action_pace(self, steps: int) -> None:
        self.session.change_pace(steps)

    def action_generation(self) -> None:
        if self.session.frame:
            GenerationDialog(self.session).ask(self.app, self.session.go_to)

    def action_until(self) -> None:
        def run_until(what: EventKind) -> None:
            if frame := self.session.frame:
                self.session.play(next_event(what, self.session.run, frame))

        if self.session.frame:
            until_menu(self.session).ask(self.app, run_until)

    def action_fork(self) -> None:
        if (frame := self.session.frame) and self.session.run.cannot_recompute:
            self.notify("This record cannot be recomputed, so it cannot be forked.", severity="warning")
        elif frame:
            self.session.pause()
            form = SettingsDialog.for_variation(
                self.session.scenario, f"Fork at generation {frame.generation.number:,}"
            )
            form.ask(self.app, lambda it: self.lexiscope.fork(self.session, frame, it.overrides))

    def action_compare(self) -> None:
        self.session.pause()
        self.lexiscope.compare(self.session)

    def action_phase(self) -> None:
        self.session.pause()
        self._open("phases")

    def action_leave(self) -> None:
        if task := self.session.task:
            task.cancel()
        else:
            super().action_leave()

    def action_population(self) -> None:
        self._open("population")

    def action_inspect(self) -> None:
        self._open("program")

    def action_debugger(self) -> None:
        self._open("debugger")

    def action_why(self) -> None:
        self._open("selection")

    def action_lab(self) -> None:
        self._open("lab")

    def action_family_tree(self) -> None:
        self._open("family_tree")

    def _open(self, name: str) -> None:
        self.go_to(session_screen(name, self.session))


def session_screen(name: str, session: Session, **options: object) -> BaseScreen:
    """The screen in the module of that name. Those modules import this one, so they are imported late."""
    kind = getattr(import_module(f".{name}", __package__), f"{name.title().replace('_', '')}Screen")
    screen: BaseScreen = kind(session, **options)
    return screen
