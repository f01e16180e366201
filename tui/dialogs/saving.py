"""Asks for one line of text, such as a file's name."""

from textual.app import ComposeResult
from textual.containers import VerticalGroup
from textual.widgets import Input, Static

from .base import Dialog


class TextDialog(Dialog[str]):
    def __init__(self, heading: str, advice: str, text: str, verb: str, pattern: str | None = None) -> None:
        """`verb` says what enter does. Only what matches `pattern` can be typed."""
        super().__init__()
        self._heading, self._advice, self._verb = heading, advice, verb
        self._input = Input(text, restrict=pattern, compact=True)

    def compose(self) -> ComposeResult:
        with VerticalGroup(classes="box dialog") as box:
            box.border_title, box.border_subtitle = self._heading, f"enter {self._verb} · esc closes"
            yield Static(self._advice)
            yield self._input

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.answer(event.value.strip() or None)


class NameDialog(TextDialog):
    def __init__(self, name: str) -> None:
        super().__init__("Save as", "A file in the current folder, or a path.", name, "saves")
