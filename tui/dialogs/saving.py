"""Asks for a file's name."""

from textual.app import ComposeResult
from textual.containers import VerticalGroup
from textual.widgets import Input, Static

from .base import Dialog


class NameDialog(Dialog[str]):
    def __init__(self, name: str) -> None:
        super().__init__()
        self._suggested = name

    def compose(self) -> ComposeResult:
        with VerticalGroup(classes="box dialog") as box:
            box.border_title, box.border_subtitle = "Save as", "enter saves · esc closes"
            yield Static("A file in the current folder, or a path.")
            yield Input(self._suggested, compact=True)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.answer(event.value.strip() or None)
