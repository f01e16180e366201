"""Reads a study folder. Nothing in one is ever run or unpickled.

study.json             versions, the seed and the conditions
finished.jsonl         a line for each finished replicate; a later line replaces an earlier one
runs.csv               the same as a table
conditions/NAME/       scenario.toml, and N.csv.gz: the figures of replicate N by generation
cases/                 copies of any case files
"""

import hashlib
import json
import re
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, Field

from ...engine.errors import InputError
from ..formats.files import read_text, within
from ..schema.base import validate
from .schema import Effort

FORMAT_VERSION = 1
Row = dict[str, Any]
"""One line of `runs.csv`. A column that does not apply is left out."""

MANIFEST, JOURNAL, TABLE = "study.json", "finished.jsonl", "runs.csv"


class StoredPlugin(BaseModel):
    name: str
    source_hash: str


class StoredCondition(BaseModel):
    position: int
    replicates: int = Field(ge=1)
    settings_hash: str
    plugins: dict[str, StoredPlugin] = {}


class Manifest(BaseModel):
    format_version: int = FORMAT_VERSION
    stream_version: int
    lexiscope_version: str
    title: str
    description: str
    experiment: str
    kind: Literal["evolution", "specialists"]
    seed: int
    effort: Effort | None
    conditions: dict[str, StoredCondition]

    def clash_with(self, other: "Manifest") -> str | None:
        """Why the two studies' runs cannot stand in one table, if they cannot."""
        for key in ("stream_version", "experiment", "kind", "seed", "effort"):
            if getattr(self, key) != getattr(other, key):
                return f"its {key.replace('_', ' ')} is {getattr(self, key)}, not {getattr(other, key)}"
        for name in [name for name in self.conditions if name in other.conditions]:
            ours, theirs = self.conditions[name], other.conditions[name]
            if (ours.settings_hash, ours.plugins) != (theirs.settings_hash, theirs.plugins):
                return f"its condition {name} has other {'settings' if ours.plugins == theirs.plugins else 'plugins'}"
        return None

    def joined(self, other: "Manifest") -> "Manifest":
        """With the other's conditions too, and the larger number of replicates of each."""
        conditions = other.conditions | self.conditions
        for name, theirs in other.conditions.items():
            replicates = max(conditions[name].replicates, theirs.replicates)
            conditions[name] = conditions[name].model_copy(update={"replicates": replicates})
        return self.model_copy(update={"conditions": conditions})


class _Run(BaseModel, strict=True):
    """The part of a row that resuming and opening rely on."""

    condition: str
    replicate: int = Field(ge=1)
    seed: int = Field(ge=0)
    solved: bool | None = None
    evaluations: int = 0
    last_generation: int = 0
    budget: int = 0


def is_study_folder(path: Path) -> bool:
    return (path / MANIFEST).is_file()


def condition_folder(folder: Path, condition: str) -> Path:
    readable = re.sub(r"[^a-z0-9.]+", "-", condition.lower()).strip("-.")[:60] or "condition"
    return folder / "conditions" / f"{readable}-{hashlib.sha256(condition.encode()).hexdigest()[:6]}"


def series_path(folder: Path, condition: str, replicate: int) -> Path:
    return condition_folder(folder, condition) / f"{replicate}.csv.gz"


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    text = read_text(path)
    with within(path):
        document = _parsed(text)
        if document.get("format_version") != FORMAT_VERSION:
            raise InputError(f"this is not in format {FORMAT_VERSION}; a newer Lexiscope may read it")
        return validate(Manifest, document)


def read_rows(folder: Path, manifest: Manifest) -> dict[tuple[str, int], Row]:
    """The finished replicates, by condition and number. A last line that was cut short does not count."""
    path, rows = folder / JOURNAL, {}
    for number, line in enumerate(read_text(path).split("\n")[:-1] if path.exists() else [], 1):
        with within(f"{path}: line {number}"):
            row = _parsed(line)
            run = validate(_Run, row)
            if run.condition not in manifest.conditions or (manifest.kind == "evolution" and run.solved is None):
                raise InputError("this is not a run of the study")
        rows[run.condition, run.replicate] = row
    return rows


def in_order(rows: dict[tuple[str, int], Row], conditions: dict[str, StoredCondition]) -> list[Row]:
    return [rows[key] for key in sorted(rows, key=lambda key: (conditions[key[0]].position, *key))]


def _parsed(text: str) -> dict[str, Any]:
    try:
        document = json.loads(text)
    except (ValueError, RecursionError):
        document = None
    if not isinstance(document, dict):
        raise InputError("the file is damaged: this is not a JSON object")
    return document
