"""Questions about how far to run: to which generation, or until what."""

from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.containers import VerticalGroup
from textual.widgets import Input, Static

from .base import Dialog
from .menu import Menu

if TYPE_CHECKING:
    from ...scenarios.inspection.goals import EventKind
    from ..sessions.session import Session


def until_menu(session: "Session") -> "Menu[EventKind]":
    options: list[tuple[EventKind, str, str]] = [
        ("solution", "a solution", "a program passes every case"),
        ("new best", "a new best", "a total error below any so far"),
        ("lost case", "a lost case", "nobody passes a case that somebody just did"),
        ("sweep", "a sweep", "everybody alive gets a newer common ancestor"),
    ]
    return Menu("Run until", options if session.scenario.settings.measures.phylogeny else options[:-1])


class GenerationDialog(Dialog[int]):
    def __init__(self, session: "Session") -> None:
        super().__init__()
        self._session = session

    def compose(self) -> ComposeResult:
        session = self._session
        first, last = session.run.first_generation, session.last_number
        if session.run.cannot_recompute:
            advice = f"This record shows only its stored generations, from {first:,} to {last:,}."
        else:
            advice = f"From {first:,} to {last:,} rewinds." + " A later one runs on to it." * session.can_extend
        with VerticalGroup(classes="box dialog") as box:
            box.border_title, box.border_subtitle = "Go to generation", "enter goes · esc closes"
            yield Static(advice)
            yield Input(restrict=r"[0-9]{0,9}", placeholder="a number", compact=True)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.answer(int(event.value) if event.value else None)
