"""A question with a few answers to choose from."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import OptionList

from ..text import printable, single_line
from ..widgets.base.options import Options
from .base import Answer, Dialog


class Menu(Dialog[Answer]):
    def __init__(self, title: str, options: Sequence[tuple[Answer, str, str]]) -> None:
        """Each option is an answer, its name and a remark."""
        super().__init__()
        self._heading, self._options = title, options

    def compose(self) -> ComposeResult:
        width = max(len(name) for _, name, _ in self._options) + 2
        lines = [
            Content.assemble((printable(name).ljust(width), "bold"), single_line(remark))
            for _, name, remark in self._options
        ]
        menu = Options(*lines, classes="box dialog")
        menu.border_title, menu.border_subtitle = Content(self._heading), "↑↓ enter · esc closes"
        yield menu

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.answer(self._options[event.option_index][0])
