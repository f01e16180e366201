"""Tables as people save them: any usual separator, a title above the header, empty rows, local number formats."""

import csv
import io
import re
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, chain, compress, filterfalse, islice, repeat
from pathlib import Path
from typing import NamedTuple

from ...engine.errors import InputError, excerpt
from .files import MAX_FILE_BYTES, lines_of, read_text
from .headings import heads_index, heads_programs
from .rows import END, ROWS_AT_ONCE, Row, Rows
from .workbooks import is_workbook, sheet_rows

MAX_CELLS = 15_000_000
_ROWS_JUDGED, _LETTERS_JUDGED = 200, 1_000_000
"""How many settle a table's separator and its width."""

_REMARKS = ("#", "sep=", "```")
RULE = re.compile(r"[-:+]*-[-:+]*")
QUOTED = re.compile(r'"[^"]*"')
_NUMBER = re.compile(r"[-+]?(\d[\d,.' ]*|[.,]\d+)(e[-+]?\d+)?", re.IGNORECASE | re.ASCII)
_TWO_POINTS = re.compile(r"\.\d{3}\.")
_GROUPED = {
    mark: re.compile(rf"[-+]?[1-9]\d{{0,2}}([{mark}' ])\d{{3}}(\1\d{{3}})*([{other}]\d+)?")
    for mark, other in (",.", ".,")
}
_FRACTION = {mark: re.compile(rf"[-+]?(\d{{1,3}}([,.' ]\d{{3}})+|\d*)[{mark}]\d+([eE][-+]?\d+)?") for mark in ",."}
_TYPOGRAPHY = str.maketrans("０１２３４５６７８９．－−’\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}", "0123456789.--'  ")
_FORMULA_START = ("=", "+", "-", "@", "\t", "\r")


@dataclass(frozen=True, eq=False)
class Table:
    """Trimmed cells, from the header (if there is one) on. A row ends at its last filled cell."""

    packed: Rows
    lines: Sequence[int]
    """The line of the file on which each row starts."""
    separator: str = ","
    written: Sequence[int] = ()
    """How many cells each row had with the empty ones at its end."""
    gaps: dict[int, int] = field(default_factory=dict)
    """The same for each line that has only empty cells, and so no row unless the table is verbatim."""
    margin: int = 0
    """How many empty columns stand to its left."""
    doubt: str = ""
    """The complaint about a line that was taken for a remark, but could be a row."""
    is_verbatim: bool = False
    """Whether its cells are as they were written, and not trimmed."""
    stated: dict[int, set[type]] = field(default_factory=dict)
    """The types of each column's values, where the source has types, as JSON and DataFrames do."""
    is_frame: bool = False

    @classmethod
    def of(cls, rows: Sequence[Row], first_line: int = 1) -> Table:
        return cls(Rows([rows]), range(first_line, first_line + len(rows)))

    @property
    def start(self) -> Sequence[Row]:
        """The first rows, which cost nothing to look at."""
        return self.packed.start

    @cached_property
    def rows(self) -> list[Row]:
        return list(self.packed)

    def number(self, cell: str, whole: bool = False) -> int | float | None:
        """A cell's value, or None if it is no number.

        One such as 1,234 is refused, unless the file settles it or it is known to be `whole`.
        """
        cell = cell if cell.isascii() else cell.translate(_TYPOGRAPHY)
        if len(cell) > 400 or not _NUMBER.fullmatch(cell):
            return None
        for mark, other in (",.", ".,"):
            if not cell.isdigit() and _GROUPED[mark].fullmatch(cell):
                decimal = self.decimal_mark if _could_be_either(cell, mark) else other
                if mark == "." and self.separator in ", ":
                    decimal = decimal or "."
                if decimal is None and not whole:
                    raise InputError(f"{excerpt(cell)} could hold thousands or decimals; save it with neither")
                if decimal != mark:
                    cell = re.sub(f"[{mark}' ]", "", cell)
                break
        try:
            return int(cell) if cell.lstrip("+-").isdigit() else float(cell.replace(",", "."))
        except ValueError:
            return None

    @cached_property
    def decimal_mark(self) -> str | None:
        """What a cell such as 0,5 or 1,234,567 shows, unless another contradicts it."""
        shown, cells = set(), chain.from_iterable(self.packed)
        # Where nothing could show a comma, the first cell that shows a point settles it.
        is_contested = any("," in text or _TWO_POINTS.search(text) for text in self.packed.texts())
        for cell in filterfalse(str.isdigit, set(cells) if is_contested else cells):
            for mark, other in (",.", ".,"):
                if mark in cell and _FRACTION[mark].fullmatch(cell) and not _could_be_either(cell, mark):
                    shown.add(other if _GROUPED[mark].fullmatch(cell) else mark)
            if shown and not is_contested:
                break
        return shown.pop() if len(shown) == 1 else None


def _could_be_either(cell: str, mark: str) -> bool:
    return re.fullmatch(rf"[-+]?[1-9]\d{{0,2}}[{mark}]\d{{3}}", cell) is not None


def looks_numeric(cell: str) -> bool:
    return _NUMBER.fullmatch(cell.translate(_TYPOGRAPHY)) is not None


class Limit(NamedTuple):
    cells: int = MAX_CELLS
    rows: int = MAX_CELLS
    room: int = MAX_CELLS
    """How many rows the table's user can take, and why no more."""
    reason: str = ""
    size: int = MAX_FILE_BYTES

    def check(self, path: Path, cells: int = 0, rows: int = 0) -> None:
        if cells > self.cells:
            raise InputError(f"{path}: the table is over the limit of {self.cells:,} cells")
        if rows > self.rows:
            raise InputError(f"{path}: the table is over the limit of {self.rows:,} rows")

    def check_room(self, path: Path, rows: int) -> None:
        """The room can be small, so unlike `check` this takes no rough count that may be too high."""
        self.check(path, rows=rows)
        if rows > self.room:
            raise InputError(f"{path}: {self.reason}")


ANY_TABLE = Limit()


def read_table(path: Path, only_start: bool = False) -> Table:
    """A table of text, or a workbook's one sheet."""
    table = table_in(path, *table_text(path, ANY_TABLE), only_start, ANY_TABLE)
    if table.doubt:
        raise InputError(table.doubt)
    return table


def table_text(path: Path, limit: Limit) -> tuple[str, str]:
    """Its text and its separator."""
    if is_workbook(path):
        text, separator = csv_text(sheet_rows(path, limit.cells)), ","
    else:
        separator = _separator(text := read_text(path, limit.size))
    limit.check(path, cells=text.count(separator) + text.count("\n"))
    return text, separator


def table_in(path: Path, text: str, separator: str, only_start: bool, limit: Limit) -> Table:
    """The caller is to refuse its `doubt`."""
    text = text.replace(END, "")
    if only_start or text.count("\n") > (most := min(limit.rows, limit.room)):
        start = _parsed(path, text, separator, only_start=True)
        if only_start:
            return start
        limit.check_room(path, _fewest_rows(text, separator, start.lines[:2][-1], most + 1))
    table = _parsed(path, text, separator)
    limit.check(path, rows=len(table.lines) - 1)
    return table


class _Block(NamedTuple):
    rows: list[Row]
    lines: list[int]
    written: list[int]

    def cut(self, start: int, end: int) -> None:
        del self.rows[start:end], self.lines[start:end], self.written[start:end]


def _parsed(path: Path, text: str, separator: str, only_start: bool = False) -> Table:
    """The first block of rows shows where the table starts: below any titles, and beside any empty margin."""
    lines, written, gaps, remarks = array("q"), array("q"), dict[int, int](), dict[int, Row]()
    blocks = _blocks(path, text, separator, gaps, remarks)
    if (start := next(blocks, None)) is None:
        raise InputError(f"{path}: the file is empty")
    start.cut(0, _first_after_titles(start.rows))
    if separator in "| " and len(start.rows) > 1 and all(map(RULE.fullmatch, filter(None, start.rows[1]))):
        start.cut(1, 2)
    width, known = max(map(len, start.rows)), set(chain.from_iterable(start.rows[1:])) - {""}

    def is_like_data(row: Row) -> bool:
        return any(cell in known or looks_numeric(cell) for cell in row)

    corner = start.rows[0][0]
    is_headed = not corner or heads_index(corner) or heads_programs(corner) or not is_like_data(start.rows[0])
    above = max((line for line in remarks if line < start.lines[0]), default=0)
    header = remarks.get(above, ())
    if not is_headed and len(header) == width and header[-1] and not any(map(looks_numeric, header)):
        start = _Block([header, *start.rows], [above, *start.lines], [width, *start.written])
        is_headed = True
    margin = min(next(column for column, cell in enumerate(row) if cell) for row in start.rows)

    def noted(block: _Block) -> list[Row]:
        lines.extend(block.lines)
        written.extend([width - margin for width in block.written])
        for row, line in zip(block.rows, block.lines, strict=True) if margin else ():
            if any(row[:margin]):
                raise InputError(f"{path}: line {line} has a cell to the left of the table")
        return [row[margin:] for row in block.rows] if margin else block.rows

    rows = Rows(map(noted, chain([start], () if only_start else blocks)))
    doubts = (
        f"{path}: line {line} could be a remark or a row; take out the line, or only its #"
        for line, row in remarks.items()
        if line > (lines[0] if is_headed else 0) and len(row) >= width and not any(row[width:]) and is_like_data(row)
    )
    gaps = {line: count - margin for line, count in gaps.items()}
    return Table(rows, lines, separator, written, gaps, margin, next(doubts, ""))


def records(path: Path, text: str, separator: str, skips_spaces: bool) -> Iterator[tuple[list[Row], list[int], bool]]:
    """Some rows at a time, with the lines on which they start, and whether any spans several."""
    reader = csv.reader(lines_of(text), delimiter=separator, skipinitialspace=skips_spaces)
    while True:
        before = reader.line_num
        try:
            rows: list[Row] = list(map(tuple, islice(reader, ROWS_AT_ONCE)))
        except csv.Error as error:
            raise InputError(f"{path}: line {reader.line_num}: this is not a table: {error}") from None
        if not rows:
            return
        has_breaks = reader.line_num - before > len(rows)
        heights = [1 + "".join(row).count("\n") for row in rows] if has_breaks else [1] * len(rows)
        yield rows, list(accumulate(heights[:-1], initial=before + 1)), has_breaks


def _blocks(path: Path, text: str, separator: str, gaps: dict[int, int], remarks: dict[int, Row]) -> Iterator[_Block]:
    """The rows that hold something, trimmed.

    Lines that have only empty cells are noted in `gaps`, and what follows "# " on a line in `remarks`.
    """
    has_blanks = not text.isascii() or any(blank in text for blank in {" ", "\t"} - {separator})
    for rows, lines, has_breaks in records(path, text, separator, skips_spaces=True):
        written = list(map(len, rows))
        if has_blanks or has_breaks:
            rows = list(map(tuple, map(map, repeat(str.strip), rows)))
        for at in [at for at, row in enumerate(rows) if not (row and row[-1]) or row[0].startswith(_REMARKS)]:
            cells = rows[at][: max((end for end, cell in enumerate(rows[at], 1) if cell), default=0)]
            if rows[at] and not cells:
                gaps[lines[at]] = written[at]
            if (remarked := is_remark(cells, separator)) and cells[0].startswith("#"):
                remarks[lines[at]] = (*filter(None, [cells[0][1:].strip()]), *rows[at][1:])
            rows[at] = () if remarked else cells
        if any(rows):
            yield _Block(list(filter(None, rows)), list(compress(lines, rows)), list(compress(written, rows)))


def _fewest_rows(text: str, separator: str, first_line: int, enough: int) -> int:
    """How many rows there are at least, up to `enough`. Counting takes a fraction of the time that keeping would."""
    remarks = sum(map(text.count, _REMARKS))  # at most so many
    records = csv.reader(islice(lines_of(text), first_line - 1, None), delimiter=separator, skipinitialspace=True)
    filled = filter(str.strip, map("".join, records))
    try:
        return sum(map(bool, islice(filled, enough + remarks))) - remarks
    except csv.Error:
        return 0  # reading in earnest names the line


def is_remark(cells: Sequence[str], separator: str) -> bool:
    return separator.join(cells[:2]).startswith(("# ", "sep=", "```"))


def _separator(text: str) -> str:
    """The one that cuts the most lines into equally many cells."""
    start = QUOTED.sub("q", text[:_LETTERS_JUDGED])
    if len(text) > _LETTERS_JUDGED:  # the cut may fall within a cell of many lines
        start = start.partition(',"')[0]
    lines = [line.strip(" ") for line in start.split("\n") if line.strip()][:_ROWS_JUDGED]

    def agreeing(separator: str) -> int:
        counts = Counter(line.count(separator) for line in lines if separator in line)
        return max(counts.values(), default=0)

    best = max("\t;|,", key=agreeing)
    for separator in (best, " "):
        if sum(separator in line for line in lines) > len(lines) / 2:
            return separator
    return best if agreeing(best) and best in lines[-1] else ","


def _first_after_titles(rows: Sequence[Sequence[str]]) -> int:
    """A title has words in it, and fewer cells than a header, which may lack only its corner."""
    width = max(map(len, rows[-_ROWS_JUDGED:]))
    for index, row in enumerate(rows):
        filled = list(filter(None, row))
        if len(row) == width or len(filled) >= max(2, width - 1) or all(map(looks_numeric, filled)):
            return index
    return 0


def as_text(cell: str) -> str:
    """A name for a CSV file that we write, marked so that a spreadsheet does not take it for a formula."""
    return f"'{cell}" if cell.startswith(_FORMULA_START) and not looks_numeric(cell) else cell


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()
