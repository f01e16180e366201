"""What the first row or column of a table can say about it. Cases, matrices and tables of runs read it alike."""

import re
from collections.abc import Callable, Sequence

_UNNAMED = re.compile(r"unnamed: \d+(\.\d+)*|\.\.\.\d+", re.IGNORECASE)
_ITEM = r"(?:case|test|test case|row|sample|record|example|item|instance|observation|obs)"
_IDENTIFIER = re.compile(rf"(?:.+ )?(?:id|uuid)|{_ITEM} ?(?:id|no|nr|num|number|index|idx|#)|#")
_COUNTER = re.compile(rf"index|idx|no|nr|{_ITEM}")
_PROGRAMS = re.compile(r"programs?|name|individual", re.IGNORECASE)


def tidy_heading(cell: str) -> str:
    """What the ways of typing one heading share: caseId, Case ID and case_id are all `case id`."""
    return " ".join(re.sub(r"(?<=[a-z])(?=[A-Z])|[_.]|(?<!^)-", " ", cell).casefold().split())


def comparable(*headers: Sequence[str]) -> Callable[[str], str]:
    """The form in which to match headings: tidy, unless that would merge two of one header, such as x and X."""
    return str if any(len({*map(tidy_heading, header)}) < len({*header}) for header in headers) else tidy_heading


def is_unnamed(cell: str) -> bool:
    """Whether it is what pandas or R calls a column that had no name, such as an index that was saved and read back."""
    return _UNNAMED.fullmatch(cell) is not None


def heads_counter(cell: str) -> bool:
    """Whether it is a name such as `row`, which suits an index but also a number that matters."""
    return _COUNTER.fullmatch(tidy_heading(cell)) is not None


def heads_index(cell: str) -> bool:
    return is_unnamed(cell) or heads_counter(cell) or _IDENTIFIER.fullmatch(tidy_heading(cell)) is not None


def heads_programs(cell: str) -> bool:
    return _PROGRAMS.fullmatch(cell) is not None


def counts_from(first: int, cells: Sequence[str]) -> bool:
    """Whether the cells are the numbers that pandas (from 0) or R (from 1) writes in place of names."""
    return all(cell == str(number) for number, cell in enumerate(cells, first))
