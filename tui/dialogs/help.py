"""What the focused panel shows, and every key that works on the screen."""

from typing import Any, ClassVar

from rich.table import Table
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Static

from ..themes import inks_of
from ..widgets.chrome.key_bar import one_an_action
from .base import Dialog


class HelpDialog(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("question_mark,q,enter", "close", "close")]

    def __init__(self, screen: Screen[Any]) -> None:
        super().__init__()
        nodes = (screen.focused or screen).ancestors_with_self
        self._topic = next((node for node in nodes if getattr(node, "help", None)), None)
        self._keys = [key.binding for key in one_an_action(screen, lambda binding: binding.tooltip)]

    def compose(self) -> ComposeResult:
        keys = Table.grid(padding=(0, 2))
        keys.add_column(justify="right", no_wrap=True, style=inks_of(self.app).accent)
        keys.add_row("tab", "Go to the next panel")
        for binding in self._keys:
            keys.add_row(Text(self.app.get_key_display(binding)), Text(binding.tooltip))
        with VerticalScroll(classes="box dialog") as box:
            heading = getattr(self._topic, "heading", None)
            box.border_title = Content(heading if isinstance(heading, str) else "Help")
            box.border_subtitle = "↑↓ scroll · esc closes"
            if self._topic:
                yield Static(getattr(self._topic, "help", ""), markup=False, id="explanation")
            yield Static(keys)
