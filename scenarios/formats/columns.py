"""A table by its columns, and what they show of themselves. Case files and error matrices read them alike.

The one rule: a column is left out only where its cells, and not its name alone, show that this is safe.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from functools import cached_property
from itertools import filterfalse

import numpy as np

from ...engine.errors import InputError, excerpt, unknown
from ...engine.kernels.arrays import Ints
from .headings import counts_from, heads_index, is_unnamed, tidy_heading
from .rows import ABSENT, END, NUL
from .tables import Table

PLAIN_INTEGER = r"-?(?:1000000000000|[0-9]{1,12}+)(?:\.0)?+"
_BLANKS = " \t\n\v\f\r\x1c\x1d\x1e\x1f"
_NUMBERED = re.compile(r"(.*?) ?(\d{1,9})")


@dataclass(frozen=True, eq=False)
class Column:
    source: str
    table: Table
    place: int
    heading: str
    text: str
    """Its trimmed cells, each followed by `END`."""
    lines: Sequence[int]
    untrimmed: str = ""
    """The same as they were written, if the table is verbatim."""
    _matches: dict[str, bool] = field(default_factory=dict, init=False)

    @cached_property
    def verbatim(self) -> Column:
        return replace(self, text=self.untrimmed or self.text)

    @property
    def stated(self) -> set[type]:
        """The types of its values in JSON or a DataFrame. A table of text states none."""
        return self.table.stated.get(self.place, set())

    @cached_property
    def cells(self) -> list[str]:
        return self.text.split(END)[:-1]

    @property
    def start(self) -> list[str]:
        """Its first cells, which cost nothing to look at."""
        return self.text[:1_000_000].split(END, 1000)[:-1] or self.cells[:1]

    @property
    def name(self) -> str:
        return self.heading or f"column {self.place + 1}"

    @cached_property
    def key(self) -> str:
        return tidy_heading(self.name)

    def __str__(self) -> str:
        return f"column {excerpt(self.heading) if self.heading else self.place + 1}"

    def fault(self, cause: str, cell: str | None = None) -> InputError:
        """With a `cell`, at the first line that holds it."""
        if cell is None:
            return InputError(f"{self.source}: {self} {cause}")
        return InputError(f"{self.source}: line {self.lines[self.cells.index(cell)]}, {self}: {cause}")

    def read[Value](self, parse: Callable[[str], Value]) -> list[Value]:
        return self.parsed(self.cells, parse)

    def parsed[Value](self, cells: Sequence[str], parse: Callable[[str], Value]) -> list[Value]:
        """Each distinct cell is parsed once."""
        values = {}
        for cell in dict.fromkeys(cells):
            try:
                values[cell] = parse(cell)
            except InputError as error:
                raise self.fault(str(error), cell) from None
        return list(map(values.__getitem__, cells))

    def respelled(self, pattern: str, parse: Callable[[str], object]) -> Column:
        """With each cell that does not match the pattern replaced by its value's text."""
        if self.all_match(pattern):
            return self
        odd = list(filterfalse(re.compile(pattern).fullmatch, self.cells))
        texts = dict(zip(odd, map(str, self.parsed(odd, parse)), strict=True))
        return replace(self, text=END.join(map(texts.get, self.cells, self.cells, strict=False)) + END)

    def all_match(self, pattern: str) -> bool:
        """One match for the whole column takes a tenth of the time of `read`."""
        if pattern not in self._matches:
            self._matches[pattern] = bool(re.fullmatch(f"(?:{pattern}{END})*+", self.text))
        return self._matches[pattern]

    @cached_property
    def plain_integers(self) -> Ints | None:
        """Its values, if all are written as a program writes integers."""
        if not self.all_match(PLAIN_INTEGER):
            return None
        return np.fromstring(self.text.replace(".0", "").replace(END, " "), np.int64, sep=" ")

    @property
    def is_distinct(self) -> bool:
        return len(set(self.cells)) == len(self.cells)

    @property
    def is_named_as_index(self) -> bool:
        return heads_index(self.heading) or not (self.heading or self.place or len(self.table.lines) == len(self.lines))

    @property
    def is_index(self) -> bool:
        """Whether it is named as one, and counts up. Rows that pandas or R filtered leave gaps in their own index."""
        if not self.is_named_as_index or self.plain_integers is None:
            return False
        steps = np.diff(self.plain_integers)
        return bool((steps > 0).all() if is_unnamed(self.heading) or not self.heading else (steps == 1).all())


def columns_of(source: str, table: Table, headed: bool) -> list[Column]:
    """All but those with neither a heading nor a cell. A short row ends in empty cells."""
    widths, lines = table.packed.widths(headed), table.lines[headed:]
    headings = list(table.start[0]) if headed else [""] * max(widths)
    # R leaves the corner out. With commas, the extra cell could as well come of a decimal comma.
    if widths == {len(headings) + 1} and (table.separator != "," or _are_row_names(headings, table.start[1:])):
        headings.insert(0, "")
    if max(widths, default=0) > len(headings):
        line, row = next(pair for pair in zip(table.lines, table.packed, strict=True) if len(pair[1]) > len(headings))
        raise InputError(f"{source}: line {line} has {len(row)} cells, but the header has {len(headings)}")
    texts = enumerate(table.packed.columns(headed, len(headings)))
    columns = (
        Column(source, table, place, headings[place], _trimmed(text), lines, text)
        if table.is_verbatim
        else Column(source, table, place, headings[place], text, lines)
        for place, text in texts
    )
    return [column for column in columns if column.heading or len(column.text) > len(lines)]


def _trimmed(text: str) -> str:
    """Looking for blanks takes a fraction of the time of cutting the text up."""
    if text.isascii() and not any(
        blank in text and (text.startswith(blank) or blank + END in text or END + blank in text) for blank in _BLANKS
    ):
        return text
    return END.join(map(str.strip, text.replace(NUL, "").replace(ABSENT, "").split(END)))


def _are_row_names(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> bool:
    names = [row[0] for row in rows]
    return not any(name.lstrip("-").isdigit() for name in names) or (headings[0] == "V1" and counts_from(1, names))


def numbered_families(columns: Iterable[Column]) -> dict[str, list[Column]]:
    """The columns whose headings are a stem and a number, such as TC0 and TC1, by stem and in their numbers' order."""
    numbered = [(match, column) for column in columns if (match := _NUMBERED.fullmatch(tidy_heading(column.heading)))]
    families: dict[str, list[Column]] = {}
    for match, column in sorted(numbered, key=lambda pair: int(pair[0][2])):
        families.setdefault(match[1], []).append(column)
    return families


def named(columns: Sequence[Column], name: str, key: str) -> list[Column]:
    """The columns that the setting `key` means by a heading in any letter case, a place, or a pattern with `*`."""
    found = [column for column in columns if name == column.name] or [
        column for column in columns if tidy_heading(name) == column.key
    ]
    found = found or [column for column in columns if name in (str(column.place + 1), f"column {column.place + 1}")]
    if len(found) > 1:
        raise found[1].fault(f"is there twice; in {key}, give its place, such as {found[1].place + 1}")
    return found or [each for each in columns if "*" in name and fnmatchcase(each.name.lower(), name.lower())]


def picked(columns: Sequence[Column], names: Iterable[str], key: str) -> list[Column]:
    """The columns that the setting `key` lists, each of which must be there."""
    chosen: list[Column] = []
    for name in names:
        found = named(columns, name, key)
        if not found:
            raise InputError(f"{columns[0].source}: {key}: {unknown('column', name, (it.name for it in columns))}")
        chosen += found
    if len(set(chosen)) < len(chosen):
        raise next(column for column in chosen if chosen.count(column) > 1).fault(f"is named twice in {key}")
    return chosen
