"""Two tables that share a place."""

from textual import events
from textual.containers import Container

from .table import Table


class Pair(Container):
    """The style sheet shows both where there is room, and else only the one in front."""

    def __init__(self, front: Table, behind: Table) -> None:
        super().__init__(front, behind)
        self.front, self._behind = front, behind
        behind.add_class("-behind")

    def turn(self) -> None:
        self._swap()
        self.front.focus()

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        if self._behind.has_focus and event.widget is self._behind:
            self._swap()

    def _swap(self) -> None:
        self.front, self._behind = self._behind, self.front
        self.front.remove_class("-behind")
        self._behind.add_class("-behind")
