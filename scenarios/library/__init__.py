"""The built-in scenarios, studies and lessons: one TOML file each, and one for the benchmark suites."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from ...engine.errors import InputError, unknown
from ..formats.files import read_toml
from .suites import benchmarks

FOLDER = Path(__file__).parent

Shelf = Literal["scenarios", "studies", "lessons"]
SHELVES: dict[Shelf, str] = {"scenarios": "scenario", "studies": "study", "lessons": "lesson"}


@dataclass(frozen=True)
class Entry:
    name: str
    title: str
    description: str
    suite: str | None = None
    """Of a scenario that is a problem of PSB1 or PSB2."""


def names(shelf: Shelf) -> list[str]:
    files = sorted(path.stem for path in (FOLDER / shelf).glob("*.toml"))
    return [*files, *benchmarks()] if shelf == "scenarios" else files


def document(shelf: Shelf, name: str) -> dict[str, Any]:
    return benchmarks()[name].scenario if name in benchmarks() else read_toml(FOLDER / shelf / f"{name}.toml")


def entries(shelf: Shelf) -> list[Entry]:
    suites = {name: benchmark.suite for name, benchmark in benchmarks().items()}
    documents = {name: document(shelf, name) for name in names(shelf)}
    return [Entry(name, own["title"], own["description"], suites.get(name)) for name, own in documents.items()]


def locate(shelf: Shelf, source: str | Path) -> Path:
    """The file behind a built-in name, or else the path given. A suite's scenario has only a `document`."""
    if isinstance(source, str) and source.casefold() in names(shelf):
        return FOLDER / shelf / f"{source.casefold()}.toml"
    path = Path(source)
    if (
        isinstance(source, str)
        and len(path.parts) <= 1
        and not path.suffix
        and (len(source) > 200 or not path.exists())
    ):
        raise InputError(unknown(SHELVES[shelf], source, names(shelf)))
    return path


def scenario_beside(folder: Path, name: str) -> str | Path:
    """What a study or lesson in `folder` means by a name. A bare word stays one, to be answered with the nearest."""
    exists = os.path.exists(folder / name)  # noqa: PTH110 - this never raises
    is_file = name.casefold() not in names("scenarios") and (Path(name).suffix or exists)
    return folder / name if is_file else name
