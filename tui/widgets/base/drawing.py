"""A titled box that draws its own lines."""

from abc import abstractmethod
from typing import ClassVar

from textual.content import Content
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from ...drawing.lines import Line, strip_of
from ...themes import Inks, inks_of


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
