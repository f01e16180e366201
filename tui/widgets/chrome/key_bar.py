"""The footer: as many of the active keys as fit, each of which can be clicked."""

from collections.abc import Callable
from typing import Any

from textual import events
from textual.binding import ActiveBinding, Binding
from textual.content import Content
from textual.screen import Screen
from textual.widget import Widget

_FIRST = ("play_or_pause", "step")


def one_an_action(screen: Screen[Any], wanted: Callable[[Binding], object]) -> list[ActiveBinding]:
    """The first key of each action that works now."""
    keys: dict[str, ActiveBinding] = {}
    for key in screen.active_bindings.values():
        if key.enabled and wanted(key.binding) and key.binding.key != "ctrl+q":
            keys.setdefault(key.binding.action, key)
    return list(keys.values())


class KeyBar(Widget):
    """Where room is short, the keys that belong to this screen alone come before those that work everywhere."""

    ALLOW_SELECT = False

    def __init__(self, general: set[tuple[str, str]], way_out: str) -> None:
        """`general` has the key and the action of each binding that other screens have too.

        The keys for help and for the action `way_out` are always shown.
        """
        super().__init__()
        self._general, self._always = general, ("help", way_out)
        self._ends: list[tuple[int, ActiveBinding]] = []

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self.refresh())

    def render(self) -> Content:
        keys = sorted(one_an_action(self.screen, lambda binding: binding.show), key=self._rank)
        room, fitted = self.size.width, []
        for key in keys:
            if (room := room - self._label(key).cell_length) < 0:
                break
            fitted.append(key)
        line, self._ends = Content(), []
        for key in sorted(fitted, key=lambda key: key.binding.action in ("help", "leave", "quit")):
            line += self._label(key)
            self._ends.append((line.cell_length, key))
        return line

    async def on_click(self, click: events.Click) -> None:
        if key := next((key for end, key in self._ends if click.x < end), None):
            self.app.call_later(self.app.run_action, key.binding.action, key.node)

    def _rank(self, key: ActiveBinding) -> int:
        action = key.binding.action
        if action in self._always:
            return -1
        if action in _FIRST:
            return 0
        return 1 if (key.binding.key, action) not in self._general else 3 if action in ("zoom", "leave") else 2

    def _label(self, key: ActiveBinding) -> Content:
        name = self.app.get_key_display(key.binding)
        return Content.assemble(" ", (name, "bold $accent"), f" {key.binding.description} ")
