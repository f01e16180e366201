"""Program text, coloured and wrapped, with marks on the codes that something has happened to."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style

from ....engine.explanation.listings import Mark, Word
from ...drawing.lines import Line, fit
from ...text import printable
from ...themes import Inks
from .drawing import Sheet

_INKS = {"operation": "text", "control": "primary", "name": "secondary", "value": "accent", "aside": "muted"}
_SIGNS: dict[Mark | None, str] = {
    "removed": "-",
    "lost": "-",
    "added": "+",
    "silent": "≈",
    "current": "▸",
    "idle": "·",
    None: " ",
}


def one_line(words: Iterable[Word], width: int, inks: Inks) -> Line:
    """As much of some code as fits in `width`."""
    line: Line = []
    for word in words:
        text = ("" if not line else "; " if word.indent is not None else " " * word.spaced) + printable(word.text)
        if cell_len(text) >= width:
            return [*line, Segment(fit(text + "…", width), getattr(inks, _INKS[word.role]))]
        line.append(Segment(text, getattr(inks, _INKS[word.role])))
        width -= cell_len(text)
    return line


def _unbroken_lengths(words: Sequence[Word]) -> list[int]:
    """How far it is from each word's start to the next space."""
    lengths, following = [], 0
    for word in reversed(words):
        lengths.append(following + cell_len(word.text))
        following = 0 if word.spaced or word.indent is not None else lengths[-1]
    return lengths[::-1]


def _wrap(words: Sequence[Word], width: int) -> Iterator[list[Word]]:
    """Lines of words, each with its leading spaces in its text. The rest of a numbered line hangs under it."""
    line: list[Word] = []
    used = hanging = 0
    words = [word._replace(text=printable(word.text)) for word in words]
    for word, needed in zip(words, _unbroken_lengths(words), strict=True):
        needed = needed if word.spaced and needed <= width - hanging else cell_len(word.text)
        if line and (word.indent is not None or used + word.spaced + needed > width):
            yield line
            line, used = [], 0
        margin = hanging
        if word.indent is not None:
            margin = min(word.indent, width // 2)
            hanging = margin + 2
        text = " " * (word.spaced if line else margin) + word.text
        while len(text) > width:
            yield [word._replace(text=text[:width])]
            word, text = word._replace(number=None), text[width:]
        line.append(word._replace(text=text))
        used += cell_len(text)
    yield line


def _style(word: Word, mark: Mark | None, inks: Inks) -> Style:
    if mark == "current":
        return inks.accent + Style(reverse=True, bold=True)
    if mark == "idle":
        return inks.muted + Style(italic=True)
    if mark in ("removed", "lost"):
        return (inks.muted if mark == "removed" else inks.bad) + Style(strike=True)
    style: Style = inks.good + Style(underline=True) if mark == "added" else getattr(inks, _INKS[word.role])
    return style


class Code(Sheet):
    def __init__(self, heading: str, help: str) -> None:
        super().__init__(heading, help)
        self._wrapped: tuple[Sequence[Word], int, list[list[Word]]] = (), 0, []
        self._reveal: set[int] = set()
        self._row: int | None = None

    def show(
        self,
        words: Sequence[Word],
        marks: Mapping[int, Mark],
        reveal: Iterable[int] = (),
        facts: Callable[[int, Inks], list[Line]] = lambda width, inks: [],
    ) -> None:
        """`facts` stand above the code. The first of the positions in `reveal` is brought into view."""
        self._reveal = set(reveal)
        self.draw(lambda width, _, inks: self._listed(words, marks, facts(width, inks), width, inks))
        self._scroll()

    def on_resize(self) -> None:
        self.call_after_refresh(self._scroll)

    def _scroll(self) -> None:
        if self._row is not None and not 0 <= self._row - self.scroll_offset.y < self.size.height - 1:
            self.scroll_to(y=self._row - self.size.height // 3, animate=False)

    def _listed(
        self, words: Sequence[Word], marks: Mapping[int, Mark], lines: list[Line], width: int, inks: Inks
    ) -> list[Line]:
        digits = len(str(max(word.number or 0 for word in words))) if words and words[0].number else 0
        if self._wrapped[0] is not words or self._wrapped[1] != width:
            self._wrapped = words, width, list(_wrap(words, max(width - (digits and digits + 2), 6)))
        self._row = None
        for row in self._wrapped[2]:
            if self._row is None and any(word.position in self._reveal for word in row):
                self._row = len(lines)
            line: Line = []
            if digits:
                sign = _SIGNS[marks.get(row[0].position) if row[0].number else None]
                line += [Segment(sign, inks.accent), Segment(f"{row[0].number or '':>{digits}} ", inks.muted)]
            for at, word in enumerate(row):
                text, style = word.text.lstrip(), _style(word, marks.get(word.position), inks)
                joined = at and marks.get(word.position) == marks.get(row[at - 1].position)
                line += [
                    Segment(" " * (len(word.text) - len(text)), style if joined else inks.text),
                    Segment(text, style),
                ]
            lines.append(line)
        return lines
