"""What a report is made from: study folders, which may be shards of one study, or tables of runs."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import pandas as pd

from ...engine.errors import InputError
from ..formats.files import within
from ..formats.tables import Table
from ..records.places import is_study_folder
from ..records.study_folder import (
    Row,
    StudyManifest,
    in_order,
    read_manifest,
    read_rows,
    series_path,
    solution_cases,
)
from ..records.study_table import runs_cells
from ..schema.study import Effort
from . import further
from .run_tables import condition_columns, read_runs, runs_from


@dataclass(frozen=True, eq=False)
class Dataset:
    title: str
    runs: pd.DataFrame
    """The column `held_out` says where a study's settings kept the validation cases out of what counts as solved.

    From study folders, the column `series` has the path of each run's figures by generation.
    """
    description: str = ""
    notes: list[str] = field(default_factory=list)
    cheapest: float = Effort().cheapest
    """The share of a condition's runs that count towards its effort."""
    merged: list[list[str]] | None = None
    """The cells of one `runs.csv` for several shards."""
    by: list[str] = field(default_factory=list)
    """The columns that split the conditions."""
    unused: list[str] = field(default_factory=list)
    settings: list[str] = field(default_factory=list)
    """The unused columns that look like settings, and vary within a condition."""
    measures: list[str] = field(default_factory=list)
    """The columns of users' own measures, in a study."""

    def split_by(self, names: Sequence[str]) -> Dataset:
        by = list(dict.fromkeys(further.column_named(self.runs, name) for name in names))
        runs = further.split(self.runs, by)
        unused = further.unused(runs, by)
        is_study = "series" in runs  # whose further columns are users' measures, and never settings
        measures = [column for column in unused if is_study and further.are_numbers(runs[column])]
        unused = [column for column in unused if column not in measures]
        settings = [column for column in unused if not is_study and further.looks_like_setting(runs, column)]
        notes = [f"Columns not used: {', '.join(map(further.heading, unused))}."] if unused else []
        return replace(
            self, runs=runs, notes=self.notes + notes, by=by, unused=unused, settings=settings, measures=measures
        )


def read_dataset(paths: Sequence[Path]) -> Dataset:
    paths = list({path.resolve(): path for path in paths}.values())
    folders = [folder for path in paths if path.is_dir() for folder in _study_folders(path)]
    tables = [path for path in paths if not path.is_dir()]
    if folders and tables:
        raise InputError(f"{tables[0]}: give study folders or tables, not both; a folder's table is its runs.csv")
    return _from_folders(folders) if folders else _from_tables(tables)


def _study_folders(path: Path) -> list[Path]:
    folders = [path] if is_study_folder(path) else sorted(filter(is_study_folder, path.iterdir()))
    if not folders:
        raise InputError(f"{path}: this is no study folder, and holds none; `lexiscope study` makes one")
    return folders


def _from_tables(paths: list[Path]) -> Dataset:
    runs = pd.concat(map(read_runs, paths), ignore_index=True)
    if runs["solved"].isna().nunique() > 1:
        raise InputError(f"{paths[-1]}: a specialist study and a study of runs need a report each")
    runs = runs.fillna(dict.fromkeys(further.further_columns(runs), "")).assign(held_out=False)
    repeated = (runs["seed"] != "") & runs.drop(columns="seconds").duplicated()
    notes = (
        [f"{repeated.sum():,} rows repeat an earlier one, seed and all, and are left out."] if repeated.any() else []
    )
    runs = runs[~repeated]
    identity = [*condition_columns(runs), "seed"]
    alike = (runs["seed"] != "") & runs.duplicated([*identity, "solved", "generation", "evaluations", "fingerprint"])
    # Runs of two settings may well share a seed and an outcome, but hardly a fingerprint.
    if count := (alike & (runs["fingerprint"] != "")).sum():
        notes.append(f"{count:,} rows have an earlier one's seed and fingerprint, but differ elsewhere and are kept.")
    return Dataset(", ".join(path.name for path in paths), runs, notes=notes)


def _from_folders(folders: list[Path]) -> Dataset:
    study: StudyManifest | None = None
    rows: dict[tuple[str, int], Row] = {}
    homes: dict[tuple[str, int], Path] = {}
    for folder in folders:
        manifest = read_manifest(folder)
        if study and (clash := manifest.clash_with(study)):
            raise InputError(f"{folder}: this is another study than {folders[0]}: {clash}")
        found = read_rows(folder, manifest)
        study = study.joined(manifest) if study else manifest
        rows |= found
        homes |= dict.fromkeys(found, folder)
    assert study is not None
    if not rows:
        raise InputError(f"{folders[0]}: no run of this study has finished yet")
    ordered = in_order(rows, study.conditions)
    cells = runs_cells(ordered, study.kind)
    with within(folders[0]):
        runs = runs_from(Table.of(cells))
    keys = [(row["condition"], row["replicate"]) for row in ordered]
    runs["series"] = pd.Series([series_path(homes[key], *key) for key in keys])
    held_out = {
        name: solution_cases(folder, name) == "training"
        for name, folder in {key[0]: homes[key] for key in keys}.items()
    }
    runs["held_out"] = runs["generalised"].notna() & pd.Series([held_out[name] for name, _ in keys])

    planned = sum(condition.replicates for condition in study.conditions.values())
    notes = [f"Made by Lexiscope {study.lexiscope_version}, with the study seed {study.seed}."]
    if len(rows) < planned:
        notes.append(
            f"Incomplete: {planned - len(rows):,} of {planned:,} runs are unfinished, failed or in another shard."
        )
    cheapest = (study.effort or Effort()).cheapest
    return Dataset(study.title, runs, study.description, notes, cheapest, cells if len(folders) > 1 else None)
