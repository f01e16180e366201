"""The line at the top of a screen that follows a run or a race."""

from abc import abstractmethod

from textual.content import Content
from textual.widget import Widget


def badge(text: str, colour: str) -> Content:
    return Content.styled(f" {text} ", f"bold $background on ${colour}")


class TopLine(Widget):
    """A click runs or pauses."""

    ALLOW_SELECT = False

    @abstractmethod
    def left(self) -> Content:
        """It is cut short where room is needed."""

    @abstractmethod
    def right(self) -> Content: ...

    def render(self) -> Content:
        right = self.right()
        return self.left().truncate(max(self.size.width - right.cell_length, 1), ellipsis=True, pad=True) + right

    async def on_click(self) -> None:
        await self.run_action("screen.play_or_pause")
