"""Push programs flow like prose, however deep they nest."""

from collections.abc import Iterator

from ...engine.kernels.arrays import Ints
from ...engine.push.text import word
from ..themes import Ink
from .words import Word


def words(codes: Ints) -> Iterator[Word]:
    before = ""
    for position, text in enumerate(map(word, codes.tolist())):
        yield Word(text, _ink(text), position, text != ")" and before != "(")
        before = text


def _ink(text: str) -> Ink:
    if text in "()":
        return "muted"
    if text in ("true", "false") or text.lstrip("-").isdigit():
        return "accent"
    if text.rstrip("0123456789") == "in":
        return "secondary"
    return "primary" if text.startswith("exec_") else "text"
