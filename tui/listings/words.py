"""The pieces of a listing."""

from typing import Literal, NamedTuple

Ink = Literal["text", "muted", "primary", "secondary", "accent"]
Mark = Literal["removed", "added", "silent", "current"]
"""What has happened to a code. A silent change is one that the listing does not show, such as a flipped tag bit."""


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
