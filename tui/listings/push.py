"""Push programs flow like prose, however deep they nest."""

from ...engine.arrays import Ints
from ...engine.language import Language
from ...engine.push.text import word
from .words import Ink, Word


def words(language: Language, codes: Ints) -> list[Word]:
    texts = [word(code) for code in codes.tolist()]
    return [Word(text, _ink(text), at, text != ")" and texts[at - 1] != "(") for at, text in enumerate(texts)]


def _ink(text: str) -> Ink:
    if text in "()":
        return "muted"
    if text in ("true", "false") or text.lstrip("-").isdigit():
        return "accent"
    if text.rstrip("0123456789") == "in":
        return "secondary"
    return "primary" if text.startswith("exec_") else "text"
