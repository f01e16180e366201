"""A box of lines that are made to fit it."""

from collections.abc import Callable

from textual.geometry import Region, Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from ...drawing.lines import Line, strip_of
from ...themes import Inks, inks_of

Painter = Callable[[int, int, Inks], list[Line]]
"""(width, height, inks) -> the lines. They scroll if there are more than fit."""


class Sheet(ScrollView, can_focus=True):
    DEFAULT_CLASSES = "box"
    DEFAULT_CSS = "Sheet { width: 1fr; height: 1fr; padding: 0 0 0 1; }"
    ALLOW_SELECT = False

    def __init__(self, heading: str, help: str, id: str | None = None) -> None:
        super().__init__(id=id)
        self.heading, self.help = heading, help
        self.border_title = heading
        self.lines: list[Line] = []
        self._drawing: Painter = lambda width, height, inks: []
        self._drawn_for: object = None

    def draw(self, drawing: Painter) -> None:
        self._drawing = drawing
        self._redraw()
        self.refresh()

    def on_resize(self) -> None:
        self.draw(self._drawing)

    def _redraw(self) -> None:
        """The last column is left for the scroll bar."""
        inks = inks_of(self.app)
        self._drawn_for = inks, self.size
        self.lines = self._drawing(max(self.size.width - 1, 8), self.size.height, inks)
        self.virtual_size = Size(0, len(self.lines))

    def render_lines(self, crop: Region) -> list[Strip]:
        if (inks_of(self.app), self.size) != self._drawn_for:
            self._redraw()
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        row = self.scroll_offset.y + y
        line = self.lines[row] if row < len(self.lines) else []
        return strip_of(line, self.scrollable_content_region.width, inks_of(self.app).text)
