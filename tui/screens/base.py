"""What every screen has, with or without a run: help, a panel that fills the screen, and the footer."""

from abc import abstractmethod
from typing import ClassVar, cast

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalGroup
from textual.screen import Screen

from ..dialogs.keys import HelpDialog
from ..widgets.chrome.key_bar import KeyBar
from ..widgets.chrome.lesson_box import LessonBox
from ..workspace import Workspace

PACE_KEYS = [
    Binding("plus,equals_sign", "pace(1)", "faster", show=False, tooltip="Run faster, up to full speed"),
    Binding("minus", "pace(-1)", "slower", show=False, tooltip="Run more slowly, to watch each generation"),
]
_POLL_SECONDS = 0.25


class BaseScreen(Screen[None]):
    """A subclass gives `body`. Each of its bindings that has a tooltip is in the help and the command palette."""

    ALLOW_IN_MAXIMIZED_VIEW = ".-chrome"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("z", "zoom", "zoom", tooltip="Let the focused panel fill the screen, or put it back"),
        Binding("question_mark", "help", "help", tooltip="Explain the focused panel, and list the keys"),
        Binding("escape", "leave", "leave", tooltip="Go to the screen before"),
    ]
    general: ClassVar[list[BindingType]] = BINDINGS
    """The bindings that give way to a subclass's own in a narrow footer."""

    shows_lesson = True
    way_out = "leave"

    @property
    def lexiscope(self) -> Workspace:
        return cast(Workspace, self.app)

    @abstractmethod
    def body(self) -> ComposeResult: ...

    def header(self) -> ComposeResult:
        yield from ()

    def compose(self) -> ComposeResult:
        yield VerticalGroup(*self.header(), id="header", classes="-chrome")
        yield from self.body()
        general = Binding.make_bindings([*self.general, *BaseScreen.BINDINGS, *self.app.BINDINGS])
        with VerticalGroup(id="footer", classes="-chrome"):
            if self.shows_lesson and (player := self.lexiscope.lesson):
                self.add_class("-in-lesson")
                yield LessonBox(player)
            yield KeyBar({(binding.key, binding.action) for binding in general}, self.way_out)

    def poll(self) -> None:
        """Show whatever has changed in a run or a race, if the screen is in view."""

    def last_word(self) -> str | None:
        """Keep whatever would be lost with the screen, and say where it is."""
        return None

    def on_mount(self) -> None:
        self.set_interval(_POLL_SECONDS, self.poll)

    def on_rested(self) -> None:
        self.poll()

    def action_zoom(self) -> None:
        if self.maximized:
            self.minimize()
        elif self.focused:
            boxes = (box for box in self.query(".box") if box in self.focused.ancestors_with_self)
            self.maximized = next(boxes, self.focused)

    def action_help(self) -> None:
        self.app.push_screen(HelpDialog(self))

    def action_leave(self) -> None:
        if self.is_active and len(self.app.screen_stack) > 1:
            self.app.pop_screen()
