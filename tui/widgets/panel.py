"""The base of the dashboard's panels."""

from abc import abstractmethod
from typing import ClassVar

from textual.content import Content
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from ...scenarios.run import Frame
from ..session import Session
from ..themes import Inks, inks_of
from .lines import Line


class Panel(Widget, can_focus=True):
    """A titled box that draws a frame. A subclass gives `heading`, `help`, `captions` and `draw`."""

    DEFAULT_CLASSES = "box"
    ALLOW_SELECT = False
    heading: ClassVar[str]
    help: ClassVar[str]
    """What the panel shows, in plain words."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.border_title = self.heading
        self._frame: Frame | None = None
        self._captions = (Content(), Content())
        self._drawn: object = None
        self._strips: list[Strip] = []

    @abstractmethod
    def captions(self, frame: Frame) -> tuple[Content, Content]:
        """What follows the name in the top border, and what stands in the bottom one."""

    @abstractmethod
    def draw(self, frame: Frame, width: int, height: int, inks: Inks) -> list[Line]: ...

    def show(self, frame: Frame) -> None:
        top, bottom = self.captions(frame)
        if frame is not self._frame or (top, bottom) != self._captions:
            self._frame, self._captions = frame, (top, bottom)
            self.border_title = Content.assemble((self.heading, "bold"), top.stylize_before("not bold $foreground"))
            self.border_subtitle = bottom or None

    def render_lines(self, crop: Region) -> list[Strip]:
        (width, height), inks = self.size, inks_of(self.app)
        if (self._frame, width, height, inks) != self._drawn:
            self._drawn = self._frame, width, height, inks
            lines = self.draw(self._frame, width, height, inks) if self._frame else []
            self._strips = [Strip(line).adjust_cell_length(width, inks.text) for line in lines]
            self._strips += [Strip.blank(width, inks.text)] * (height + 1)
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        return self._strips[y]
