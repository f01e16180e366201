"""Titled boxes that draw their own lines: one that is drawn to fit, and one that scrolls."""

from abc import abstractmethod
from collections.abc import Callable
from typing import ClassVar

from textual.content import Content
from textual.geometry import Region, Size
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.widget import Widget

from ...drawing.lines import Line, strip_of
from ...themes import Inks, inks_of

Painter = Callable[[int, int, Inks], list[Line]]
"""(width, height, inks) -> the lines. They scroll if there are more than fit."""


class Drawing(Widget, can_focus=True):
    """Its lines are drawn once for each subject, size and theme. A subclass gives `heading`, `help` and `lines`."""

    DEFAULT_CLASSES = "box"
    ALLOW_SELECT = False
    heading: str
    help: ClassVar[str]
    """What the panel shows, in plain words."""

    def __init__(self) -> None:
        super().__init__()
        self.border_title = Content(self.heading)
        self._subject: object = None
        self._captions: object = None
        self._drawn: object = None
        self._strips: list[Strip] = []

    @abstractmethod
    def lines(self, width: int, height: int, inks: Inks) -> list[Line]: ...

    def present(self, subject: object, top: Content, bottom: Content) -> None:
        """`top` follows the heading. The lines are drawn again if `subject` differs from the last."""
        if (self.heading, top, bottom) != self._captions:
            self._captions = self.heading, top, bottom
            self.border_title = Content.assemble((self.heading, "bold"), top.stylize_before("not bold $foreground"))
            self.border_subtitle = bottom or None
        if subject != self._subject:
            self._subject = subject
            self.refresh()

    def render_lines(self, crop: Region) -> list[Strip]:
        (width, height), inks = self.size, inks_of(self.app)
        if (self._subject, width, height, inks) != self._drawn:
            self._drawn = self._subject, width, height, inks
            lines = self.lines(width, height, inks) if self._subject is not None and width and height else []
            self._strips = [strip_of(line, width, inks.text) for line in lines]
            self._strips += [Strip.blank(width, inks.text)] * (height + 1)
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        return self._strips[y]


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
