"""A program as words to read, each with its role and the code that it comes from."""

import re
from collections.abc import Collection, Iterable, Iterator
from itertools import groupby
from keyword import iskeyword
from typing import Literal, NamedTuple, cast

from ..kernels.arrays import Ints
from ..language import Language
from ..linear.instructions import SUBMISSION, Op
from ..linear.language import Linear
from ..linear.listing import Listed, listing
from ..linear.tags import TAG_MASK
from ..push.language import Push

Role = Literal["operation", "control", "name", "value", "aside"]
Mark = Literal["removed", "lost", "added", "silent", "current", "idle"]
"""What has happened to a code: the simplifier removed it, or a child lost it. Words hide a silent change."""


class Word(NamedTuple):
    text: str
    role: Role
    position: int
    """The code that it belongs to. A code's words stand together."""
    spaced: bool = True
    """Whether a space parts it from the word before."""
    indent: int | None = None
    """If it starts a line: how far in."""
    number: int | None = None
    """If it starts a line: that line's number."""


def has_exact_form(language: Language) -> bool:
    """Whether a listing differs from the text that is saved."""
    return isinstance(language, Linear)


def words_of(language: Language, program: Ints, exact: bool = False) -> Iterator[Word]:
    if isinstance(language, Linear):
        return (_exact_words if exact else _linear_words)(language, program)
    return _push_words(language, program)


def preview_of(language: Language, program: Ints) -> Iterator[Word]:
    """The words to show where there is room for only the first few."""
    return _linear_preview(language, program) if isinstance(language, Linear) else _push_words(language, program)


def instructions_of(language: Language, codes: Ints) -> Ints:
    """The codes without their tags."""
    return codes & TAG_MASK if isinstance(language, Linear) else codes


def instruction_name(language: Language, instruction: int) -> str:
    """All that a search may know an instruction by."""
    if isinstance(language, Linear):
        described = language.instructions.instructions[instruction]
        return f"{described.name} {described.effect.format(a='', b='', c='')}"
    assert isinstance(language, Push)
    return language.word(instruction)


def readable(language: Language, text: str, idle: Collection[int] = ()) -> str:
    """A program's listing as text, with the `idle` positions folded away."""
    parts = []
    for word in folded(words_of(language, language.parse(text)), idle) if text else ():
        start = " " * word.spaced if word.indent is None else f"\n{word.number or '':3} {' ' * word.indent}"
        parts.append(start + word.text)
    return "".join(parts)[1:]


def folded(words: Iterable[Word], idle: Collection[int]) -> Iterator[Word]:
    """Each stretch of idle code gives way to a count of it. Brackets with only idle code between them go too."""
    words, idle = list(words), set(idle)
    hidden, opened = set(idle), []
    for word in words:
        if word.role == "aside" and word.text == "(":
            opened.append(word.position)
        elif word.role == "aside" and word.text == ")" and opened:
            inside = range((start := opened.pop()) + 1, word.position)
            if hidden.issuperset(inside) and idle:
                hidden |= {start, word.position}
    for is_hidden, group in groupby(words, lambda word: word.position in hidden):
        stretch = list(group)
        if is_hidden and (count := len({word.position for word in stretch} & idle)):
            yield stretch[0]._replace(text=f"… {count:,} idle" if stretch[0].number else f"…{count:,}", role="aside")
        else:
            yield from stretch


_PYTHON = re.compile(
    r"""( *)(?:(?P<aside>#.*)|(?P<value>'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|\d[\w.]*)"""
    r"|(?P<name>\w+)|(?P<operation>\S))"
)


def source_words(source: str) -> Iterator[Word]:
    """Python, to be coloured and wrapped as programs are."""
    for position, line in enumerate(source.splitlines()):
        yield Word("", "aside", position, indent=len(line) - len(line.lstrip()))
        for match in _PYTHON.finditer(line.lstrip()):
            role = cast(Role, match.lastgroup)
            for at, text in enumerate(match[role].split(" ")):
                yield Word(
                    text, "control" if role == "name" and iskeyword(text) else role, position, bool(at or match[1])
                )


def _push_words(language: Language, codes: Ints) -> Iterator[Word]:
    """Push programs flow like prose, however deep they nest."""
    before = ""
    for position, text in enumerate(instruction_name(language, code) for code in codes.tolist()):
        yield Word(text, _push_role(text), position, text != ")" and before != "(")
        before = text


def _push_role(text: str) -> Role:
    if text in "()":
        return "aside"
    if text in ("true", "false") or text[0] in '-0123456789"\\[':
        return "value"
    if text.rstrip("0123456789") == "in":
        return "name"
    return "control" if text.startswith("exec_") else "operation"


_PIECE = re.compile(r"( ?)(\{[abc]\}|(?:\{\{|\}\}|[^ {}])+)")


def _listing(language: Linear, codes: Ints) -> list[Listed]:
    return listing(codes, language.instructions, language.rules.preloaded)


def _linear_words(language: Linear, codes: Ints) -> Iterator[Word]:
    """A numbered line for each code."""
    for line in _listing(language, codes):
        yield from _numbered([*_effect(line), *_note(line)], 2 * line.depth)


def _linear_preview(language: Linear, codes: Ints) -> Iterator[Word]:
    """From the main module's first line on."""
    lines = _listing(language, codes)
    mains = (at for at, line in enumerate(lines) if line.instruction.op == Op.MODULE and line.names["a"] == "main")
    main = next(mains, -1)
    for line in lines[main + 1 :] or lines[main:]:
        yield from _numbered(list(_effect(line)), 0)


def _exact_words(language: Linear, codes: Ints) -> Iterator[Word]:
    for position, line in enumerate(language.text(codes).split("\n")):
        name, *tags = line.split()
        instruction = language.instructions.instructions[language.instructions.numbers[name]]
        roles: list[Role] = (
            ["value"] if instruction.is_fit else ["name" if at < len(instruction.tags) else "aside" for at in range(3)]
        )
        tagged = (Word(tag, role, position) for tag, role in zip(tags, roles, strict=True))
        yield from _numbered([Word(name, "operation", position), *tagged], 0)


def _numbered(line: list[Word], indent: int) -> list[Word]:
    return [line[0]._replace(indent=indent, number=line[0].position + 1), *line[1:]]


def _effect(line: Listed) -> Iterator[Word]:
    instruction = line.instruction
    role: Role = "control" if instruction.op >= Op.IF else "value" if instruction.target == SUBMISSION else "operation"
    name_role: Role = "name"
    if instruction.is_fit:
        role, name_role = "aside", "value"
    for space, piece in _PIECE.findall(line.effect):
        is_name = piece in ("{a}", "{b}", "{c}")
        text = piece.format_map(line.names)
        yield Word(text, name_role if is_name else role, line.position, bool(space))


def _note(line: Listed) -> list[Word]:
    return [Word(text, "aside", line.position) for text in ["#", *line.note.split()]] if line.note else []
