"""Small questions: which generation, and which of a few things."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.containers import VerticalGroup
from textual.content import Content
from textual.widgets import Input, OptionList, Static

from ..plain import printable
from ..widgets.options import Options
from .dialog import Answer, Dialog

if TYPE_CHECKING:
    from ..sessions.goals import Happening
    from ..sessions.session import Session


class Menu(Dialog[Answer]):
    def __init__(self, title: str, options: Sequence[tuple[Answer, str, str]]) -> None:
        """Each option is an answer, its name and a remark."""
        super().__init__()
        self._heading, self._options = title, options

    def compose(self) -> ComposeResult:
        width = max(len(name) for _, name, _ in self._options) + 2
        lines = [
            Content.assemble((printable(name).ljust(width), "bold"), " ".join(printable(remark).split()))
            for _, name, remark in self._options
        ]
        menu = Options(*lines, classes="box dialog")
        menu.border_title, menu.border_subtitle = Content(self._heading), "↑↓ enter · esc closes"
        yield menu

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.answer(self._options[event.option_index][0])


def until_menu(session: "Session") -> "Menu[Happening]":
    options: list[tuple[Happening, str, str]] = [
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
