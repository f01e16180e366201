"""How each language's programs read on a screen. A language adds a module, and an entry in `_LISTINGS`."""

from collections.abc import Callable

from ...engine.arrays import Ints
from ...engine.language import Language
from . import push
from .words import Word

__all__ = ["Word", "words_of"]


def _line_a_code(language: Language, codes: Ints) -> list[Word]:
    return [Word(language.text(codes[at : at + 1]).strip(), "text", at, indent=0) for at in range(len(codes))]


_LISTINGS: dict[str, Callable[[Language, Ints], list[Word]]] = {"push": push.words}


def words_of(language: Language, codes: Ints) -> list[Word]:
    """The words of a program, or of any part of one."""
    return _LISTINGS.get(language.name, _line_a_code)(language, codes)
