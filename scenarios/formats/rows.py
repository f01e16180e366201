"""A table's rows, packed by column. A million rows as tuples of strings would take a gigabyte, and seconds."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

Row = Sequence[str]
END = "\0"
"""It follows each cell of a packed column."""
NUL, ABSENT = "\uffff\ufffe"
"""In a verbatim cell they stand for the character that `END` is, and for a null or NaN. Unicode keeps both free."""
ROWS_AT_ONCE = 250
"""So few that they are gone before the garbage collector looks at them, which halves the time."""


class Rows:
    def __init__(self, blocks: Iterable[Sequence[Row]]) -> None:
        blocks = filter(None, blocks)
        self.start = next(blocks, [])
        """The first rows, which are not packed."""
        self._packed = [(list(map(len, block)), _packed(block)) for block in blocks]

    def __len__(self) -> int:
        return len(self.start) + sum(len(widths) for widths, _ in self._packed)

    def __iter__(self) -> Iterator[Row]:
        yield from self.start
        for widths, columns in self._packed:
            rows = zip(*(column.split(END) for column in columns), strict=True)
            yield from (row[:width] for row, width in zip(rows, widths, strict=False))

    def texts(self) -> Iterator[str]:
        """All the cells, many to a text, for a search."""
        yield from _packed(self.start)
        for _, columns in self._packed:
            yield from columns

    def widths(self, first: int) -> set[int]:
        return set(map(len, self.start[first:])).union(*(widths for widths, _ in self._packed))

    def columns(self, first: int, count: int) -> list[str]:
        """From row `first` on. A short row ends in empty cells."""
        blocks = [(self.start[first:], _packed(self.start[first:])), *self._packed]
        return [
            "".join(columns[place] if place < len(columns) else END * len(rows) for rows, columns in blocks)
            for place in range(count)
        ]


def _packed(rows: Sequence[Row]) -> list[str]:
    return [END.join(cells) + END for cells in zip_longest(*rows, fillvalue="")]
