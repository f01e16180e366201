"""Tables that share a place."""

from textual import events
from textual.containers import Container
from textual.message import Message

from .table import Table


class Deck(Container):
    """A screen's styles show them all where there is room, and else hide those that are `-behind`."""

    class Turned(Message):
        """Another table is in front."""

    def __init__(self, *tables: Table) -> None:
        super().__init__(*tables)
        self._tables = tables
        self._put_in_front(tables[0])

    def bring(self, table: Table) -> None:
        if self.screen.maximized:
            self.screen.minimize()
        self._put_in_front(table)
        table.focus()
        self.post_message(self.Turned())

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        if isinstance(event.widget, Table) and event.widget.has_focus and event.widget is not self.front:
            self._put_in_front(event.widget)
            self.post_message(self.Turned())

    def _put_in_front(self, front: Table) -> None:
        self.front = front
        for table in self._tables:
            table.set_class(table is not front, "-behind")
