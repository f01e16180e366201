"""The built-in scenarios, studies and lessons: one TOML file each, one for the classics and one for the suites."""

import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal

from ...engine.errors import InputError, unknown
from ..formats.files import read_toml
from . import suites

FOLDER = Path(__file__).parent

Shelf = Literal["scenarios", "studies", "lessons"]
SHELVES: dict[Shelf, str] = {"scenarios": "scenario", "studies": "study", "lessons": "lesson"}


@dataclass(frozen=True)
class Entry:
    name: str
    title: str
    description: str
    suite: str | None = None
    """Of a scenario that is one of a group of problems: a key of `groups`."""


def groups() -> dict[str, str]:
    """The title of each group of scenarios."""
    return {"classics": "Koza and others: curves to fit, and boolean functions"} | suites.titles()


@cache
def _grouped() -> dict[str, tuple[str, dict[str, Any]]]:
    """The group and the document of each scenario that has no file of its own."""
    classics = read_toml(FOLDER / "classics.toml").items()
    return {name: ("classics", own | {"problem": {"name": name}}) for name, own in classics} | {
        name: (benchmark.suite, benchmark.scenario) for name, benchmark in suites.benchmarks().items()
    }


def names(shelf: Shelf) -> list[str]:
    files = sorted(path.stem for path in (FOLDER / shelf).glob("*.toml"))
    return [*files, *_grouped()] if shelf == "scenarios" else files


def document(shelf: Shelf, name: str) -> dict[str, Any]:
    return _grouped()[name][1] if name in _grouped() else read_toml(FOLDER / shelf / f"{name}.toml")


def entries(shelf: Shelf) -> list[Entry]:
    group = {name: group for name, (group, _) in _grouped().items()}
    documents = {name: document(shelf, name) for name in names(shelf)}
    return [Entry(name, own["title"], own["description"], group.get(name)) for name, own in documents.items()]


@cache
def glossary() -> dict[str, str]:
    """Each term's definition, with those that rest on no other first."""
    return read_toml(FOLDER / "glossary.toml")


def locate(shelf: Shelf, source: str | Path) -> Path:
    """The file behind a built-in name, or else the path given. A group's scenario has only a `document`."""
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
