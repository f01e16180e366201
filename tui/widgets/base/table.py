"""A table on the Line API: only the rows in view are ever made."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.binding import Binding, BindingType
from textual.containers import Container
from textual.geometry import Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from ...drawing.lines import Line, fit, strip_of
from ...themes import Inks, inks_of

Cell = tuple[str, Style] | Line


class Column(NamedTuple):
    title: str
    width: int = 0
    """0 for a last column that takes the rest, and may be a whole `Line`."""
    right: bool = False
    key: str | None = None
    """Sent when the heading is clicked."""
    needs: int = 0
    """It is left out of a table that is narrower than this."""


class Table(ScrollView, can_focus=True):
    """A fixed heading, and rows under a cursor. A subclass gives `columns` and `cells`, and calls `set_rows`."""

    DEFAULT_CLASSES = "box"
    DEFAULT_CSS = "Table { width: 1fr; height: 1fr; }"
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move(-1)", "up", show=False),
        Binding("down", "move(1)", "down", show=False),
        Binding("pageup", "page(-1)", "page up", show=False),
        Binding("pagedown", "page(1)", "page down", show=False),
        Binding("home", "jump(-1)", "first", show=False),
        Binding("end", "jump(1)", "last", show=False),
        Binding("enter", "choose", "open", show=False),
    ]
    heading: ClassVar[str]
    help: ClassVar[str]
    heading_rows = 1
    empty = ""
    """Stands in place of the rows when there are none."""

    @dataclass
    class Moved(Message):
        table: Table

    @dataclass
    class Chosen(Message):
        """Enter, or a click, on the row under the cursor."""

        table: Table

    @dataclass
    class HeadingClicked(Message):
        key: str

    def __init__(self) -> None:
        super().__init__()
        self.border_title = self.heading
        self.cursor = self.row_count = 0
        self.columns: list[Column] = []

    @abstractmethod
    def cells(self, row: int, inks: Inks) -> list[Cell]: ...

    @property
    def rest(self) -> int:
        """The width left for the last column."""
        fixed = sum(column.width + 2 for column in self.columns if column.width and self._fits(column))
        return max(self.scrollable_content_region.width - 1 - fixed, 1)

    def _fits(self, column: Column) -> bool:
        return column.needs <= self.size.width

    def set_rows(self, count: int) -> None:
        self.row_count, self.cursor = count, max(min(self.cursor, count - 1), 0)
        self.virtual_size = Size(0, count + self.heading_rows)
        self.refresh()

    def headings(self, y: int, inks: Inks) -> list[Cell]:
        return [(column.title, inks.strong) for column in self.columns]

    def render_line(self, y: int) -> Strip:
        inks, row = inks_of(self.app), self.scroll_offset.y + y - self.heading_rows
        is_heading = y < self.heading_rows
        chosen = not is_heading and row == self.cursor and row < self.row_count
        line = [Segment("▸" if chosen else " ", inks.primary)]
        if self.columns and (is_heading or row < self.row_count):
            cells = self.headings(y, inks) if is_heading else self.cells(row, inks)
            for column, cell in zip(self.columns, cells, strict=True):
                if not self._fits(column):
                    continue
                if isinstance(cell, list):
                    line += cell
                else:
                    text = cell[0].rjust(column.width) if column.right else cell[0]
                    line.append(Segment(fit(text, column.width or self.rest) + "  ", cell[1]))
        elif row == 0:
            line.append(Segment(self.empty, inks.muted))
        strip = strip_of(line, self.scrollable_content_region.width, inks.text)
        return Strip(Segment.apply_style(strip, post_style=inks.cursor)) if chosen and self.has_focus else strip

    def move_to(self, row: int) -> None:
        self.cursor = max(min(row, self.row_count - 1), 0)
        self._reveal_cursor()
        self.post_message(self.Moved(self))

    def follow(self, other: Table) -> None:
        self.cursor = max(min(other.cursor, self.row_count - 1), 0)
        self._reveal_cursor()

    def _reveal_cursor(self) -> None:
        top = min(
            max(self.scroll_offset.y, self.cursor - max(self.size.height - self.heading_rows - 1, 0)), self.cursor
        )
        self.scroll_to(y=top, animate=False)
        self.refresh()

    def on_resize(self) -> None:
        self.call_after_refresh(self._reveal_cursor)

    def on_click(self, click: events.Click) -> None:
        if (at := click.get_content_offset(self)) is None:
            return
        if at.y < self.heading_rows:
            edge = 0
            for column in filter(self._fits, self.columns):
                if column.key and edge <= at.x < edge + column.width + 2:
                    self.post_message(self.HeadingClicked(column.key))
                edge += column.width + 2
        elif (row := self.scroll_offset.y + at.y - self.heading_rows) == self.cursor:
            self.action_choose()
        elif row < self.row_count:
            self.move_to(row)

    def action_move(self, rows: int) -> None:
        self.move_to(self.cursor + rows)

    def action_page(self, direction: int) -> None:
        self.action_move(direction * max(self.size.height - self.heading_rows - 1, 1))

    def action_jump(self, direction: int) -> None:
        self.action_move(direction * self.row_count)

    def action_choose(self) -> None:
        if self.row_count:
            self.post_message(self.Chosen(self))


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
