"""Where runs are recorded when nobody says."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from pathlib import Path

from platformdirs import user_data_path

from ...engine.errors import InputError
from ..verdicts import Verdict, recorded_verdict
from .manifest import MANIFEST, ROWS, read_manifest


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
    return (path / MANIFEST).is_file() or (path / ROWS).is_file()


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


def recent_runs(most: int = 20) -> list[RecentRun]:
    """The newest records made in the app, or by `lexiscope run` in the current folder."""
    manifests = []
    for parent in (app_runs_folder(), Path("runs").absolute()):
        with suppress(OSError):
            manifests += [(path.stat().st_mtime, path.parent) for path in parent.glob(f"*/{MANIFEST}")]
    runs: list[RecentRun] = []
    for written, folder in sorted(set(manifests), reverse=True):
        with suppress(InputError):
            it = read_manifest(folder)
            facts = it["title"], it["seed"], it.get("generation", 0), recorded_verdict(it), bool(it.get("stopped"))
            runs.append(RecentRun(folder, *facts, datetime.fromtimestamp(written)))
        if len(runs) == most:
            break
    return runs
