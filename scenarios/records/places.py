"""Where runs are recorded when nobody says, and how they are found again and deleted."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout
from platformdirs import user_data_path

from ...engine.errors import InputError
from ..verdicts import Verdict, recorded_verdict
from .manifest import (
    CHECKPOINTS,
    MANIFEST,
    RECORD_FILES,
    ROWS,
    checkpoint_numbers,
    checkpoint_path,
    half_written,
    read_manifest,
)

RUNS, STUDIES, STUDY_MANIFEST = Path("runs"), Path("studies"), "study.json"
_RECENT_RUNS, _RECENT_STUDIES = 20, 5


def home() -> Path:
    return Path(os.environ.get("LEXISCOPE_HOME") or user_data_path("lexiscope"))


def app_runs_folder() -> Path:
    return home() / "runs"


def new_folder(parent: Path, name: str) -> Path:
    """Make a folder that did not exist before, numbered if the name is taken."""
    parent.mkdir(parents=True, exist_ok=True)
    name = re.sub(r"[^\w.-]+", "-", name)[:80]
    for number in count(1):
        folder = parent / (name if number == 1 else f"{name}-{number}")
        try:
            folder.mkdir()
        except FileExistsError:
            continue
        break
    return folder


def is_run_folder(path: Path) -> bool:
    return any(os.path.isfile(path / name) for name in (MANIFEST, ROWS))  # noqa: PTH113 - this never raises


def is_study_folder(path: str | Path) -> bool:
    return os.path.isfile(Path(path) / STUDY_MANIFEST)  # noqa: PTH113


def delete_run(folder: Path) -> bool:
    """Delete the record's own files, unless it is being written. False if the folder stays, as it holds others."""
    read_manifest(folder)  # it must be a run
    try:
        with FileLock(folder / ".lock", timeout=0):
            files = [checkpoint_path(folder, number) for number in checkpoint_numbers(folder)]
            files += [*half_written(folder), *(folder / name for name in RECORD_FILES)]
            for path in files:
                path.unlink(missing_ok=True)
    except Timeout:
        raise InputError(f"{folder}: another process is writing a run here") from None
    (folder / ".lock").unlink(missing_ok=True)
    for empty in (folder / CHECKPOINTS, folder):
        with suppress(OSError):
            empty.rmdir()
    return not folder.exists()


def recent_studies() -> list[tuple[Path, datetime]]:
    """The newest study folders under the current one, and when each was last written."""
    with suppress(OSError):
        folders = [path.parent for path in STUDIES.absolute().glob(f"*/{STUDY_MANIFEST}")]
        dated = [(folder, datetime.fromtimestamp(folder.stat().st_mtime)) for folder in folders]
        return sorted(dated, key=lambda it: it[1], reverse=True)[:_RECENT_STUDIES]
    return []


@dataclass(frozen=True)
class RecentRun:
    folder: Path
    title: str
    seed: int
    generation: int
    verdict: Verdict | None
    """None if it has no solution."""
    finished: bool
    when: datetime


def recent_runs() -> list[RecentRun]:
    """The newest records made in the app, or by `lexiscope run` in the current folder."""
    manifests = []
    for parent in (app_runs_folder(), RUNS.absolute()):
        with suppress(OSError):
            manifests += [(path.stat().st_mtime, path.parent) for path in parent.glob(f"*/{MANIFEST}")]
    runs: list[RecentRun] = []
    for written, folder in sorted(set(manifests), reverse=True):
        with suppress(InputError):
            it = read_manifest(folder)
            facts = it["title"], it["seed"], it.get("generation", 0), recorded_verdict(it), bool(it.get("stopped"))
            runs.append(RecentRun(folder, *facts, datetime.fromtimestamp(written)))
        if len(runs) == _RECENT_RUNS:
            break
    return runs
