"""The base of the boxes that open over a screen."""

from collections.abc import Callable
from typing import Any, ClassVar, TypeVar

from textual import events
from textual.app import App
from textual.binding import Binding, BindingType
from textual.screen import ModalScreen

Answer = TypeVar("Answer")


class Dialog(ModalScreen[Answer | None]):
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
