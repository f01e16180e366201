"""Errors and users' text, made fit for a terminal."""

import re

from ..engine.errors import InputError

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def printable(text: str) -> str:
    """Text in which no escape sequence can act on the terminal."""
    return _CONTROL.sub("\N{REPLACEMENT CHARACTER}", text)


def single_line(text: str) -> str:
    """Printable, with each stretch of white space as one space."""
    return " ".join(printable(text).split())


def explain(error: BaseException) -> str:
    if isinstance(error, OSError):
        return error.strerror or str(error)
    return str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
