"""The command palette: every action of the screen behind it, found by typing."""

from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import ActiveBinding, Binding, BindingType
from textual.containers import VerticalGroup
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Input, OptionList

from ..widgets.base.options import Options
from ..widgets.chrome.key_bar import one_an_action
from .base import Dialog


class Palette(Dialog[ActiveBinding]):
    """Textual's own reads names as markup, and raises if keys come faster than it can open and close."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("down", "move(1)"), Binding("up", "move(-1)")]

    def __init__(self, screen: Screen[Any]) -> None:
        super().__init__()
        self._keys = one_an_action(screen, lambda binding: binding.tooltip and binding.action != "palette")
        self._found = self._keys
        self._list = Options(compact=True)
        self._list.can_focus = False

    def compose(self) -> ComposeResult:
        with VerticalGroup(classes="box dialog") as box:
            box.border_title, box.border_subtitle = "Commands", "↑↓ enter · esc closes"
            yield Input(placeholder="type to search", compact=True)
            yield self._list

    def on_mount(self) -> None:
        self._search("")

    def on_input_changed(self, event: Input.Changed) -> None:
        self._search(event.value.casefold())

    def _search(self, query: str) -> None:
        def matches(binding: Binding) -> bool:
            return all(word in f"{binding.description} {binding.tooltip}".casefold() for word in query.split())

        found = [key for key in self._keys if matches(key.binding)]
        self._found = sorted(found, key=lambda key: not key.binding.description.startswith(query))
        self._list.set_options([self._line(key.binding) for key in self._found])
        self._list.highlighted = 0 if found else None

    def _line(self, binding: Binding) -> Content:
        return Content.assemble(
            f"{self.app.get_key_display(binding):>6}  ", (f"{binding.description:13} ", "bold"), binding.tooltip
        )

    def action_move(self, steps: int) -> None:
        if self._found:
            self._list.highlighted = ((self._list.highlighted or 0) + steps) % len(self._found)

    def on_input_submitted(self) -> None:
        self._list.action_select()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if event.option_index < len(self._found):
            self.answer(self._found[event.option_index])
