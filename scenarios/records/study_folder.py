"""Reads a study folder. Nothing in one is ever run or unpickled.

study.json             versions, the seed and the conditions
finished.jsonl         a line for each finished replicate; a later line replaces an earlier one
runs.csv               the same as a table, from which lines that the journal has lost are recovered
conditions/NAME/       scenario.toml, and N.csv.gz: the figures of replicate N by generation
cases/                 copies of any case files
"""

import hashlib
import json
import math
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import AfterValidator, BaseModel, Field

from ...engine.errors import InputError
from ...engine.generation import STREAM_VERSION
from .. import plugins
from ..formats.files import read_text, read_toml, within
from ..formats.matrices import Matrix
from ..formats.tables import read_table
from ..recorded_plugins import present_names
from ..schema.base import validate
from ..schema.common import MeasuresSection
from ..schema.study import Effort, SpecialistSettings
from .places import STUDY_MANIFEST, is_study_folder
from .study_table import row_of, run_cells

FORMAT_VERSION = 1
Row = dict[str, Any]
"""One line of `runs.csv`. A column that does not apply is left out."""

MANIFEST, JOURNAL, TABLE = STUDY_MANIFEST, "finished.jsonl", "runs.csv"


def _whole_plugin(plugin: dict[str, str]) -> dict[str, str]:
    if not {"name", "source_hash"} <= plugin.keys():
        raise ValueError("a plugin needs a name and a source_hash")
    return plugin


class StoredCondition(BaseModel):
    position: int
    replicates: int = Field(ge=1)
    settings_hash: str
    plugins: dict[str, Annotated[dict[str, str], AfterValidator(_whole_plugin)]] = {}
    problem: str | None = None
    varied: dict[str, Any] | None = None
    """Without these two, a finished run's row tells them."""

    def has_plugins_of(self, other: StoredCondition) -> bool:
        return not self.plugins_unlike(other)

    def plugins_unlike(self, other: StoredCondition) -> list[str]:
        """The names of those that differ, or that only one of the two has."""
        ours, theirs = self.plugins, other.plugins
        same = [key for key in ours if key in theirs and plugins.same_function(ours[key], theirs[key])]
        return [plugin["name"] for key, plugin in (theirs | ours).items() if key not in same]


class StudyManifest(BaseModel):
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

    def clash_with(self, other: StudyManifest) -> str | None:
        """Why the two studies' runs cannot stand in one table, if they cannot."""
        for key in ("stream_version", "experiment", "kind", "seed", "effort"):
            if getattr(self, key) != getattr(other, key):
                return f"its {key.replace('_', ' ')} is {getattr(self, key)}, not {getattr(other, key)}"
        for name in [name for name in self.conditions if name in other.conditions]:
            ours, theirs = self.conditions[name], other.conditions[name]
            if unlike := ", ".join(ours.plugins_unlike(theirs)):
                return f"its condition {name} has other plugins; {unlike}, or something that it uses, was changed"
            if ours.settings_hash != theirs.settings_hash:
                return f"its condition {name} has other settings"
        hashes = other.content_hashes()
        for (key, name), content in self.content_hashes().items():
            if hashes.get((key, name), content) != content:
                return f"its {key} {name} is another plugin; the function, or something that it uses, was changed"
        return None

    def content_hashes(self) -> dict[tuple[str, str], str]:
        """By each plugin's key and name."""
        used = [pair for condition in self.conditions.values() for pair in condition.plugins.items()]
        return {(key, it["name"]): it["content_hash"] for key, it in used if "content_hash" in it}

    def joined(self, other: StudyManifest) -> StudyManifest:
        """With the other's conditions too, the larger number of replicates of each, and either's plugin hashes."""
        conditions = other.conditions | self.conditions
        for name, theirs in other.conditions.items():
            ours = conditions[name]
            both = {key: theirs.plugins[key] | plugin for key, plugin in ours.plugins.items()}
            replicates = max(ours.replicates, theirs.replicates)
            conditions[name] = ours.model_copy(update={"replicates": replicates, "plugins": both})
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


def condition_folder(folder: Path, condition: str) -> Path:
    readable = re.sub(r"[^a-z0-9.]+", "-", condition.lower()).strip("-.")[:60] or "condition"
    return folder / "conditions" / f"{readable}-{hashlib.sha256(condition.encode()).hexdigest()[:6]}"


def settings_path(folder: Path, condition: str, kind: str = "evolution") -> Path:
    return condition_folder(folder, condition) / ("scenario.toml" if kind == "evolution" else "settings.toml")


def solution_cases(folder: Path, condition: str) -> str | None:
    """The condition's `stop.solution`."""
    path = settings_path(folder, condition)
    stop = read_toml(path).get("stop") if path.exists() else None
    return stop.get("solution") if isinstance(stop, dict) else None


def series_path(folder: Path, condition: str, replicate: int) -> Path:
    return condition_folder(folder, condition) / f"{replicate}.csv.gz"


def read_manifest(folder: Path) -> StudyManifest:
    path = folder / MANIFEST
    text = read_text(path)
    with within(path):
        document = _parsed(text)
        if document.get("format_version") != FORMAT_VERSION:
            raise InputError(f"this is not in format {FORMAT_VERSION}; a newer Lexiscope may read it")
        return validate(StudyManifest, document)


def read_rows(folder: Path, manifest: StudyManifest) -> dict[tuple[str, int], Row]:
    """The finished replicates, by condition and number. A last line that was cut short does not count."""
    path, rows = folder / JOURNAL, {}
    for number, line in enumerate(read_text(path).split("\n")[:-1] if path.exists() else [], 1):
        with within(f"{path}: line {number}"):
            row = _parsed(line)
            rows[_key(row, manifest)] = row
    return rows | dict(_recovered(folder / TABLE, manifest, rows))


def _key(row: Row, manifest: StudyManifest) -> tuple[str, int]:
    run = validate(_Run, row)
    if run.condition not in manifest.conditions or (manifest.kind == "evolution" and run.solved is None):
        raise InputError("this is not a run of the study")
    return run.condition, run.replicate


def _recovered(
    path: Path, manifest: StudyManifest, journal: dict[tuple[str, int], Row]
) -> Iterator[tuple[tuple[str, int], Row]]:
    """The table's runs that the journal lacks, or has only from an earlier round."""
    try:
        table = read_table(path)
    except InputError:
        if journal or not path.exists() or not path.stat().st_size:
            return
        raise  # it may be the only copy
    for line, cells in run_cells(table, manifest.kind, manifest.conditions):
        known = journal.get((cells["condition"], int(cells["replicate"])))
        if known is None or "budget" in known:
            with within(f"{path}: line {line}, which {JOURNAL} lacks"):
                row = row_of(cells, table, manifest.kind)
                key = _key(row, manifest)
            if known is None or known["budget"] < row.get("budget", math.inf):
                yield key, row


def in_order(rows: dict[tuple[str, int], Row], conditions: dict[str, StoredCondition]) -> list[Row]:
    return [rows[key] for key in sorted(rows, key=lambda key: (conditions[key[0]].position, *key))]


def _parsed(text: str) -> dict[str, Any]:
    try:
        document = json.loads(text)
    except ValueError, RecursionError:
        document = None
    if not isinstance(document, dict):
        raise InputError("the file is damaged: this is not a JSON object")
    return document


class StudyRow(NamedTuple):
    folder: Path
    manifest: StudyManifest
    values: dict[str, Any]

    @property
    def is_matrix(self) -> bool:
        """Whether the row is a made-up population of the specialist study, and not a run."""
        return self.manifest.kind == "specialists"

    def scenario(self) -> tuple[Path, dict[str, Any]]:
        """The file and the overrides with which `load` makes this very run."""
        if self.is_matrix:
            raise InputError(f"{self.folder}: this study's rows are error matrices; `lexiscope open` shows them")
        if self.manifest.stream_version != STREAM_VERSION:
            version = self.manifest.lexiscope_version
            raise InputError(f"{self.folder}: its runs used other random streams; Lexiscope {version} can repeat them")
        condition = self.values["condition"]
        with within(self.folder):
            overrides: dict[str, Any] = {**present_names(self.manifest.conditions[condition].plugins)}
        overrides |= {"seed": self.values["seed"], "title": f"{condition}, replicate {self.values['replicate']}"[-200:]}
        # They never change a run, and a study turns off those that it does not need.
        overrides |= {f"measures.{key}": None for key in MeasuresSection.model_fields if key != "extra"}
        if "budget" in self.values:
            overrides["stop.evaluations"] = self.values["budget"]
        return settings_path(self.folder, condition), overrides

    @property
    def has_plugins(self) -> bool:
        return bool(self.manifest.conditions[self.values["condition"]].plugins)

    def confirm(self, fingerprint: str) -> None:
        """Refuse to go on if the run, made again, ended on another fingerprint."""
        if fingerprint != self.values.get("fingerprint"):
            raise self.fault("does not come out as recorded")

    def fault(self, cause: str) -> InputError:
        return InputError(
            f"{self.folder}: replicate {self.values['replicate']} of {self.values['condition']} {cause}; "
            "a plugin may have changed, so pass the original with --plugin FILE.py"
        )

    def matrix(self) -> Matrix:
        path = settings_path(self.folder, self.values["condition"], self.manifest.kind)
        settings = read_toml(path)
        with within(path):
            return Matrix.of(validate(SpecialistSettings, settings).matrix(self.values["seed"]))


def study_row(source: str | Path, overrides: Mapping[str, Any] | None = None) -> StudyRow | None:
    """FOLDER@N is the row with that number (the first is 1) or seed, and a `seed` override may stand for @N.

    None if `source` names no study folder.
    """
    if is_study_folder(source):
        folder, wanted = Path(source), str((overrides or {}).get("seed", ""))
    else:
        name, _, wanted = str(source).rpartition("@")
        if not name or not is_study_folder(name):
            return None
        folder = Path(name)
    manifest = read_manifest(folder)
    rows = in_order(read_rows(folder, manifest), manifest.conditions)
    by_seed = {str(row["seed"]): row for row in rows}
    by_number = {str(number): row for number, row in enumerate(rows, 1)} if folder != Path(source) else {}
    if row := (by_seed | by_number).get(wanted.strip()):
        return StudyRow(folder, manifest, row)
    raise InputError(
        f"{folder}: this is a study of {len(rows):,} finished runs; "
        f"name one as {folder}@N, where N is its row in runs.csv (the first is 1) or its seed"
    )
