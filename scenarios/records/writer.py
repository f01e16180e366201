"""Writes a run folder."""

import json
from importlib.metadata import version
from pathlib import Path
from typing import Any

from ...engine.errors import InputError
from ...engine.generation import STREAM_VERSION
from ...engine.measures.basics import Figures
from ..files import write_text
from ..scenario import Scenario
from ..series import COLUMNS


class RecordWriter:
    def __init__(self, folder: Path, scenario: Scenario) -> None:
        if any((folder / name).exists() for name in ("scenario.toml", "run.json", "generations.csv")):
            raise InputError(f"{folder}: this folder already holds a run; choose another")
        folder.mkdir(parents=True, exist_ok=True)
        self.folder = folder
        self._rows = (folder / "generations.csv").open("x", encoding="utf-8", newline="", buffering=1)
        self._rows.write(",".join([*COLUMNS, "fingerprint"]) + "\n")
        write_text(folder / "scenario.toml", scenario.toml())

    def add_row(self, figures: Figures, fingerprint: str) -> None:
        self._rows.write(",".join([*(str(figures.get(name, "")) for name in COLUMNS), fingerprint]) + "\n")

    def save(self, summary: dict[str, Any]) -> None:
        versions = {"lexiscope_version": version("lexiscope"), "stream_version": STREAM_VERSION}
        write_text(self.folder / "run.json", json.dumps(versions | summary, indent=2) + "\n")

    def close(self) -> None:
        self._rows.close()
