"""The error raised for anything that a user can put right."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Bad input. The message names the place and the cause, and is shown without a traceback."""


class TextError(InputError):
    """A fault in a program's text, at a line counted from 1."""

    def __init__(self, line: int, cause: str) -> None:
        super().__init__(line, cause)
        self.line = line
        self.cause = cause

    def __str__(self) -> str:
        return f"line {self.line}: {self.cause}"


def excerpt(value: object, width: int = 40) -> str:
    """Quote a value for a message, cut short where it is long."""
    text = repr(value)
    return text if len(text) <= width else text[: width - 1] + "…"


def unknown(kind: str, name: str, known: Iterable[str]) -> str:
    """Say that a name is unknown, and give the nearest valid one or a few to choose from."""
    by_folded = {choice.casefold(): choice for choice in known}
    message = f"unknown {kind} {excerpt(name)}"
    if nearest := get_close_matches(name[:100].casefold(), by_folded, n=1, cutoff=0.5):
        return f"{message}; did you mean {by_folded[nearest[0]]!r}?"
    choices = list(by_folded.values())
    return f"{message}; choose from {', '.join(choices[:10])}{', …' if len(choices) > 10 else ''}"
