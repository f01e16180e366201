"""Reads rows back from a study's `runs.csv`, which a spreadsheet may have saved since."""

from collections.abc import Collection, Iterator
from typing import Any

from ...engine.errors import InputError, excerpt
from ..formats.tables import Table, as_text
from .columns import COLUMNS

_TEXT = ("experiment", "problem", "method", "sampling", "condition", "fingerprint")
_TRUTHS = {"true": True, "false": False}


def run_cells(table: Table, kind: str, conditions: Collection[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """The line and the filled cells of each row that is a whole run of one of the conditions."""
    names = {as_text(name).strip(): name for name in conditions}
    for line, row in zip(table.lines[1:], table.rows[1:], strict=True):
        cells = {name: cell for name, cell in zip(table.rows[0], row, strict=False) if name and cell}
        if cells.get("condition") in names and cells.get("replicate", "").isdecimal() and COLUMNS[kind][-1] in cells:
            yield line, cells | {"condition": names[cells["condition"]]}


def row_of(cells: dict[str, str], table: Table, kind: str) -> dict[str, Any]:
    """A varied key's value stays text, as it is only ever written out again."""

    def value(name: str, cell: str) -> Any:
        if name in _TEXT or name not in COLUMNS[kind]:
            return cell
        found = _TRUTHS.get(cell.lower()) if name in ("solved", "generalised") else table.number(cell)
        if found is None:
            raise InputError(f"{name} cannot be {excerpt(cell)}")
        return found

    return {name: value(name, cell) for name, cell in cells.items()}
