"""`run.json`: a record's versions, where it came from, and how far it got. Reading it needs no kernel."""

import hashlib
import json
from pathlib import Path
from typing import Any

from ...engine.errors import InputError
from ..arguments import assigned
from ..cases.sources import SETS
from ..formats.files import read_text, read_toml, write_text

FORMAT_VERSION = 1
MANIFEST, SCENARIO, ROWS, CHECKPOINTS = "run.json", "scenario.toml", "generations.csv", "checkpoints"
INITIAL = "run-initial.txt"
RESUMABLE_KEYS = ("stop.generations", "stop.evaluations", "stop.on_solution")

_SHAPES = {
    "format_version": int,
    "stream_version": int,
    "title": str,
    "seed": int,
    "plugins": dict,
    "settings_hash": str,
}
_FORK_SHAPES = {"generation": int, "made_with": dict}


def _has(document: Any, shapes: dict[str, type]) -> bool:
    return isinstance(document, dict) and all(isinstance(document.get(key), kind) for key, kind in shapes.items())


def _is_fork(fork: Any) -> bool:
    if not _has(fork, _FORK_SHAPES):
        return False
    return isinstance(texts := fork.get("programs", []), list) and all(isinstance(text, str) for text in texts)


def read_manifest(folder: Path) -> dict[str, Any]:
    path = folder / MANIFEST
    if not path.exists():
        raise InputError(f"{folder}: there is no run here: {MANIFEST} is missing")
    text = read_text(path)
    try:
        manifest: dict[str, Any] = json.loads(text)
    except ValueError, RecursionError:
        raise InputError(f"{path}: the file is damaged: it is not whole JSON") from None
    if _has(manifest, {"format_version": int}) and manifest["format_version"] > FORMAT_VERSION:
        raise InputError(f"{path}: this run has format {manifest['format_version']}; upgrade Lexiscope to open it")
    if not (
        _has(manifest, _SHAPES)
        and all(_has(plugin, {"name": str, "source_hash": str}) for plugin in manifest["plugins"].values())
        and ("fork" not in manifest or _is_fork(manifest["fork"]))
        and isinstance(manifest.get("generation", 0), int)
    ):
        raise InputError(f"{path}: the file is damaged, or is not that of a Lexiscope run")
    if _has(manifest, {"simplified": dict}) and "generalised" in manifest:
        # A record without `generalised_simplified` has no tolerance, so only an error of 0 is a pass.
        passed = None if manifest["generalised"] is None else manifest["simplified"].get("validation_error") == 0
        manifest.setdefault("generalised_simplified", passed)
        manifest.setdefault("task", "exact")
    return manifest


def write_manifest(folder: Path, manifest: dict[str, Any]) -> None:
    write_text(folder / MANIFEST, json.dumps(manifest, indent=2) + "\n")


def case_file(key: str) -> str:
    return f"run-{key}.jsonl"


def settings_hash(document: dict[str, Any], cases: list[str]) -> str:
    """Covers a record's settings and cases, so that a run never goes on under others. Its stop and names may change."""
    fixed = assigned(document, dict.fromkeys([*RESUMABLE_KEYS, "title", "description", "problem.column_names"]))
    return hashlib.sha256(json.dumps([fixed, cases], sort_keys=True, default=str).encode()).hexdigest()[:16]


def stored_settings_hash(folder: Path) -> str:
    document = read_toml(folder / SCENARIO)
    copies = [case_file(key) for key in SETS if document.get("problem", {}).get(key) == case_file(key)]
    copies += [INITIAL] * (document.get("program", {}).get("initial") == INITIAL)
    return settings_hash(document, [read_text(folder / name) for name in copies])


def checkpoint_path(folder: Path, generation: int) -> Path:
    return folder / CHECKPOINTS / f"{generation:08}.zip"


def checkpoint_numbers(folder: Path) -> list[int]:
    return sorted(int(path.stem) for path in (folder / CHECKPOINTS).glob("[0-9]" * 8 + ".zip"))


def rows_size(folder: Path) -> int:
    return (folder / ROWS).stat().st_size if (folder / ROWS).exists() else 0


RECORD_FILES = (*map(case_file, SETS), INITIAL, SCENARIO, ROWS, MANIFEST)


def half_written(folder: Path) -> list[Path]:
    """What a kill may have left."""
    return [*folder.glob(".*.part"), *folder.glob(f"{CHECKPOINTS}/.*.part")]
