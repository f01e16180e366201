"""How far along some steps we are."""

from dataclasses import dataclass

from textual import events
from textual.content import Content
from textual.message import Message
from textual.widget import Widget


class Scrubber(Widget):
    """A bar to click or drag along."""

    DEFAULT_CSS = "Scrubber { height: 1; padding: 0 1; text-wrap: nowrap; }"
    ALLOW_SELECT = False

    @dataclass
    class Moved(Message):
        step: int

    def __init__(self) -> None:
        super().__init__()
        self._step = self._last = 0

    def show(self, step: int, last: int) -> None:
        self._step, self._last = step, last
        self.refresh()

    @property
    def _label(self) -> str:
        return f"step {self._step:>{len(str(self._last))}} of {self._last}  "

    @property
    def _span(self) -> int:
        return max(self.size.width - len(self._label) - 1, 1)

    def render(self) -> Content:
        done = round(self._span * self._step / max(self._last, 1))
        return Content.assemble(
            (self._label, "bold"), ("━" * done + "●", "$primary"), ("─" * (self._span - done), "$foreground 30%")
        )

    def on_mouse_down(self, event: events.MouseEvent) -> None:
        if event.button and (at := event.get_content_offset(self)) is not None:
            self.post_message(self.Moved(round((at.x - len(self._label)) / self._span * self._last)))

    on_mouse_move = on_mouse_down
