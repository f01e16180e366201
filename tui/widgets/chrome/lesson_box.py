"""A lesson's words, under whichever screen is in front."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, Protocol

from textual.content import Content
from textual.widgets import Static

from ...text import printable, single_line

if TYPE_CHECKING:
    from ...sessions.session import Session

PageState = Literal["asking", "waiting", "telling"]


@dataclass(frozen=True)
class Page:
    title: str
    state: PageState
    text: str
    choices: tuple[str, ...] = ()
    verdict: str = ""
    """How the reader's prediction came out."""
    footnote: str = ""
    opening: str = ""
    """What a question is: a prediction, or a check."""
    is_typed_on: bool = False
    """Whether enter and the brackets belong to an editor."""


class OpenLesson(Protocol):
    page: Page
    position: int
    sessions: dict[str, Session]

    @property
    def at_end(self) -> bool: ...


class LessonBox(Static):
    DEFAULT_CLASSES = "box"

    def __init__(self, player: OpenLesson) -> None:
        super().__init__()
        self._player = player

    def on_mount(self) -> None:
        self.show()

    def show(self) -> None:
        page = self._player.page
        self.border_title = Content(printable(page.title))
        opening = printable(page.opening or page.verdict)
        text = Content.assemble((opening, "bold $accent"), " " * bool(opening), single_line(page.text))
        for number, choice in enumerate(page.choices):
            line = Content.assemble((f" {number + 1} ", "bold reverse $accent"), f" {printable(choice)}")
            text += Content("\n") + line.stylize(f"@click=app.predict({number})")
        self.update(text + Content.styled(f" {printable(page.footnote)}", "$text-muted"))
        back, on = ("PgUp", "PgDn") if page.is_typed_on else ("[", "enter")
        keys = [Content.styled(f"{back} back", "@click=app.skip(-1)")] * (self._player.position > 0)
        if page.choices:
            keys.append(Content("answer with a number"))
        elif page.state == "telling":
            keys.append(Content.styled(f"{on} {'ends' if self._player.at_end else 'next'}", "@click=app.skip(1)"))
        self.border_subtitle = Content(" · ").join(keys)
