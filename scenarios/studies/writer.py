"""Writes a study folder, so that a kill at any moment loses only the replicates under way."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

import tomli_w
from filelock import FileLock, Timeout

from ...engine.errors import InputError
from ...engine.generation import STREAM_VERSION
from ..formats.files import read_toml, replacing, write_text
from ..formats.tables import csv_text
from ..loading import load
from ..overrides import flattened
from .columns import runs_cells
from .evolving import EvolutionTrial
from .folder import (
    JOURNAL,
    MANIFEST,
    TABLE,
    Manifest,
    Row,
    StoredCondition,
    condition_folder,
    in_order,
    is_study_folder,
    read_manifest,
    read_rows,
    series_path,
)
from .study import Study

_SIGNS_OF_OTHER_WORK = (JOURNAL, TABLE, "run.json", "generations.csv")
_WORDING = ("title", "description")


class StudyWriter:
    """Make one with `writing`. Until `begin`, the folder is only read."""

    def __init__(self, study: Study, folder: Path) -> None:
        self.folder = folder
        self.begun = False
        self._stored = {condition.name: condition.trial.stored() for condition in study.conditions}
        documents = {name: settings for name, (settings, _) in self._stored.items()}
        self.manifest = _manifest(study, documents)
        earlier = read_manifest(folder) if is_study_folder(folder) else None
        self.rows = read_rows(folder, earlier or self.manifest)
        if earlier:
            self._extend(earlier, documents)

    def begin(self) -> None:
        folder = self.folder
        # The manifest comes last: a condition that it names has all its files.
        for name, (settings, files) in self._stored.items():
            texts = {folder / path: text for path, text in files.items()}
            for path, text in (texts | {self._settings_path(name): tomli_w.dumps(settings)}).items():
                path.parent.mkdir(parents=True, exist_ok=True)
                write_text(path, text)
        write_text(folder / MANIFEST, self.manifest.model_dump_json(indent=2) + "\n")
        write_text(folder / JOURNAL, "".join(map(_line, self.rows.values())))
        self.begun = True

    def add(self, row: Row, series: bytes | None) -> None:
        key = row["condition"], row["replicate"]
        if series is not None:
            with replacing(series_path(self.folder, *key)) as file:
                file.write(series)
        with (self.folder / JOURNAL).open("a", encoding="utf-8", newline="") as journal:
            journal.write(_line(row))
        self.rows[key] = row

    def write_table(self) -> None:
        rows = in_order(self.rows, self.manifest.conditions)
        write_text(self.folder / TABLE, csv_text(runs_cells(rows, self.manifest.kind)))

    def _settings_path(self, condition: str) -> Path:
        name = "scenario.toml" if self.manifest.kind == "evolution" else "settings.toml"
        return condition_folder(self.folder, condition) / name

    def _extend(self, earlier: Manifest, settings: dict[str, dict[str, Any]]) -> None:
        difference, started = None, {name for name, _ in self.rows}
        for name in [name for name in settings if name in earlier.conditions and earlier.kind == self.manifest.kind]:
            theirs, ours = earlier.conditions[name], self.manifest.conditions[name]
            if name not in started:  # it has no run to lose, so a plugin or a setting may be mended
                theirs.plugins, theirs.settings_hash = ours.plugins, ours.settings_hash
            elif theirs.plugins == ours.plugins and theirs.settings_hash != ours.settings_hash:
                difference = difference or self._difference(name, settings[name])
                theirs.settings_hash = ours.settings_hash
        if clash := earlier.clash_with(self.manifest) or difference:
            raise InputError(f"{self.folder}: this folder holds another study ({clash}); choose another with --out")
        self.manifest = self.manifest.joined(earlier)

    def _difference(self, condition: str, settings: dict[str, Any]) -> str | None:
        """The stored settings are loaded afresh, so that a key which a later version adds is no difference."""
        path = self._settings_path(condition)
        stored = EvolutionTrial(load(path)).stored()[0] if self.manifest.kind == "evolution" else read_toml(path)
        before, now = _telling(stored), _telling(settings)
        for key in before | now:
            if before.get(key) != now.get(key):
                return f"in {condition}, {key} is {before.get(key, 'unset')}, not {now.get(key, 'unset')}"
        return None


@contextmanager
def writing(study: Study, folder: Path) -> Iterator[StudyWriter]:
    """Start a folder, or go on with one that holds the same study. Only one process may."""
    if not is_study_folder(folder) and any((folder / name).exists() for name in _SIGNS_OF_OTHER_WORK):
        raise InputError(f"{folder}: this folder already holds other results; choose another with --out")
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / ".lock").acquire(blocking=False)
    except Timeout:
        raise InputError(f"{folder}: another process is writing here; each needs its own --out") from None
    with lock:
        writer = StudyWriter(study, folder)
        try:
            yield writer
        finally:
            if writer.begun:
                writer.write_table()


def _manifest(study: Study, settings: dict[str, dict[str, Any]]) -> Manifest:
    conditions = {
        condition.name: StoredCondition.model_validate(
            {
                "position": condition.position,
                "replicates": condition.replicates,
                "settings_hash": _hash(settings[condition.name]),
                "plugins": condition.trial.plugins(),
            }
        )
        for condition in study.conditions
    }
    shared = {key: getattr(study, key) for key in (*_WORDING, "experiment", "kind", "seed", "effort")}
    return Manifest(
        stream_version=STREAM_VERSION, lexiscope_version=version("lexiscope"), conditions=conditions, **shared
    )


def _telling(settings: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in flattened(settings).items() if key not in _WORDING}


def _hash(settings: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(_telling(settings), sort_keys=True).encode()).hexdigest()[:16]


def _line(row: Row) -> str:
    return json.dumps(row) + "\n"
