"""Tells what a name or a path stands for, without loading it."""

from pathlib import Path
from typing import Literal

from . import library
from .cases.sources import is_case_file
from .formats.files import read_toml
from .records.places import is_run_folder

Kind = Literal["scenario", "run", "lesson", "matrix", "study"]


def kind_of(what: str) -> Kind:
    """A table counts as cases, and so as a scenario, unless its header is missing or like a matrix's."""
    if what.casefold() in library.names("lessons"):
        return "lesson"
    if what.casefold() in library.names("studies"):
        return "study"
    path = Path(what[:4000])
    if what.casefold() in library.names("scenarios") or max(map(len, path.parts), default=0) > 250 or not path.exists():
        return "scenario"
    if path.is_dir():
        return "run" if is_run_folder(path) else "scenario"
    if is_case_file(path):
        from .cases.sheets import holds_cases

        return "scenario" if holds_cases(path) else "matrix"
    document = read_toml(path)
    return "lesson" if "steps" in document else "study" if {"conditions", "replicates"} & set(document) else "scenario"
