"""What the debugger shows of any language's machine, and how far along its steps it is."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from textual import events
from textual.content import Content
from textual.message import Message
from textual.widget import Widget

from ....engine.kernels.arrays import Ints
from ..base.drawing import Sheet


class Moment(NamedTuple):
    steps: int
    position: int | None
    """The code that runs next, if there is one."""


class MachineView(ABC):
    next: Sheet
    """Explains the next step."""

    @abstractmethod
    def panels(self) -> Widget:
        """What stands beside the program."""

    def wide_panels(self) -> list[Widget]:
        """What stands under it."""
        return []

    @abstractmethod
    def moment(self, program: Ints, inputs: Sequence[Any], steps: int) -> Moment:
        """Where a run stands after some steps. Any thread may ask."""

    @abstractmethod
    def show(self, program: Ints, inputs: Sequence[Any], steps: int) -> None: ...


def ending(ended: bool) -> str:
    return "The program has ended." if ended else "The step limit is used up, so the run stops here."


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
