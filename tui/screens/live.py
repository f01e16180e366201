"""What the screens that follow a run or a race share: keeping up with it, and setting its pace."""

from abc import abstractmethod

from textual.binding import Binding
from textual.message import Message

from .base import BaseScreen

PACE_KEYS = [
    Binding("plus,equals_sign", "pace(1)", "faster", show=False, tooltip="Run faster, up to full speed"),
    Binding("minus", "pace(-1)", "slower", show=False, tooltip="Run more slowly, to watch each generation"),
]
_POLL_SECONDS = 0.25


class Rested(Message, bubble=False):
    """An engine has done all that was asked of it, which should show without waiting for a poll."""


class LiveScreen(BaseScreen):
    """A subclass lists `PACE_KEYS` among its bindings, where they belong in its help."""

    @abstractmethod
    def poll(self) -> None:
        """Show whatever has changed, if the screen is in view."""

    @abstractmethod
    def action_play_or_pause(self) -> None: ...

    @abstractmethod
    def action_pace(self, steps: int) -> None: ...

    def on_mount(self) -> None:
        self.set_interval(_POLL_SECONDS, self.poll)

    def on_rested(self) -> None:
        self.poll()
