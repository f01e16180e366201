"""What the focused panel shows, and every key that works on the screen."""

import textwrap
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Static

from ..widgets.chrome.key_bar import one_an_action
from .base import Dialog

_TEXT_WIDTH = 71


def _listed(keys: list[tuple[str, str]]) -> Content:
    """A Rich table would be laid out several times over, while the key waits."""
    width = max(len(key) for key, _ in keys)
    return Content("\n").join(
        Content.assemble((("" if number else key).rjust(width), "$accent"), "  ", line)
        for key, text in keys
        for number, line in enumerate(textwrap.wrap(text, _TEXT_WIDTH - width - 2))
    )


class HelpDialog(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("question_mark,q,enter", "close", "close")]

    def __init__(self, screen: Screen[Any]) -> None:
        super().__init__()
        nodes = (screen.focused or screen).ancestors_with_self
        self._topic = next((node for node in nodes if getattr(node, "help", None)), None)
        bindings = [key.binding for key in one_an_action(screen, lambda binding: binding.tooltip)]
        self._keys = [("tab", "Go to the next panel")]
        self._keys += [(screen.app.get_key_display(binding), binding.tooltip) for binding in bindings]

    def compose(self) -> ComposeResult:
        with VerticalScroll(classes="box dialog") as box:
            heading = getattr(self._topic, "heading", None)
            box.border_title = Content(heading if isinstance(heading, str) else "Help")
            box.border_subtitle = "↑↓ scroll · esc closes"
            if self._topic:
                yield Static(getattr(self._topic, "help", ""), markup=False, id="explanation")
            yield Static(_listed(self._keys))
