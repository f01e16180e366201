"""Tables as people save them: any usual separator, a title above the header, empty rows, local number formats."""

import csv
import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from ...engine.errors import InputError, excerpt
from .files import read_text

MAX_CELLS = 15_000_000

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

    rows: list[list[str]]
    lines: list[int]
    """The line of the file on which each row starts."""
    separator: str = ","
    written: dict[int, int] = field(default_factory=dict)
    """For each line, how many cells it had with the empty ones at its end."""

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


def read_table(path: Path) -> Table:
    text = read_text(path)
    separator = _separator(text)
    if text.count(separator) + text.count("\n") > MAX_CELLS:
        raise InputError(f"{path}: the table is over the limit of {MAX_CELLS:,} cells")
    reader = csv.reader(
        (line[0] for line in re.finditer(r".+\n?|\n", text)), delimiter=separator, skipinitialspace=True
    )
    rows, widths, line = [], {}, 1
    try:
        for record in reader:
            cells = [cell.strip() for cell in record]
            while cells and not cells[-1]:
                cells.pop()
            if cells and not separator.join(cells[:2]).startswith(("# ", "sep=")):
                rows.append(cells)
                widths[line] = len(record)
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}: line {line}: this is not a table: {error}") from None
    if not rows:
        raise InputError(f"{path}: the file is empty")
    first = _first_after_titles(rows)
    margin = min(next(column for column, cell in enumerate(row) if cell) for row in rows[first:])
    written = {line: width - margin for line, width in list(widths.items())[first:]}
    return Table([row[margin:] for row in rows[first:]] if margin else rows[first:], list(written), separator, written)


def _separator(text: str) -> str:
    """The one that cuts the most lines into equally many cells."""
    lines = [line.strip(" ") for line in _QUOTED.sub("q", text[:1_000_000]).split("\n") if line.strip()][:200]

    def agreeing(separator: str) -> int:
        counts = Counter(line.count(separator) for line in lines if separator in line)
        return max(counts.values(), default=0)

    best = max("\t;|,", key=agreeing)
    for separator in (best, " "):
        if sum(separator in line for line in lines) > len(lines) / 2:
            return separator
    return best if agreeing(best) and best in lines[-1] else ","


def _first_after_titles(rows: list[list[str]]) -> int:
    """A title has words in it, and fewer cells than a header, which may lack only its corner."""
    width = max(map(len, rows[-200:]))
    for index, row in enumerate(rows):
        filled = [cell for cell in row if cell]
        if len(row) == width or len(filled) >= max(2, width - 1) or all(map(looks_numeric, filled)):
            return index
    return 0


def as_text(cell: str) -> str:
    """A name for a CSV file that we write, marked so that a spreadsheet does not take it for a formula."""
    return f"'{cell}" if cell.startswith(_FORMULA_START) and not looks_numeric(cell) else cell
