"""JSON objects and DataFrames as tables of text, so that they are read by the same rules as a CSV file."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...engine.errors import InputError
from .files import lines_of, read_text
from .tables import Size, Table, check_size

if TYPE_CHECKING:
    import pandas as pd


def is_json(path: Path) -> bool:
    return path.name.lower().removesuffix(".gz").endswith((".json", ".jsonl", ".ndjson"))


def read_json_table(path: Path, most_rows: int | None = None, limit: Size | None = None) -> Table:
    """An object on each line, or one array of them. Their keys make the header."""
    text = read_text(path)
    check_size(path, Size(text.count(":"), text.count("{")), limit)
    pieces = [text] if text.lstrip().startswith("[") else lines_of(text)
    names: list[str] = []
    rows: list[list[str]] = []
    lines = []
    for line, piece in enumerate(pieces, 1):
        try:
            parsed = json.loads(piece.rstrip()) if piece.strip() else []
        except (ValueError, RecursionError) as error:
            at = line + getattr(error, "lineno", 1) - 1
            raise InputError(f"{path}: line {at}: not valid JSON: {getattr(error, 'msg', error)}") from None
        for case in parsed if isinstance(parsed, list) else [parsed]:
            if not isinstance(case, dict) or (rows and case.keys() != set(names)):
                raise InputError(
                    f"{path}: line {line}: each case should be one object, with the same keys as the first"
                )
            names = names or list(case)
            rows.append([_cell(case[name]) for name in names])
            lines.append(line)
            if len(rows) == most_rows:
                return Table([names, *rows], [1, *lines])
    return Table([names, *rows], [1, *lines])


def frame_table(frame: "pd.DataFrame") -> Table:
    rows = [[*map(str, frame.columns)], *([*map(_cell, row)] for row in frame.astype(object).to_numpy().tolist())]
    return Table(rows, list(range(len(rows))))


def _cell(value: Any) -> str:
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, list | tuple):
        return f"[{' '.join(map(str, value))}]"
    return "" if not isinstance(value, str) and str(value) in ("None", "nan", "<NA>") else str(value).strip()
