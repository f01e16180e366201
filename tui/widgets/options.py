"""Short lists to choose from."""

from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import OptionList


class Options(OptionList):
    """Page keys go to the ends. Textual's own paging raises in a list that has no room or is not laid out yet."""

    def action_page_up(self) -> None:
        self.action_first()

    def action_page_down(self) -> None:
        self.action_last()


@dataclass(frozen=True)
class Item:
    source: str | Path
    line: Content
    title: str
    about: str


class Shelf(Options):
    """The first click chooses an item, and the second opens it."""

    DEFAULT_CLASSES = "box"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "select", "open", tooltip="Open the chosen item")]

    def __init__(self, heading: str, help: str) -> None:
        super().__init__(id=heading.split()[0].lower())
        self.heading = self.border_title = heading
        self.help = help
        self.items: list[Item] = []
        self._clicked: int | None = None

    @property
    def item(self) -> Item | None:
        return self.items[self.highlighted] if self.items and self.highlighted is not None else None

    def fill(self, items: list[Item], stay: bool = False) -> None:
        """With `stay`, the cursor keeps to its item."""
        if items != self.items or not items:
            chosen = self.item.source if stay and self.item else None
            self.items, self.can_focus = items, bool(items)
            self.set_options([item.line for item in items] or [Content.styled(" None yet.", "$text-muted")])
            self.highlighted = next((at for at, it in enumerate(items) if it.source == chosen), 0) if items else None

    def on_click(self, event: events.Click) -> None:
        event.prevent_default()
        if self.items and (row := event.style.meta.get("option")) is not None:
            if row == self._clicked == self.highlighted:
                self.action_select()
            self.highlighted = self._clicked = row
