"""`generations.csv`: a row a generation, which is only ever added to or cut short."""

import csv
import math
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import cast

from ...engine.measures.extra import COLUMN_NAME
from ...engine.measures.figures import Figures
from ...engine.measures.specialists import EXPLANATIONS, Cause, Loss
from .series import COLUMNS, COUNTS, Series

_LAST = ("lost", "fingerprint")
HEADER = ",".join([*COLUMNS, *_LAST]) + "\n"


def row_text(figures: Figures, losses: Iterable[Loss], fingerprint: str, columns: Iterable[str] = COLUMNS) -> str:
    lost = " ".join([f"{loss.case}:{loss.cause}" for loss in losses])
    return ",".join([*[str(figures[name]) if name in figures else "" for name in columns], lost, fingerprint]) + "\n"


def series_text(series: Series) -> str:
    columns = series.columns
    rows = (
        row_text(series.figures(g), series.losses_in(g), mark, columns) for g, mark in enumerate(series.fingerprints)
    )
    return ",".join([*columns, *_LAST]) + "\n" + "".join(rows)


def _extra_figures(row: dict[str, str]) -> Figures:
    """Of users' measures. A column of notes that somebody has added is passed over."""
    figures: Figures = {}
    for name, cell in row.items():
        if name not in (None, *COLUMNS, *_LAST) and COLUMN_NAME.fullmatch(name) and cell:
            with suppress(ValueError):
                figures[name] = float(cell)
    return {name: value for name, value in figures.items() if math.isfinite(value)}


def read_series(path: Path, cases: int, has_extra: bool = False) -> Series:
    """The rows up to the first that is cut short, damaged or out of place. Columns are found by name."""
    series = Series()
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            for row in csv.DictReader(line for line in file if line.endswith("\n")):
                figures = {name: float(row[name]) for name in COLUMNS if row.get(name)} | (
                    _extra_figures(row) if has_extra else {}
                )
                pairs = (entry.split(":") for entry in row["lost"].split())
                losses = [Loss(len(series), int(case), cast(Cause, cause)) for case, cause in pairs]
                if not (
                    figures["generation"] == len(series)
                    and all(0 <= figures[name] < 2**63 for name in COUNTS)
                    and all(loss.cause in EXPLANATIONS and 0 <= loss.case < cases for loss in losses)
                ):
                    break
                series.append(figures, row["fingerprint"].strip(), losses)
    except FileNotFoundError, ValueError, KeyError, AttributeError, csv.Error:
        pass
    return series
