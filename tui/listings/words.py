"""The pieces of a listing."""

from typing import Literal, NamedTuple

from ..themes import Ink

Mark = Literal["removed", "lost", "added", "silent", "current"]
"""What has happened to a code: the simplifier removed it, or a child lost it. Words hide a silent change."""


class Word(NamedTuple):
    text: str
    ink: Ink
    position: int
    """The code that it belongs to. A code's words stand together."""
    spaced: bool = True
    """Whether a space parts it from the word before."""
    indent: int | None = None
    """If it starts a line: how far in."""
    number: int | None = None
    """If it starts a line: that line's number."""
