"""Reads the cases in a table, a JSON Lines file or a DataFrame, and lines up the columns of several."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ...engine.errors import InputError
from ..formats.columns import Column, columns_of
from ..formats.files import within
from ..formats.headings import comparable
from ..formats.objects import frame_table, is_json, read_json_table
from ..formats.tables import ANY_TABLE, Limit, Table, table_in, table_text
from ..formats.verbatim import verbatim_table
from ..schema.common import MAX_ERRORS, ProblemSection, too_many_errors
from .roles import Roles, has_header, roles_of
from .sources import is_copy, suite_half

LARGEST_FILE = Limit(cells=8_000_000, rows=1_500_000)
"""What can be read and recorded in 2 GB. A stored copy may join several files, so it has the limit of any table."""

_LARGEST_POOL = 1_000_000_000
"""In bytes. A million random cases of the suites' vector problems take up to half of that."""
_MOST_COLUMNS = 20_000


def read_sheet(
    path: Path, section: ProblemSection, population: int | None, verbatim: bool, keeps_blank_rows: bool
) -> Roles | None:
    """None if it holds no case. With the `population` that would train on it all, a long file is refused.

    Unless `verbatim`, cells of text are trimmed, and the caller is to refuse the table's `doubt`.
    """
    limit = ANY_TABLE if is_copy(path) else LARGEST_FILE
    if suite_half(path.name)[1] == "random":
        limit = limit._replace(size=_LARGEST_POOL)
    if population:
        limit = limit._replace(room=MAX_ERRORS // population, reason=too_many_errors(population))
    if is_json(path):
        return _sheet(str(path), read_json_table(path, limit), True, section)
    text, separator = table_text(path, limit)
    table = table_in(path, text, separator, verbatim, limit)
    with within(path):
        headed = has_header(table, [*(section.input_columns or ()), *(section.output_columns or ())])
    if verbatim:
        table = verbatim_table(path, text, table, headed, keeps_blank_rows)
        limit.check_room(path, len(table.lines) - headed)
    elif table.doubt and (len(table.lines) == headed or len(table.start[0]) < 2):
        raise InputError(table.doubt)
    del text
    return _sheet(str(path), table, headed, section)


def frame_sheet(name: str, frame: Any, section: ProblemSection) -> Roles | None:
    with within(name):
        table = frame_table(frame)
    return _sheet(name, table, True, section)


def _sheet(name: str, table: Table, headed: bool, section: ProblemSection) -> Roles | None:
    if len(table.lines) == headed:
        return None
    if len(table.start[0]) > _MOST_COLUMNS:
        raise InputError(f"{name}: the table is over the limit of {_MOST_COLUMNS:,} columns")
    return roles_of(columns_of(name, table, headed), section.input_columns, section.output_columns)


def matched(sheets: Sequence[Roles]) -> list[Roles]:
    """Each sheet with its columns in the order of the first that has the same names. Others stay as they are."""
    done: list[Roles] = []
    for sheet in sheets:
        earlier = [it for it in done if (len(it.inputs), len(it.outputs)) == (len(sheet.inputs), len(sheet.outputs))]
        count = len(sheet.inputs)
        inputs, outputs = (_in_order(sheet, earlier, part) for part in (slice(count), slice(count, None)))
        done.append(sheet._replace(inputs=inputs, outputs=outputs))
        for other in earlier:
            _refuse_moved_names(other, done[-1])
    return done


def _in_order(sheet: Roles, earlier: Sequence[Roles], part: slice) -> list[Column]:
    for other in earlier:
        theirs, ours = (keys[part] for keys in _keys(other, sheet))
        by_key = dict(zip(ours, sheet.used[part], strict=True))
        if len(by_key) == len(ours) and by_key.keys() == set(theirs):
            return [by_key[key] for key in theirs]
    return sheet.used[part]


def _keys(*sheets: Roles) -> list[list[str]]:
    """What each one's inputs and outputs are matched by."""
    headers = [[column.name for column in sheet.used] for sheet in sheets]
    form = comparable(*headers)
    return [list(map(form, header)) for header in headers]


def _refuse_moved_names(model: Roles, sheet: Roles) -> None:
    theirs, ours = _keys(model, sheet)

    def role(place: int) -> str:
        if place < len(sheet.inputs):
            return f"input {place + 1}"
        return f"output {place + 1 - len(sheet.inputs)}" if sheet.outputs[1:] else "the output"

    for place, column in enumerate(sheet.used):
        if column.heading and ours[place] in theirs and theirs[place] != ours[place]:
            raise column.fault(
                f"is {role(place)} here, but {role(theirs.index(ours[place]))} in {model.source}; "
                "give both the same columns in the same order"
            )
