"""The built-in scenarios, studies and lessons: one TOML file each."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from ...engine.errors import InputError, unknown
from ..formats.files import read_toml

FOLDER = Path(__file__).parent

Shelf = Literal["scenarios", "studies", "lessons"]
SHELVES: dict[Shelf, str] = {"scenarios": "scenario", "studies": "study", "lessons": "lesson"}


@dataclass(frozen=True)
class Entry:
    name: str
    title: str
    description: str


def names(shelf: Shelf) -> list[str]:
    return sorted(path.stem for path in (FOLDER / shelf).glob("*.toml"))


def entries(shelf: Shelf) -> list[Entry]:
    documents = {name: read_toml(locate(shelf, name)) for name in names(shelf)}
    return [Entry(name, document["title"], document["description"]) for name, document in documents.items()]


def locate(shelf: Shelf, source: str | Path) -> Path:
    """The file behind a built-in name, or else the path given."""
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
