"""The text of programs, with completion."""

from typing import ClassVar

from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import Static, TextArea
from textual.widgets.text_area import Location

from ...engine.explanation.listings import has_exact_form
from ...engine.language import Language
from ...scenarios.inspection.editing import Completer, Hint
from ..text import printable

DEBUG = Binding("ctrl+d", "screen.debugger()", "debug", tooltip="Step through it on the case under the cursor")
"""The text area has it too, in place of its own, which deletes."""
_MOST_NAMES = 20


class ProgramText(TextArea):
    DEFAULT_CLASSES = "box"
    DEFAULT_CSS = """
    ProgramText.box { width: 1fr; height: 1fr; padding: 0; }
    ProgramText .text-area--suggestion, ProgramText .text-area--placeholder { color: $foreground 55%; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        DEBUG,
        Binding("ctrl+n", "other_word", "next word", show=False, tooltip="Choose the next of the words on offer"),
        Binding("ctrl+z", "undo", "undo", show=False, tooltip="Undo the last change, or a simplification"),
        Binding("ctrl+y", "redo", "redo", show=False, tooltip="Make the change again"),
    ]
    heading = "Editor"
    help = (
        "Type or paste programs, with a blank line between two. The one at the cursor runs on every case as you type. "
        "Tab completes any part of an instruction's name, and the line below says what the instruction does. Letters "
        "only type here; on the cases they are the app's keys again. Text that is not saved when you quit is kept in "
        "a file of its own."
    )

    def __init__(self, text: str, language: Language) -> None:
        self._completer, self._hint, self._choice = Completer(language), Hint("", []), 0
        self.advice = Static(id="hint")
        """The help for the word at the cursor, which the screen places."""
        example = "a line such as Add r1 r2 r3" if has_exact_form(language) else "such as (in1 1 integer_add)"
        super().__init__(text, show_line_numbers=True, placeholder=f"Type or paste a program, {example}")
        self.cursor_blink = False

    @property
    def offset_of_cursor(self) -> int:
        row, column = self.cursor_location
        return sum(len(line) + 1 for line in self.document.lines[:row]) + column

    def replace_span(self, span: tuple[int, int], text: str) -> None:
        """As one step of the undo history."""
        start, end = map(self._location, span)
        self.history.checkpoint()
        self.replace(text, start, end)
        self.history.checkpoint()
        self.move_cursor(start)

    def _location(self, offset: int) -> Location:
        before = self.text[:offset]
        return before.count("\n"), offset - before.rfind("\n") - 1

    def get_line(self, line_index: int) -> Text:
        return Text(printable(self.document.get_line(line_index)), end="", no_wrap=True)

    def update_suggestion(self) -> None:
        row, column = self.cursor_location
        hint = self._completer.hint(self.document.get_line(row), column) if self.selection.is_empty else Hint("", [])
        self._hint, self._choice = hint, self._choice if hint == self._hint else 0
        entries = hint.entries[self._choice :] + hint.entries[: self._choice]
        name = entries[0].name if hint.typed else ""
        self.suggestion = printable(name.removeprefix(hint.typed)) if name.startswith(hint.typed) else ""
        texts = [str(it) if len(str(it)) <= self.size.width else f"{it.name}: {it.help}" for it in entries[:1]]
        lines = [Content(printable(text)) for text in texts]
        if hint.typed:
            others = printable(" ".join(entry.name for entry in entries[1:_MOST_NAMES]))
            keys = ("tab", "bold $accent"), " completes  ", ("^n " * bool(others), "bold $accent")
            lines.append(Content.assemble(*keys, (others, "$text-muted")))
        self.advice.update(Content("\n").join(lines), layout=False)

    def on_text_area_selection_changed(self) -> None:
        self.update_suggestion()

    async def on_key(self, key: events.Key) -> None:
        """Textual runs a binding only once its key has bubbled up, so on a busy machine later letters overtake it."""
        bound = None if key.is_printable else self.screen.active_bindings.get(key.key)
        if bound and bound.node is self and await self.app.run_action(bound.binding.action, self):
            key.stop().prevent_default()
        elif key.key == "tab":
            self.update_suggestion()
            if typed := self._hint.typed:
                key.stop().prevent_default()
                (row, column), name = self.cursor_location, self._hint.entries[self._choice].name
                self.replace(name, (row, column - len(typed)), (row, column), maintain_selection_offset=False)

    def action_other_word(self) -> None:
        self._choice = (self._choice + 1) % max(len(self._hint.entries), 1)
        self.update_suggestion()
