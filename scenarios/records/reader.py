"""Opens a run folder. Nothing in it is ever run or imported."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...engine.errors import InputError
from ...engine.generation import STREAM_VERSION
from .. import plugins
from ..loading import changed, load
from ..scenario import Scenario
from .manifest import RESUMABLE_KEYS, ROWS, SCENARIO, read_manifest, stored_settings_hash
from .rows import read_series
from .series import Series


@dataclass(frozen=True, eq=False)
class Record:
    folder: Path
    manifest: dict[str, Any]
    scenario: Scenario
    series: Series
    cannot_recompute: str | None
    """Why only what is stored can be shown."""
    rows_size: int
    altered: bool
    """Whether its settings or cases are not those that it was made with."""

    def require_unaltered(self) -> None:
        if self.altered:
            raise InputError(
                f"{self.folder}: scenario.toml or its cases were changed or cut short after the run was made"
            )


def rows_size(folder: Path) -> int:
    return (folder / ROWS).stat().st_size if (folder / ROWS).exists() else 0


def read_record(folder: Path, overrides: dict[str, Any] | None = None) -> Record:
    if not folder.is_dir():
        raise InputError(f"{folder}: there is no such run folder")
    manifest = read_manifest(folder)
    for key in overrides or ():
        if key not in RESUMABLE_KEYS:
            raise InputError(f"{key}: a recorded run can change only {', '.join(RESUMABLE_KEYS)}; fork it in the app")
    with plugins.standing_in(manifest["plugins"]) as obstacle:
        scenario = load(folder / SCENARIO)
        scenario.name = folder.resolve().name
        if overrides:
            scenario = changed(scenario, overrides)
    if manifest["stream_version"] != STREAM_VERSION:
        obstacle = (
            f"it was made with stream version {manifest['stream_version']}, and this Lexiscope has version "
            f"{STREAM_VERSION}, which draws other random numbers"
        )
    size = rows_size(folder)
    cannot_recompute = obstacle and f"{folder}: this run cannot be recomputed: {obstacle}"
    altered = stored_settings_hash(folder) != manifest["settings_hash"]
    series = read_series(folder / ROWS, len(scenario.problem.training))
    return Record(folder, manifest, scenario, series, cannot_recompute, size, altered)
