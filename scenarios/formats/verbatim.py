"""A table of text whose cells are strings, so that a blank, a `#` or a row of empty cells may be data."""

import re
from array import array
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ...engine.errors import InputError
from .rows import END, NUL, Row, Rows
from .tables import QUOTED, RULE, Table, is_remark, records
from .workbooks import is_workbook


def verbatim_table(path: Path, text: str, start: Table, headed: bool, keeps_blank_rows: bool) -> Table:
    """The table whose trimmed `start` shows where it stands in the text, with each cell as it is written."""
    separator, margin, width = start.separator, start.margin, max(map(len, start.start))
    first_line, lines, blank = start.lines[0], array("q", start.lines[:headed]), dict[int, int]()
    skips_spaces = separator == " " or (not is_workbook(path) and _is_padded(path, text, start))

    def cells(row: Row, line: int) -> Row | None:
        is_blank = not "".join(row).strip()
        is_rule = line == first_line + 1 and separator in "| " and all(map(RULE.fullmatch, filter(None, row)))
        if line < first_line + headed or (is_blank and not keeps_blank_rows) or (is_rule and not is_blank):
            return None
        if len(row) < margin + width:
            if is_blank or is_remark(row, separator):
                return None
            cause = f"has {len(row)} of {margin + width} cells; an empty string needs its separator too"
            raise InputError(f"{path}: line {line} {cause}")
        if "".join(row[:margin]).strip():
            raise InputError(f"{path}: line {line} has a cell to the left of the table")
        if is_blank:
            blank[line] = width
        return row[margin:] if "".join(row[margin + width :]).strip() else row[margin : margin + width]

    def blocks() -> Iterator[list[Row]]:
        header = list(start.start[:headed])
        for rows, numbers, _ in records(path, text.replace(END, NUL), separator, skips_spaces):
            is_regular = numbers[0] > first_line + 1 and not margin and set(map(len, rows)) == {width}
            if not (is_regular and all(map(str.strip, map("".join, rows)))):
                kept = {line: own for row, line in zip(rows, numbers, strict=True) if (own := cells(row, line))}
                rows, numbers = list(kept.values()), list(kept)
            lines.extend(numbers)
            yield header + rows
            header = []

    return replace(start, packed=Rows(blocks()), lines=lines, written=(), gaps=blank, doubt="", is_verbatim=True)


def _is_padded(path: Path, text: str, start: Table) -> bool:
    """Whether one space follows each separator, as in `a, b`. Any other padding could be part of a string."""
    mark, first = re.escape(start.separator), start.lines[0]
    *_, line = (match[0] for match, _ in zip(re.finditer(".*\n?", text), range(first), strict=False))
    if re.search(rf"{mark}[^\s{mark}]", bare := QUOTED.sub("q", line)) or f"{start.separator} " not in bare:
        return False
    bare = QUOTED.sub('""', text[text.index(line) :])
    if odd := re.search(rf"{mark}(?:[^\s{mark}\x22]|  )|[^{mark}] {mark}|[^{mark}] $|^ ", bare, re.MULTILINE):
        at = first + bare.count("\n", 0, odd.end())
        raise InputError(
            f"{path}: line {at}: the spaces between cells could be padding or parts of strings; "
            "save the table without padding"
        )
    return True
