"""The first screen: what there is to try. It must not import the engine."""

from dataclasses import dataclass
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.message import Message
from textual.screen import Screen
from textual.widgets import Footer, OptionList, Static

from ...scenarios import library

_LOGO = """\
╷  ╭─╴╷ ╷╷╭─╮╭─╴╭─╮╭─╮╭─╴
│  ├╴ ╭┼╯│╰─╮│  │ │├─╯├╴
╰─╴╰─╴╵ ╵╵╰─╯╰─╴╰─╯╵  ╰─╴"""
_WELCOME = (
    "\n[b]Lexiscope[/], a genetic programming laboratory\n[$text-muted]Watch programs evolve, and look inside them.[/]"
)


class Shelf(OptionList):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "select", "start")]


class StartScreen(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "app.show_run", "back to the run", tooltip="Return to the run that is open")
    ]

    @dataclass
    class Chosen(Message):
        source: str

    def __init__(self) -> None:
        super().__init__(id="_default")
        self._entries = library.entries("scenarios")

    def compose(self) -> ComposeResult:
        width = max(len(entry.name) for entry in self._entries) + 2
        lines = [Content.assemble((f" {entry.name:{width}}", "bold"), entry.title) for entry in self._entries]
        with Vertical(id="welcome"):
            with Vertical(id="masthead"):
                yield Static(_LOGO, id="logo")
                yield Static(_WELCOME)
            shelf = Shelf(*lines, classes="box")
            shelf.border_title = "Scenarios"
            shelf.border_subtitle = "↑↓ choose · enter starts"
            yield shelf
            yield Static(id="about", classes="box", markup=False)
        yield Footer()

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        entry, about = self._entries[event.option_index], self.query_one("#about", Static)
        about.border_title = Content(entry.title)
        about.update(entry.description)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.post_message(self.Chosen(self._entries[event.option_index].name))
