"""A box that draws a session's frame."""

from abc import abstractmethod

from textual.content import Content

from ....scenarios.runs.run import Frame
from ...drawing.lines import Line
from ...sessions.session import Session
from ...themes import Inks
from .drawing import Drawing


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
