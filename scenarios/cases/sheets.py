"""Reads the cases in a table, a JSON Lines file or a DataFrame, and lines up the columns of several."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ...engine.errors import InputError
from ..formats.columns import columns_of
from ..formats.files import within
from ..formats.headings import comparable
from ..formats.objects import frame_table, is_json, read_json_table
from ..formats.tables import ANY_TABLE, Limit, Table, read_table
from ..schema.common import MAX_ERRORS, ProblemSection, too_many_errors
from .roles import Roles, has_header, roles_of
from .sources import is_copy

LARGEST_FILE = Limit(cells=8_000_000, rows=1_500_000)
"""What can be read and recorded in 2 GB. A stored copy may join several files, so it has the limit of any table."""

_MOST_COLUMNS = 20_000


def read_sheet(path: Path, section: ProblemSection, population: int | None = None) -> Roles | None:
    """None if it holds no case. With the `population` that would train on it all, a long file is refused."""
    limit = ANY_TABLE if is_copy(path) else LARGEST_FILE
    if population:
        limit = limit._replace(room=MAX_ERRORS // population, reason=too_many_errors(population))
    table = read_json_table(path, limit) if is_json(path) else read_table(path, limit=limit)
    with within(path):
        headed = is_json(path) or has_header(table, [*(section.input_columns or ()), *(section.output_columns or ())])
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
    """Each sheet with its inputs in the order of the first that has the same names. Others stay as they are."""
    done: list[Roles] = []
    for sheet in sheets:
        earlier = [other for other in done if len(other.inputs) == len(sheet.inputs)]
        for other in earlier:
            theirs, ours = (keys[:-1] for keys in _keys(other, sheet))
            by_key = dict(zip(ours, sheet.inputs, strict=True))
            if len(by_key) == len(ours) and by_key.keys() == set(theirs):
                sheet = sheet._replace(inputs=[by_key[key] for key in theirs])
                break
        for other in earlier:
            _refuse_moved_names(other, sheet)
        done.append(sheet)
    return done


def _keys(*sheets: Roles) -> list[list[str]]:
    """What each one's inputs and output are matched by."""
    headers = [[column.name for column in (*sheet.inputs, sheet.output)] for sheet in sheets]
    form = comparable(*headers)
    return [list(map(form, header)) for header in headers]


def _refuse_moved_names(model: Roles, sheet: Roles) -> None:
    theirs, ours = _keys(model, sheet)

    def role(place: int) -> str:
        return "the output" if place == len(sheet.inputs) else f"input {place + 1}"

    for place, column in enumerate((*sheet.inputs, sheet.output)):
        if column.heading and ours[place] in theirs and theirs[place] != ours[place]:
            raise column.fault(
                f"is {role(place)} here, but {role(theirs.index(ours[place]))} in {model.output.source}; "
                "give both the same columns in the same order"
            )
