"""JSON objects and DataFrames as tables of text, so that they are read by the same rules as a CSV file."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...engine.errors import InputError
from .files import lines_of, read_text
from .tables import ANY_TABLE, Limit, Table

if TYPE_CHECKING:
    import pandas as pd

_ARRAY_LINE = re.compile(r"\n[ \t]*\[")

Piece = tuple[int, str]
"""Some JSON, and the line on which it starts."""
Pick = Callable[[list[Piece]], list[Piece]]


def is_json(path: Path) -> bool:
    return path.name.lower().removesuffix(".gz").endswith((".json", ".jsonl", ".ndjson"))


def read_json_table(
    path: Path, most_rows: int | None = None, limit: Limit = ANY_TABLE, pick: Pick | None = None
) -> Table:
    """An object on each line, or one array of them. The first one's keys make the header.

    With `pick`, only the lines that it picks are parsed: the benchmark suite's files have a million.
    """
    text = read_text(path)
    limit.check(path, cells=text.count(":"), rows=text.count("{"))
    most_rows = most_rows or limit.room + 1
    if text.lstrip().startswith("["):
        return _parsed(path, [(1, text)], most_rows)
    limit.check_room(path, text.count("\n{"))
    pieces = (piece for piece in enumerate(lines_of(text), 1) if not piece[1].isspace())
    if pick is None or _ARRAY_LINE.search(text):
        return _parsed(path, pieces, most_rows)
    listed = list(pieces)
    return _parsed(path, pick(listed), most_rows, _parsed(path, listed, 1).rows[0])


def _parsed(path: Path, pieces: Iterable[Piece], most_rows: int | None, names: Sequence[str] = ()) -> Table:
    rows: list[tuple[str, ...]] = []
    keys, lines = set(names), []
    for line, piece in pieces:
        try:
            parsed = json.loads(piece.rstrip())
        except (ValueError, RecursionError) as error:
            at = line + getattr(error, "lineno", 1) - 1
            raise InputError(f"{path}: line {at}: not valid JSON: {getattr(error, 'msg', error)}") from None
        for case in parsed if isinstance(parsed, list) else [parsed]:
            if isinstance(case, dict) and not (rows or names):
                names, keys = list(case), set(case)
            if not isinstance(case, dict) or case.keys() != keys:
                raise InputError(
                    f"{path}: line {line}: each case should be one object, with the same keys as the first"
                )
            rows.append(tuple(map(_cell, map(case.get, names))))
            lines.append(line)
            if len(rows) == most_rows:
                return Table([names, *rows], [1, *lines])
    return Table([names, *rows], [1, *lines])


def frame_table(frame: "pd.DataFrame") -> Table:
    rows = [[*map(str, frame.columns)], *([*map(_cell, row)] for row in frame.astype(object).to_numpy().tolist())]
    return Table(rows, list(range(len(rows))))


def _cell(value: Any) -> str:
    if type(value) is int:
        return str(value)
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, list | tuple):
        return f"[{' '.join(map(str, value))}]"
    return "" if not isinstance(value, str) and str(value) in ("None", "nan", "<NA>") else str(value).strip()
