"""What every screen on a session shares: the keys that drive the run, the status line and the polling."""

from abc import abstractmethod
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.message import Message
from textual.screen import Screen
from textual.widgets import Footer

from ...scenarios.run import Frame
from ..session import Session
from ..widgets.status import Notice, StatusLine

_POLL_SECONDS = 0.25


class SessionScreen(Screen[None]):
    """A subclass gives `body` and `show`. Only the screen in front is ever asked to show a frame."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "play_or_pause", "run/pause", tooltip="Run at full speed, or pause"),
        Binding("n", "step", "step", tooltip="Make one more generation"),
        Binding("p", "population", "population", tooltip="List every program of this generation"),
        Binding("i", "inspect", "inspect", tooltip="Open a program beside its simplified form"),
        Binding("escape", "leave", "back", tooltip="Go to the screen before"),
    ]

    class Rested(Message, bubble=False):
        """The engine has done all that was asked of it."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self._shown = -1
        self._status, self._notice = StatusLine(session), Notice(session)

    @abstractmethod
    def body(self) -> ComposeResult: ...

    @abstractmethod
    def show(self, frame: Frame) -> None:
        """Bring the widgets up to date. While the run goes on, the time spent here is taken from it."""

    def compose(self) -> ComposeResult:
        yield self._status
        yield self._notice
        yield from self.body()
        yield Footer(compact=True, show_command_palette=False)

    def on_mount(self) -> None:
        self.set_interval(_POLL_SECONDS, self.poll)

    def on_screen_resume(self) -> None:
        self.session.on_rest = lambda: self.post_message(self.Rested())
        self.redraw()

    def on_session_screen_rested(self) -> None:
        self.poll()

    def poll(self) -> None:
        if self.session.version != self._shown and self.is_current:
            self.redraw()

    def redraw(self) -> None:
        self._shown = self.session.version
        self._status.show()
        self._notice.show()
        if frame := self.session.frame:
            self.show(frame)

    def action_play_or_pause(self) -> None:
        if self.session.running:
            self.session.pause()
        else:
            self.session.play()
        self._status.show()

    def action_step(self) -> None:
        self.session.step()

    def action_population(self) -> None:
        from .population import PopulationScreen

        self.go_to(PopulationScreen(self.session))

    def action_inspect(self) -> None:
        from .program import ProgramScreen

        self.go_to(ProgramScreen(self.session))

    def action_leave(self) -> None:
        self.app.pop_screen()

    def go_to(self, screen: "SessionScreen") -> None:
        """Open a screen, or go back to the one of its kind that is already open."""
        kinds = [type(opened) for opened in self.app.screen_stack]
        if type(screen) not in kinds:
            self.app.push_screen(screen)
            return
        for _ in kinds[kinds.index(type(screen)) + 1 :]:
            self.app.pop_screen()
