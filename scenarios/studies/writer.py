"""Writes a study folder, so that a kill at any moment loses only the replicates under way."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

import tomli_w
from filelock import FileLock, Timeout

from ...engine.errors import InputError
from ...engine.generation import STREAM_VERSION
from ..arguments import assigned, flattened
from ..formats.files import read_toml, replacing
from ..formats.held import unless_held
from ..formats.tables import csv_text
from ..loading import load
from ..plugins import KEYS
from ..recorded_plugins import standing_in, unrecorded
from ..records import study_folder
from ..records.places import is_study_folder
from ..records.study_folder import JOURNAL, MANIFEST, TABLE, Row, StoredCondition, StudyManifest, settings_path
from ..records.study_table import runs_cells
from .replicates import EvolutionTrial
from .study import Study

_SIGNS_OF_OTHER_WORK = (JOURNAL, TABLE, "run.json", "generations.csv")
_NAME_COLUMNS = {"selection.method": "method", "sampling.scheme": "sampling"}
_WORDING = ("title", "description")


class StudyWriter:
    """Make one with `writing`. Until `begin`, the folder is only read."""

    def __init__(self, study: Study, folder: Path) -> None:
        self.folder = folder
        self.begun = False
        self.stale: set[Path] = set()
        """The files that another program kept from being brought up to date."""
        self._waiting: dict[Path, bytes] = {}
        self._stored = {condition.name: condition.trial.stored() for condition in study.conditions}
        documents = {name: settings for name, (settings, _) in self._stored.items()}
        self.manifest = _manifest(study, documents)
        earlier = study_folder.read_manifest(folder) if is_study_folder(folder) else None
        self.rows = study_folder.read_rows(folder, earlier or self.manifest)
        if earlier:
            self._extend(earlier)

    def begin(self) -> None:
        folder = self.folder
        # The manifest comes last: a condition that it names has all its files.
        for name, (settings, files) in self._stored.items():
            contents = {folder / path: data for path, data in files.items()}
            contents[settings_path(folder, name, self.manifest.kind)] = tomli_w.dumps(settings).encode()
            for path, data in contents.items():
                path.parent.mkdir(parents=True, exist_ok=True)
                _update(path, data)
        _update(folder / MANIFEST, self.manifest.model_dump_json(indent=2) + "\n")
        self._write_journal()
        self.begun = True

    def add(self, row: Row, series: bytes | None) -> None:
        key = row["condition"], row["replicate"]
        plugins = self.manifest.conditions[row["condition"]].plugins
        row = row | {_NAME_COLUMNS[it]: plugins[it]["name"] for it in plugins if it in _NAME_COLUMNS}
        if series is not None:
            self._write_series(study_folder.series_path(self.folder, *key), series)
        if (path := self.folder / JOURNAL) not in self.stale:
            with unless_held(path, self.stale), path.open("a", encoding="utf-8", newline="") as journal:
                journal.write(_line(row))
        self.rows[key] = row

    def write_table(self) -> None:
        """And any other file that has fallen behind."""
        for path, series in list(self._waiting.items()):
            self._write_series(path, series)
        if self.folder / JOURNAL in self.stale:
            self._write_journal()
        rows = study_folder.in_order(self.rows, self.manifest.conditions)
        with unless_held(self.folder / TABLE, self.stale):
            _update(self.folder / TABLE, csv_text(runs_cells(rows, self.manifest.kind)))

    def _write_series(self, path: Path, series: bytes) -> None:
        self._waiting[path] = series
        with unless_held(path, self.stale):
            with replacing(path) as file:
                file.write(series)
            del self._waiting[path]

    def _write_journal(self) -> None:
        with unless_held(self.folder / JOURNAL, self.stale):
            _update(self.folder / JOURNAL, "".join(map(_line, self.rows.values())))

    def _extend(self, earlier: StudyManifest) -> None:
        difference, started = None, {name for name, _ in self.rows}
        hashes = self.manifest.content_hashes()
        for name, theirs in earlier.conditions.items() if earlier.kind == self.manifest.kind else ():
            ours = self.manifest.conditions.get(name)
            if name not in started and ours:  # it has no run to lose, so a plugin or a setting may be mended
                theirs.plugins, theirs.settings_hash = ours.plugins, ours.settings_hash
            elif name not in started:
                for key, plugin in theirs.plugins.items():
                    if (key, plugin["name"]) in hashes:
                        plugin["content_hash"] = hashes[key, plugin["name"]]
            elif ours and ours.has_plugins_of(theirs):
                # Its plugins go on under their stored names and hashes.
                settings, files = self._stored[name]
                names = {key: plugin["name"] for key, plugin in theirs.plugins.items() if key in KEYS.values()}
                settings = assigned(settings, names)
                self._stored[name] = settings, files
                if others := [it["name"] for key, it in theirs.plugins.items() if _is_another(it, ours.plugins[key])]:
                    difference = difference or f"its condition {name} has other plugins than {', '.join(others)}"
                ours.plugins, ours.settings_hash = theirs.plugins, _hash(settings)
                if theirs.settings_hash != ours.settings_hash:
                    difference = difference or self._difference(name, settings)
                    theirs.settings_hash = ours.settings_hash
        if clash := earlier.clash_with(self.manifest) or difference:
            raise InputError(
                f"{self.folder}: this folder holds another study ({clash}); choose another with --out, "
                "or give the folder as the study to go on with that one"
            )
        self.manifest = self.manifest.joined(earlier)

    def _difference(self, condition: str, settings: dict[str, Any]) -> str | None:
        """The stored settings are loaded afresh, so that a key which a later version adds is no difference."""
        path = settings_path(self.folder, condition, self.manifest.kind)
        with standing_in(plugins := self.manifest.conditions[condition].plugins):
            is_run = self.manifest.kind == "evolution"
            stored = EvolutionTrial(load(path, unrecorded(plugins))).stored()[0] if is_run else read_toml(path)
        before, now = _telling(stored), _telling(settings)
        for key in before | now:
            if before.get(key) != now.get(key):
                return f"in {condition}, {key} is {before.get(key, 'unset')}, not {now.get(key, 'unset')}"
        return None


@contextmanager
def writing(study: Study, folder: Path) -> Iterator[StudyWriter]:
    """Start a folder, or go on with one that holds the same study. Only one process may."""
    _refuse_other_work(folder)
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


def rows_so_far(study: Study, folder: Path) -> dict[tuple[str, int], Row]:
    """The runs that `writing` would find there. It refuses the same folders, and writes nothing."""
    _refuse_other_work(folder)
    return StudyWriter(study, folder).rows


def _refuse_other_work(folder: Path) -> None:
    if not is_study_folder(folder) and any((folder / name).exists() for name in _SIGNS_OF_OTHER_WORK):
        raise InputError(f"{folder}: this folder already holds other results; choose another with --out")


def _manifest(study: Study, settings: dict[str, dict[str, Any]]) -> StudyManifest:
    conditions = {
        condition.name: StoredCondition(
            position=condition.position,
            replicates=condition.replicates,
            settings_hash=_hash(settings[condition.name]),
            plugins=condition.trial.plugins(),
            problem=getattr(condition.trial, "problem", None),
            varied=condition.varied,
        )
        for condition in study.conditions
    }
    shared = {key: getattr(study, key) for key in (*_WORDING, "experiment", "kind", "seed", "effort")}
    return StudyManifest(
        stream_version=STREAM_VERSION, lexiscope_version=version("lexiscope"), conditions=conditions, **shared
    )


def _telling(settings: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in flattened(settings).items() if key not in (*_WORDING, "problem.column_names")}


def _hash(settings: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(_telling(settings), sort_keys=True).encode()).hexdigest()[:16]


def _is_another(stored: dict[str, str], given: dict[str, str]) -> bool:
    """Every partial has the same source hash, so where there is no other, a name that its user chose must agree."""
    made_up = given["name"].endswith(f"-{given.get('content_hash', '')[:8]}")
    return "content_hash" not in stored and stored["name"] != given["name"] and not made_up


def _update(path: Path, contents: str | bytes) -> None:
    """A file that is up to date is left alone, as another program may have it open."""
    data = contents.encode() if isinstance(contents, str) else contents
    with suppress(OSError):
        if path.read_bytes() == data:
            return
    with replacing(path) as file:
        file.write(data)


def _line(row: Row) -> str:
    return json.dumps(row) + "\n"
