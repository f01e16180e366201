"""Program text, coloured and wrapped, with removed code struck out."""

from collections.abc import Iterator

from rich.segment import Segment
from rich.style import Style
from textual.geometry import Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from ...engine.arrays import Ints, Mask
from ...engine.language import Language
from ...engine.simplification import Assessed
from ..listings import Word, words_of
from ..plain import figure
from ..themes import Inks, inks_of
from .lines import Line

_STRUCK = Style(strike=True)
_PROPOSED = Style(reverse=True, bold=True)


def one_line(language: Language, codes: Ints, width: int, inks: Inks) -> Line:
    """As much of some code as fits in `width`."""
    line: Line = []
    for word in words_of(language, codes[:width]):
        text = ("" if not line else "; " if word.indent is not None else " " * word.spaced) + word.text
        if len(text) >= width:
            return [*line, Segment(text[: width - 1], getattr(inks, word.ink)), Segment("…", inks.muted)]
        line.append(Segment(text, getattr(inks, word.ink)))
        width -= len(text)
    return line


def _wrap(words: list[Word], width: int) -> Iterator[list[Word]]:
    """Lines of words, each with its leading spaces in its text."""
    line: list[Word] = []
    used = 0
    for word in words:
        if line and (word.indent is not None or used + word.spaced + len(word.text) > width):
            yield line
            line, used = [], 0
        text = " " * (word.spaced if line else min(word.indent or 0, width // 2)) + word.text
        while len(text) > width:
            yield [word._replace(text=text[:width])]
            text = text[width:]
        line.append(word._replace(text=text))
        used += len(text)
    yield line


class Code(ScrollView, can_focus=True):
    DEFAULT_CLASSES = "box"
    ALLOW_SELECT = False
    help = (
        "A program, with its size and its total errors. Simplification removes code at random and keeps each cut that "
        "changes no training error, so the two forms can differ only on the validation cases (Zhan, 2014)."
    )

    def __init__(self, language: Language, title: str) -> None:
        super().__init__()
        self.border_title = title
        self._language = language
        self._program: Assessed | None = None
        self._words: list[Word] = []
        self._lines: list[list[Word]] = []
        self._kept: Mask | None = None
        self._proposed: set[int] = set()

    def show(self, program: Assessed, kept: Mask | None = None, proposed: Ints | None = None) -> None:
        """Codes outside `kept` are struck out, and the positions `proposed` are highlighted and brought into view."""
        self._kept, self._proposed = kept, set(() if proposed is None else proposed.tolist())
        if program is not self._program:
            self._program, self._words = program, words_of(self._language, program.program)
            self.on_resize()
        if self._proposed:
            rows = (row for row, line in enumerate(self._lines) if any(w.position in self._proposed for w in line))
            self.scroll_to(y=next(rows, 0) + 2 - self.size.height // 2, animate=False)
        self.refresh()

    def on_resize(self) -> None:
        self._lines = list(_wrap(self._words, max(self.size.width - 1, 8)))
        self.virtual_size = Size(0, len(self._lines) + 2)

    def render_line(self, y: int) -> Strip:
        inks, row = inks_of(self.app), self.scroll_offset.y + y - 2
        line: Line = []
        if self._program and row < 0:
            line = self._facts(self._program, inks)[row]
        elif 0 <= row < len(self._lines):
            for word in self._lines[row]:
                text = word.text.lstrip()
                line += [Segment(" " * (len(word.text) - len(text)), inks.text), Segment(text, self._style(word, inks))]
        return Strip(line).adjust_cell_length(self.size.width, inks.text)

    def _style(self, word: Word, inks: Inks) -> Style:
        if word.position in self._proposed:
            return inks.accent + _PROPOSED
        if self._kept is not None and not self._kept[word.position]:
            return inks.muted + _STRUCK
        style: Style = getattr(inks, word.ink)
        return style + Style(bold=True)

    def _facts(self, program: Assessed, inks: Inks) -> list[Line]:
        def error(label: str, value: float) -> Line:
            return [Segment(label, inks.muted), Segment(figure(value), inks.bad if value else inks.good)]

        first = [Segment(f"{program.size:,} {self._language.size_unit}", inks.primary)]
        first += error(" · training error ", program.total_error)
        if program.validation_error is None:
            second = [Segment("no validation cases", inks.muted)]
        else:
            second = error("validation error ", program.validation_error)
        if sum(len(segment.text) for segment in first + second) + 4 <= self.size.width:
            first, second = [*first, Segment(" · ", inks.muted), *second], []
        return [first, [*second, Segment(" " * bool(second) + "─" * self.size.width, inks.faint)]]
