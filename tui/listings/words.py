"""The pieces of a listing."""

from typing import Literal, NamedTuple

Ink = Literal["text", "muted", "primary", "secondary", "accent"]


class Word(NamedTuple):
    text: str
    ink: Ink
    position: int
    """The code that it belongs to. A code may have several words."""
    spaced: bool = True
    """Whether a space parts it from the word before."""
    indent: int | None = None
    """If it starts a line: how far in."""
