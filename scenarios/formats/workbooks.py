"""Spreadsheets' own files."""

from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

from ...engine.errors import InputError, excerpt
from .files import read_bytes

SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


def is_workbook(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES


def sheet_rows(path: Path, most_cells: int) -> Iterator[list[object]]:
    """The rows of the one sheet that holds anything, from row 1."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(BytesIO(read_bytes(path)))
        every = [book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names]
    except CalamineError as error:
        raise InputError(f"{path}: this is not a workbook that can be read: {error}") from None
    if len(sheets := [sheet for sheet in every if sheet.height]) > 1:
        names = ", ".join(excerpt(sheet.name) for sheet in sheets[:5])
        raise InputError(f"{path}: several sheets hold data ({names}); save the one that you mean as its own file")
    for sheet in sheets:
        if (sheet.total_height + 1) * (sheet.total_width + 1) > most_cells:
            raise InputError(f"{path}: the table is over the limit of {most_cells:,} cells")
        for row in sheet.to_python(skip_empty_area=False):
            yield [int(cell) if isinstance(cell, float) and cell.is_integer() else cell for cell in row]
