"""Tells what a name or a path stands for, without loading it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

from . import library
from .cases.roles import names_cases
from .cases.sources import is_case_file
from .formats.files import read_toml
from .formats.objects import is_json
from .formats.tables import read_table
from .records.places import is_run_folder, is_study_folder

SourceKind = Literal["scenario", "run", "lesson", "matrix", "study"]


def kind_of(what: str) -> SourceKind:
    """A table counts as cases, and so as a scenario, unless its header is missing or like a matrix's."""
    if what.casefold() in library.names("lessons"):
        return "lesson"
    if what.casefold() in library.names("studies"):
        return "study"
    path = Path(what[:4000])
    if what.casefold() in library.names("scenarios") or max(map(len, path.parts), default=0) > 250 or not path.exists():
        return "scenario"
    if path.is_dir():
        return "run" if is_run_folder(path) else "study" if is_study_folder(path) else "scenario"
    if is_case_file(path):
        return "matrix" if _holds_matrix(path) else "scenario"
    document = read_toml(path)
    if {"steps", "runs"} & set(document):
        return "lesson"
    return "study" if is_study(document) else "scenario"


def is_lesson(what: str) -> bool:
    """Without reading any table."""
    return what.casefold() in library.names("lessons") or (what.endswith(".toml") and kind_of(what) == "lesson")


def is_study(document: Mapping[str, Any]) -> bool:
    return not {"conditions", "vary", "replicates", "scenario", "set"}.isdisjoint(document)


def _holds_matrix(path: Path) -> bool:
    from .formats.matrices import starts_matrix  # loads Numba

    if is_json(path):
        return False
    first = read_table(path, only_start=True).start[0]
    return starts_matrix(first) and not names_cases(first)
