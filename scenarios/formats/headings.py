"""What the first row or column of a table can say about it. Cases, matrices and tables of runs read it alike."""

import re
from collections.abc import Sequence

_UNNAMED = re.compile(r"unnamed: \d+(\.\d+)*", re.IGNORECASE)
_INDEX = re.compile(r"index|id|row|#", re.IGNORECASE)
_PROGRAMS = re.compile(r"programs?|name|individual", re.IGNORECASE)


def is_unnamed(cell: str) -> bool:
    """Whether it is what pandas calls a column that had no name, such as an index that was saved and read back."""
    return _UNNAMED.fullmatch(cell) is not None


def heads_index(cell: str) -> bool:
    return is_unnamed(cell) or _INDEX.fullmatch(cell) is not None


def heads_programs(cell: str) -> bool:
    return _PROGRAMS.fullmatch(cell) is not None


def counts_from(first: int, cells: Sequence[str]) -> bool:
    """Whether the cells are the numbers that pandas (from 0) or R (from 1) writes in place of names."""
    return all(cell == str(number) for number, cell in enumerate(cells, first))
