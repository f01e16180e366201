"""Every key of the screen behind: explained in the help, and found by typing in the palette, as are terms."""

import textwrap
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import ActiveBinding, Binding, BindingType
from textual.containers import VerticalGroup, VerticalScroll
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Input, OptionList, Static

from ...scenarios.library import glossary
from ..widgets.chrome.key_bar import one_an_action
from ..widgets.options import Options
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


class Palette(Dialog[ActiveBinding]):
    """Textual's own reads names as markup, and raises if keys come faster than it can open and close."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("down", "move(1)"), Binding("up", "move(-1)")]

    def __init__(self, screen: Screen[Any]) -> None:
        super().__init__()
        self._keys = one_an_action(screen, lambda binding: binding.tooltip and binding.action != "palette")
        self._found = self._keys
        self._terms: list[str] = []
        self._definition = Static(id="definition")
        self._list = Options(compact=True)
        self._list.can_focus = False

    def compose(self) -> ComposeResult:
        with VerticalGroup(classes="box dialog") as box:
            box.border_title, box.border_subtitle = "Commands and glossary", "↑↓ enter · esc closes"
            yield Input(placeholder="type a command, a term, or glossary", compact=True)
            yield self._list
            yield self._definition

    def on_mount(self) -> None:
        self._search("")

    def on_input_changed(self, event: Input.Changed) -> None:
        self._search(event.value.casefold())

    def _search(self, query: str) -> None:
        def matches(binding: Binding) -> bool:
            return all(word in f"{binding.description} {binding.tooltip}".casefold() for word in query.split())

        found = [key for key in self._keys if matches(key.binding)]
        self._found = sorted(found, key=lambda key: not key.binding.description.startswith(query))
        terms = [
            term
            for term in glossary()
            if all(word in term.casefold() or "glossary".startswith(word) for word in query.split())
        ]
        self._terms = sorted(terms, key=lambda term: term.casefold() != query.strip())
        lines = [self._line(key.binding) for key in self._found]
        lines += [Content.assemble(("  term  ", "dim"), (f"{it:13} ", "bold"), glossary()[it]) for it in self._terms]
        self._list.set_options(lines)
        self._list.highlighted = 0 if lines else None
        self._define()

    def on_option_list_option_highlighted(self) -> None:
        self._define()

    def _define(self) -> None:
        """The term under the cursor, or else the first that was found."""
        place = (self._list.highlighted or 0) - len(self._found)
        shown = self._terms[max(place, 0) :][:1] if place >= 0 or self.query_one(Input).value else []
        self._definition.update(Content("").join(Content.assemble((f"{it}: ", "bold"), glossary()[it]) for it in shown))

    def _line(self, binding: Binding) -> Content:
        return Content.assemble(
            f"{self.app.get_key_display(binding):>6}  ", (f"{binding.description:13} ", "bold"), binding.tooltip
        )

    def action_move(self, steps: int) -> None:
        if count := self._list.option_count:
            self._list.highlighted = ((self._list.highlighted or 0) + steps) % count

    def on_input_submitted(self) -> None:
        self._list.action_select()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if event.option_index < len(self._found):
            self.answer(self._found[event.option_index])
