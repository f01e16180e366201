"""Which columns of a table of cases are the inputs, and which is the output."""

import re
from collections.abc import Sequence

from ...engine.errors import InputError, excerpt
from ..formats.headings import counts_from, heads_index, is_unnamed
from ..formats.tables import Table, looks_numeric

MAX_INPUTS = 100
_INPUT = re.compile(r"(?:(?:train|test)\w*?[ _])?in(?:put|(?=[ _-]?\d))[ _-]?(\d*)", re.IGNORECASE)
_OUTPUT = re.compile(r"(?:(?:train|test)\w*?[ _])?(?:out(?:put)?|expected|target)[ _-]?(\d*)", re.IGNORECASE)


def names_cases(header: Sequence[str]) -> bool:
    return any(_INPUT.fullmatch(name) or _OUTPUT.fullmatch(name) for name in header)


def has_header(table: Table) -> bool:
    first = table.rows[0]
    if len(first) > 1 and counts_from(0, first):
        raise InputError(f"line {table.lines[0]} could be a case or column numbers; put names such as input1 above it")
    return not (looks_numeric(first[0]) or any(map(looks_numeric, first[1:-1]))) or not first[0]


def numbered_names(table: Table) -> list[str]:
    """Names for the columns of a table that has no header."""
    width = max(map(len, table.rows))
    _check_inputs(width - 1)
    return [str(column + 1) for column in range(width)]


def inputs_and_output(names: list[str]) -> tuple[list[int], int]:
    """Columns named like input1 and output1 if there are any; else the last is the output. An index has no name."""
    named = [column for column, name in enumerate(names) if name and not (is_unnamed if column else heads_index)(name)]
    numbered = {column: int(match[1][:9] or 0) for column in named if (match := _INPUT.fullmatch(names[column]))}
    outputs = [column for column in named if _OUTPUT.fullmatch(names[column])]
    if len(outputs) > 1:
        raise InputError(f"column {excerpt(names[outputs[1]])} is a second output, but a program has only one")
    others = [column for column in named if column not in numbered]
    # Without numbered inputs, a `target` that is not last could as well be an input.
    doubtful = outputs and not numbered and outputs != named[-1:] and "out" not in names[outputs[0]].casefold()
    if doubtful or (numbered and not outputs and len(others) > 1):
        raise InputError("it is not clear which column is the output; name the columns input1, input2, … and output1")
    outputs = outputs or others[-1:]
    inputs = sorted(numbered, key=numbered.__getitem__) or [column for column in named if column not in outputs]
    if not inputs or not outputs:
        raise InputError("a case needs a column for each input and one for the output, such as input1,output1")
    _check_inputs(len(inputs))
    return inputs, outputs[0]


def _check_inputs(count: int) -> None:
    if count > MAX_INPUTS:
        raise InputError(f"{count:,} inputs are over the limit of {MAX_INPUTS}")
