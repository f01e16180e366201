"""How each language's programs read on a screen."""

from collections.abc import Iterator

from ...engine.kernels.arrays import Ints
from ...engine.language import Language
from ...engine.linear.language import Linear
from ...engine.linear.tags import TAG_MASK
from ...engine.push.text import word
from . import linear, push
from .words import Mark, Word

__all__ = ["Mark", "Word", "has_exact_form", "instruction_name", "instructions_of", "preview_of", "words_of"]


def has_exact_form(language: Language) -> bool:
    """Whether a listing differs from the text that is saved."""
    return isinstance(language, Linear)


def words_of(language: Language, program: Ints, exact: bool = False) -> Iterator[Word]:
    if isinstance(language, Linear):
        return (linear.exact_words if exact else linear.words)(language, program)
    return push.words(program)


def preview_of(language: Language, program: Ints) -> Iterator[Word]:
    """The words to show where there is room for only the first few."""
    return linear.preview(language, program) if isinstance(language, Linear) else push.words(program)


def instructions_of(language: Language, codes: Ints) -> Ints:
    """The codes without their tags."""
    return codes & TAG_MASK if isinstance(language, Linear) else codes


def instruction_name(language: Language, instruction: int) -> str:
    """All that a search may know an instruction by."""
    if isinstance(language, Linear):
        described = language.instructions.instructions[instruction]
        return f"{described.name} {described.effect.format(a='', b='', c='')}"
    return word(instruction)
