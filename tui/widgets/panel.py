"""Titled boxes that draw their own lines."""

from abc import abstractmethod
from typing import ClassVar

from textual.content import Content
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from ...scenarios.runs.run import Frame
from ..sessions.session import Session
from ..themes import Inks, inks_of
from .lines import Line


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
            self._strips = [Strip(line).adjust_cell_length(width, inks.text) for line in lines]
            self._strips += [Strip.blank(width, inks.text)] * (height + 1)
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        return self._strips[y]


class Panel(Drawing):
    """A drawing of a session's frame. A subclass gives `captions` and `draw`."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.frame: Frame | None = None

    @abstractmethod
    def captions(self, frame: Frame) -> tuple[Content, Content]:
        """What follows the name in the top border, and what stands in the bottom one."""

    @abstractmethod
    def draw(self, frame: Frame, width: int, height: int, inks: Inks) -> list[Line]: ...

    def subject(self, frame: Frame) -> object:
        """All that the drawing depends on."""
        return frame

    def show(self, frame: Frame) -> None:
        self.frame = frame
        self.present(self.subject(frame), *self.captions(frame))

    def on_resize(self) -> None:
        if self.frame:
            self.show(self.frame)

    def lines(self, width: int, height: int, inks: Inks) -> list[Line]:
        return self.draw(self.frame, width, height, inks) if self.frame else []

    def reading(self, name: str, frame: Frame) -> tuple[int, float] | None:
        """A figure's freshest value at a frame, and the generation that it is from."""
        number = frame.generation.number
        return (number, frame.figures[name]) if name in frame.figures else self.session.run.series.latest(name, number)
