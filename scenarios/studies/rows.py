"""Opens one row of a study's `runs.csv`: FOLDER@N, where N is the row's number (the first run is 1) or its seed."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from ...engine.errors import InputError
from .. import plugins
from ..formats.files import read_toml, within
from ..schema.base import validate
from .folder import StudyManifest, condition_folder, in_order, is_study_folder, read_manifest, read_rows

if TYPE_CHECKING:
    from ..formats.matrices import Matrix


class StudyRow(NamedTuple):
    folder: Path
    manifest: StudyManifest
    values: dict[str, Any]

    @property
    def is_matrix(self) -> bool:
        """Whether the row is a made-up population of the specialist study, and not a run."""
        return self.manifest.kind == "specialists"

    def scenario(self) -> tuple[Path, dict[str, Any]]:
        """The file and the overrides with which `load` makes this very run."""
        from ...engine.generation import STREAM_VERSION

        if self.is_matrix:
            raise InputError(f"{self.folder}: this study's rows are error matrices; `lexiscope open` shows them")
        if self.manifest.stream_version != STREAM_VERSION:
            version = self.manifest.lexiscope_version
            raise InputError(f"{self.folder}: its runs used other random streams; Lexiscope {version} can repeat them")
        condition = self.values["condition"]
        with within(self.folder):
            overrides: dict[str, Any] = {**plugins.present_names(self.manifest.conditions[condition].plugins)}
        overrides |= {"seed": self.values["seed"], "title": f"{condition}, replicate {self.values['replicate']}"[-200:]}
        overrides["measures"] = None  # they never change a run, and a study turns off those that it does not need
        if "budget" in self.values:
            overrides["stop.evaluations"] = self.values["budget"]
        return condition_folder(self.folder, condition) / "scenario.toml", overrides

    @property
    def has_plugins(self) -> bool:
        return bool(self.manifest.conditions[self.values["condition"]].plugins)

    def confirm(self, fingerprint: str) -> None:
        """Refuse to go on if the run, made again, ended on another fingerprint."""
        if fingerprint != self.values.get("fingerprint"):
            raise self.fault("does not come out as recorded")

    def fault(self, cause: str) -> InputError:
        return InputError(
            f"{self.folder}: replicate {self.values['replicate']} of {self.values['condition']} {cause}; "
            "a plugin may have changed, so pass the original with --plugin FILE.py"
        )

    def matrix(self) -> "Matrix":
        from ..formats.matrices import Matrix
        from .specialists import SpecialistTrial

        path = condition_folder(self.folder, self.values["condition"]) / "settings.toml"
        settings = read_toml(path)
        with within(path):
            return Matrix.of(validate(SpecialistTrial, settings).matrix(self.values["seed"]))


def study_row(source: str | Path, overrides: Mapping[str, Any] | None = None) -> StudyRow | None:
    """The row that `source` names, or None if it names no study folder. A `seed` override may stand for @N."""
    if _holds_study(str(source)):
        folder, wanted = Path(source), str((overrides or {}).get("seed", ""))
    else:
        name, _, wanted = str(source).rpartition("@")
        if not name or not _holds_study(name):
            return None
        folder = Path(name)
    manifest = read_manifest(folder)
    rows = in_order(read_rows(folder, manifest), manifest.conditions)
    by_seed = {str(row["seed"]): row for row in rows}
    by_number = {str(number): row for number, row in enumerate(rows, 1)} if folder != Path(source) else {}
    if row := (by_seed | by_number).get(wanted.strip()):
        return StudyRow(folder, manifest, row)
    raise InputError(
        f"{folder}: this is a study of {len(rows):,} finished runs; "
        f"name one as {folder}@N, where N is its row in runs.csv (the first is 1) or its seed"
    )


def _holds_study(name: str) -> bool:
    try:
        return is_study_folder(Path(name))
    except OSError:  # a name too long for the system
        return False
