"""JSON objects, DataFrames and arrays as tables of text, so that they are read by the same rules as a CSV file.

The tables are verbatim, and say which types their values had.
"""

import json
import re
from array import array
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from operator import itemgetter
from pathlib import Path
from typing import Any

from ...engine.errors import InputError
from .files import lines_of, read_text
from .rows import ABSENT, END, NUL, ROWS_AT_ONCE, Row, Rows
from .tables import ANY_TABLE, Limit, Table

MAX_CASE_CHARACTERS = 1_000_000

_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"')
_NUMBERS = re.compile(r'":( ?+\[[-+.0-9eE]++(?:, ?+[-+.0-9eE]++)*+\])')


class _Unread(str):
    """The text of an array of numbers."""


def is_json(path: Path) -> bool:
    return path.name.lower().removesuffix(".gz").endswith((".json", ".jsonl", ".ndjson"))


def read_json_table(path: Path, limit: Limit = ANY_TABLE) -> Table:
    """An object on each line, or one array of them. The first one's keys make the header."""
    text = read_text(path, limit.size)
    if text.count(":") > limit.cells or text.count("{") > limit.rows:
        bare = _STRING.sub("", text)
        limit.check(path, cells=bare.count(":"), rows=bare.count("{"))
    _check_case_sizes(path, text)
    if _holds_columns(text):
        advice = 'in pandas, save it with to_json(path, orient="records", lines=True)'
        raise InputError(f"{path}: this is an object of columns, but each case should be one object; {advice}")
    lines, stated = array("q", [1]), dict[int, set[type]]()

    def blocks() -> Iterator[list[Row]]:
        first = None
        for numbers, cases in _objects(path, text, limit):
            header, first = ([], first) if first else ([cases[0]], cases[0])
            for line, case in zip(numbers, cases, strict=True):
                if not isinstance(case, dict) or not case or case.keys() != first.keys():
                    cause = "each case should be one object, with the same keys as the first"
                    raise InputError(f"{path}: line {line}: {cause}")
            lines.extend(numbers)
            columns = (
                _cells(list(map(itemgetter(name), cases)), stated.setdefault(place, set()))
                for place, name in enumerate(first)
            )
            yield [*map(list, header), *zip(*columns, strict=True)]

    return Table(Rows(blocks()), lines, is_verbatim=True, stated=stated)


def _check_case_sizes(path: Path, text: str) -> None:
    """Each case opens with a brace, so a long stretch without one is a case that would take minutes to refuse."""
    for start in range(0, len(text) - MAX_CASE_CHARACTERS, MAX_CASE_CHARACTERS):
        if text.find("{", start, start + MAX_CASE_CHARACTERS) < 0:
            line = text.count("\n", 0, start) + 1
            raise InputError(f"{path}: line {line}: a case is over the limit of {MAX_CASE_CHARACTERS:,} characters")


def _holds_columns(text: str) -> bool:
    """Whether it is one object of objects, as pandas writes by default."""
    with suppress(ValueError, RecursionError):
        if re.match(r'\s*\{\s*"[^"]*"\s*:\s*\{', text):
            return all(isinstance(value, dict) for value in json.loads(text).values())
    return False


def _objects(path: Path, text: str, limit: Limit) -> Iterator[tuple[Sequence[int], list[Any]]]:
    """Some line numbers and their objects at a time, as one call for many lines takes half the time of one for each."""
    if text.lstrip().startswith("["):
        yield from _parsed(path, 1, text)
        return
    limit.check_room(path, text.count("\n{"))
    filled = (piece for piece in enumerate(lines_of(text), 1) if not piece[1].isspace())
    while pieces := dict(islice(filled, ROWS_AT_ONCE)):
        with suppress(ValueError, RecursionError):
            cases = _with_numbers_unread(f"[{','.join(pieces.values())}]")
            if len(cases) == len(pieces) and list not in map(type, cases):
                yield list(pieces), cases
                continue
        for line, piece in pieces.items():
            yield from _parsed(path, line, piece)


def _with_numbers_unread(text: str) -> Any:
    """Reading arrays of numbers only to write them out again would take most of a long file's time.

    Each is swapped for a NaN. A string that only looks like one leaves some over, and then all are read.
    """
    parts = _NUMBERS.split(text) if "NaN" not in text and "Infinity" not in text else [text]
    if len(parts) == 1:
        return json.loads(text)
    arrays = (_Unread(part.lstrip()) for part in parts[1::2])
    parsed = json.loads('":NaN'.join(parts[::2]), parse_constant=lambda _: next(arrays))
    return parsed if next(arrays, None) is None else json.loads(text)


def _parsed(path: Path, line: int, piece: str) -> Iterator[tuple[Sequence[int], list[Any]]]:
    try:
        parsed = json.loads(piece.rstrip())
    except (ValueError, RecursionError) as error:
        at = line + getattr(error, "lineno", 1) - 1
        raise InputError(f"{path}: line {at}: not valid JSON: {getattr(error, 'msg', error)}") from None
    if cases := parsed if isinstance(parsed, list) else [parsed]:
        yield [line] * len(cases), cases


def is_in_memory(value: Any) -> bool:
    """Whether it is a DataFrame, an array or a list of rows."""
    is_listed = isinstance(value, list | tuple) and value and isinstance(value[0], list | tuple | dict)
    return bool(is_listed) or hasattr(value, "shape")


def frame_table(data: Any) -> Table:
    """Its rows are numbered from 1. Columns without names are named from 0, as pandas names them.

    The named levels of its index come first, unless a column repeats them.
    """
    import pandas as pd

    try:
        frame = pd.DataFrame(data)
    except ValueError as error:
        raise InputError(f"this is not a table: {error}") from None

    def column(name: Any, values: Any) -> tuple[list[str], set[type]]:
        types: set[type] = set()
        return [str(name), *_cells(values.tolist(), types)], types

    columns = [column(name, values) for name, values in frame.items()]
    names = enumerate(frame.index.names)
    levels = [column(name, frame.index.get_level_values(place)) for place, name in names if name is not None]
    columns = [*(level for level in levels if level not in columns), *columns]
    table = Table.of(list(zip(*(cells for cells, _ in columns), strict=True)) or [[]], first_line=0)
    return replace(table, is_verbatim=True, is_frame=True, stated=dict(enumerate(types for _, types in columns)))


def _cells(values: list[Any], stated: set[type]) -> Iterable[str]:
    """Adds the types of those that are present to `stated`."""
    types = set(map(type, values))
    if types == {int} or (types == {str} and END not in "".join(values)):
        stated |= types
        return map(str, values)
    if types == {_Unread}:
        stated.add(list)
        return values
    if not types <= {list, _Unread}:
        values = list(map(_plain, values))
    stated |= {list if kind is _Unread else kind for kind in set(map(type, values))} - {type(None)}
    return map(_cell, values)


def _plain(value: Any) -> Any:
    """None for a null, NaN or NA."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, list | tuple):
        return list(value)
    return None if not isinstance(value, str) and str(value) in ("None", "nan", "<NA>") else value


_as_json = json.JSONEncoder(
    separators=(" ", ":"), skipkeys=True, default=lambda it: it.tolist() if hasattr(it, "tolist") else str(it)
).encode


def _cell(value: Any) -> str:
    if isinstance(value, list):
        return _as_json(value)
    return ABSENT if value is None else str(value).replace(END, NUL)
