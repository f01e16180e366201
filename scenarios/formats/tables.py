"""Tables as people save them: any usual separator, a title above the header, empty rows, local number formats."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from ...engine.errors import InputError, excerpt
from .files import lines_of, read_text

MAX_CELLS = 15_000_000
_ROWS_JUDGED = 200
"""How many settle a table's separator and its width."""

_QUOTED = re.compile(r'"[^"]*"')
_NUMBER = re.compile(r"[-+]?(\d[\d,.' ]*|[.,]\d+)(e[-+]?\d+)?", re.IGNORECASE | re.ASCII)
_GROUPED = {
    mark: re.compile(rf"[-+]?[1-9]\d{{0,2}}([{mark}' ])\d{{3}}(\1\d{{3}})*([{other}]\d+)?")
    for mark, other in (",.", ".,")
}
_FRACTION = {mark: re.compile(rf"[-+]?[\d,.' ]*[{mark}]\d+([eE][-+]?\d+)?") for mark in ",."}
_TYPOGRAPHY = str.maketrans("０１２３４５６７８９．－−’\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}", "0123456789.--'  ")
_FORMULA_START = ("=", "+", "-", "@", "\t", "\r")


@dataclass(frozen=True, eq=False)
class Table:
    """Trimmed cells, from the header (if there is one) on. A row ends at its last filled cell."""

    rows: Sequence[Sequence[str]]
    lines: list[int]
    """The line of the file on which each row starts."""
    separator: str = ","
    written: list[int] = field(default_factory=list)
    """How many cells each row had with the empty ones at its end."""
    gaps: dict[int, int] = field(default_factory=dict)
    """The same for each line that has only empty cells, and so no row."""

    def number(self, cell: str) -> int | float | None:
        """A cell's value, or None if it is no number. Refuses one such as 1,234 if the file does not settle it."""
        cell = cell if cell.isascii() else cell.translate(_TYPOGRAPHY)
        if len(cell) > 400 or not _NUMBER.fullmatch(cell):
            return None
        for mark, other in (",.", ".,"):
            if not cell.isdigit() and _GROUPED[mark].fullmatch(cell):
                decimal = self._decimal_mark if _could_be_either(cell, mark) else other
                if decimal is None:
                    raise InputError(f"{excerpt(cell)} could hold thousands or decimals; save it with neither")
                if decimal == other:
                    cell = re.sub(f"[{mark}' ]", "", cell)
                break
        try:
            return int(cell) if cell.lstrip("+-").isdigit() else float(cell.replace(",", "."))
        except ValueError:
            return None

    @cached_property
    def _decimal_mark(self) -> str | None:
        if self.separator == ",":
            return "."
        for cell in (cell for row in self.rows for cell in row):
            for mark in ",.":
                if mark in cell and _FRACTION[mark].fullmatch(cell) and not _GROUPED[mark].fullmatch(cell):
                    return mark
        return "." if self.separator == " " else None


def _could_be_either(cell: str, mark: str) -> bool:
    return cell.count(mark) == 1 and cell.lstrip("+-").replace(mark, "").isdigit()


def looks_numeric(cell: str) -> bool:
    return _NUMBER.fullmatch(cell.translate(_TYPOGRAPHY)) is not None


class Limit(NamedTuple):
    cells: int = MAX_CELLS
    rows: int = MAX_CELLS
    room: int = MAX_CELLS
    """How many rows the table's user can take, and why no more."""
    reason: str = ""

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


def read_table(path: Path, most_rows: int | None = None, limit: Limit = ANY_TABLE) -> Table:
    """With `most_rows`, a long table ends soon after that many."""
    text = read_text(path)
    separator = _separator(text)
    limit.check(path, cells=text.count(separator) + text.count("\n"))
    reader = csv.reader(lines_of(text), delimiter=separator, skipinitialspace=True)
    rows, lines, written, gaps, line = [], [], [], {}, 1
    try:
        for record in reader:
            cells = tuple(map(str.strip, record))  # half the memory of a list, and no work for the garbage collector
            if cells and not cells[-1]:
                cells = cells[: max((end for end, cell in enumerate(cells, 1) if cell), default=0)]
            if record and not cells:
                gaps[line] = len(record)
            elif cells and not (cells[0].startswith(("#", "sep=")) and _is_remark(cells, separator)):
                rows.append(cells)
                lines.append(line)
                written.append(len(record))
                if not len(rows) % _ROWS_JUDGED:
                    if most_rows and len(rows) - _first_after_titles(rows) > most_rows:
                        break
                    if len(rows) == _ROWS_JUDGED and text.count("\n") > (most := min(limit.rows, limit.room)):
                        below_header = lines[min(_first_after_titles(rows) + 1, len(rows) - 1)]
                        limit.check_room(path, _fewest_rows(text, reader.dialect, below_header, most + 1))
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}: line {line}: this is not a table: {error}") from None
    if not rows:
        raise InputError(f"{path}: the file is empty")
    first = _first_after_titles(rows)
    del rows[:first], lines[:first], written[:first]
    limit.check(path, rows=len(rows) - 1)
    if not any(row[0] for row in rows):
        margin = min(next(column for column, cell in enumerate(row) if cell) for row in rows)
        rows, written = [row[margin:] for row in rows], [width - margin for width in written]
        gaps = {line: width - margin for line, width in gaps.items()}
    return Table(rows, lines, separator, written, gaps)


def _fewest_rows(text: str, dialect: Any, first_line: int, enough: int) -> int:
    """How many rows there are at least, up to `enough`. Counting takes a fraction of the time that keeping would."""
    remarks = text.count("#") + text.count("sep=")  # at most so many
    records = csv.reader(islice(lines_of(text), first_line - 1, None), dialect)
    filled = filter(str.strip, map("".join, records))
    try:
        return sum(map(bool, islice(filled, enough + remarks))) - remarks
    except csv.Error:
        return 0  # reading in earnest names the line


def _is_remark(cells: Sequence[str], separator: str) -> bool:
    return separator.join(cells[:2]).startswith(("# ", "sep="))


def _separator(text: str) -> str:
    """The one that cuts the most lines into equally many cells."""
    lines = [line.strip(" ") for line in _QUOTED.sub("q", text[:1_000_000]).split("\n") if line.strip()][:_ROWS_JUDGED]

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
