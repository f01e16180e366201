"""Linear programs have a numbered line for each code: in words, or exactly as they are saved."""

import re
from collections.abc import Iterator

from ...engine.kernels.arrays import Ints
from ...engine.linear.instructions import SUBMISSION, Op
from ...engine.linear.language import Linear
from ...engine.linear.listing import Listed, listing
from ..plain import printable
from ..themes import Ink
from .words import Word

_PIECE = re.compile(r"( ?)(\{[abc]\}|(?:\{\{|\}\}|[^ {}])+)")


def words(language: Linear, codes: Ints) -> Iterator[Word]:
    for line in listing(codes, language.instructions):
        yield from _numbered([*_effect(line), *_note(line)], 2 * line.depth)


def preview(language: Linear, codes: Ints) -> Iterator[Word]:
    """From the main module's first line on."""
    lines = listing(codes, language.instructions)
    mains = (at for at, line in enumerate(lines) if line.instruction.op == Op.MODULE and line.names["a"] == "main")
    main = next(mains, -1)
    for line in lines[main + 1 :] or lines[main:]:
        yield from _numbered(list(_effect(line)), 0)


def exact_words(language: Linear, codes: Ints) -> Iterator[Word]:
    for position, line in enumerate(language.text(codes).split("\n")):
        name, *tags = printable(line).split()
        used = len(language.instructions.instructions[language.instructions.numbers[line.split()[0]]].tags)
        inks: list[Ink] = ["secondary" if at < used else "muted" for at in range(len(tags))]
        tagged = (Word(tag, ink, position) for tag, ink in zip(tags, inks, strict=True))
        yield from _numbered([Word(name, "text", position), *tagged], 0)


def _numbered(line: list[Word], indent: int) -> list[Word]:
    return [line[0]._replace(indent=indent, number=line[0].position + 1), *line[1:]]


def _effect(line: Listed) -> Iterator[Word]:
    instruction = line.instruction
    ink: Ink = "primary" if instruction.op >= Op.IF else "accent" if instruction.target == SUBMISSION else "text"
    for space, piece in _PIECE.findall(line.effect):
        is_name = piece in ("{a}", "{b}", "{c}")
        text = printable(piece.format_map(line.names))
        yield Word(text, "secondary" if is_name else ink, line.position, bool(space))


def _note(line: Listed) -> list[Word]:
    return [Word(text, "muted", line.position) for text in ["#", *line.note.split()]] if line.note else []
