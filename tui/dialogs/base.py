"""The base of the boxes that open over a screen, and the general ones."""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar

from textual import events
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalGroup, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Input, OptionList, Static

from ..text import printable, single_line
from ..widgets.options import Options


class Dialog[Answer](ModalScreen[Answer | None]):
    """Escape, or a click beside it, closes it with no answer."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "close", "close")]

    def ask(self, app: App[Any], act: Callable[[Answer], object]) -> None:
        """Open it, and act on its answer if it gets one."""

        def receive(answer: Answer | None) -> None:
            if answer is not None:
                act(answer)

        app.push_screen(self, receive)

    def answer(self, answer: Answer | None) -> None:
        """A second key may arrive before the box has gone; only the first answer counts."""
        if self.is_active:
            self.dismiss(answer)

    def action_close(self) -> None:
        self.answer(None)

    def on_click(self, click: events.Click) -> None:
        if click.widget is self:
            self.answer(None)


class Question[Answer](Dialog[Answer]):
    """Some text, and answers to choose from. The cursor starts on the first."""

    AUTO_FOCUS = "Options"
    DEFAULT_CSS = """
    Question VerticalScroll { height: auto; max-height: 60vh; scrollbar-size-vertical: 1; }
    Question Options { margin-top: 1; background: $background; }
    """

    def __init__(self, title: str, text: str, options: Sequence[tuple[Answer | None, str]]) -> None:
        super().__init__()
        self._heading, self._text, self._options = title, text, options

    def compose(self) -> ComposeResult:
        with VerticalGroup(classes="box dialog") as box:
            box.border_title, box.border_subtitle = Content(single_line(self._heading)), "↑↓ enter · esc closes"
            yield VerticalScroll(Static(printable(self._text), markup=False))
            yield Options(*(Content.styled(f" {name}", "bold") for _, name in self._options), compact=True)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.answer(self._options[event.option_index][0])


class Menu[Answer](Dialog[Answer]):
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
