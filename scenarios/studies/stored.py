"""A study from its own folder, which needs none of the files that it was made from."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ...engine.errors import InputError
from .. import plugins
from ..formats.files import read_toml, within
from ..loading import load
from ..records.study_folder import read_manifest, read_rows, settings_path
from ..records.study_table import COLUMNS
from ..schema.base import validate
from ..schema.study import StudyFile
from .evolving import EvolutionTrial
from .specialists import SpecialistTrial
from .study import Condition, Study, Trial


def stored_study(folder: Path, overrides: Mapping[str, Any], picks: Sequence[str]) -> Study:
    """Its conditions go on with their stored settings and cases. Only the number of replicates may change."""
    if picks or overrides.keys() - {"replicates"}:
        raise InputError(f"{folder}: from its folder, a study takes only --replicates; for more, name its file")
    wanted = validate(StudyFile, overrides).replicates if overrides else None
    manifest = read_manifest(folder)
    rows = {name: row for (name, _), row in read_rows(folder, manifest).items()}
    conditions = []
    for name, stored in manifest.conditions.items():
        row, path = rows.get(name, {}), settings_path(folder, name, manifest.kind)
        with within(folder):
            trial: Trial = (
                EvolutionTrial(load(path, plugins.present_names(stored.plugins)), row.get("problem"))
                if manifest.kind == "evolution"
                else validate(SpecialistTrial, read_toml(path))
            )
        varied = {key: value for key, value in row.items() if key not in COLUMNS[manifest.kind]}
        conditions.append(Condition(name, stored.position, wanted or stored.replicates, varied, trial))
    shared = {key: getattr(manifest, key) for key in ("title", "description", "experiment", "kind", "seed", "effort")}
    return Study(folder.resolve().name, conditions=tuple(conditions), **shared)
