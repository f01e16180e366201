"""What the app can open. The engine is imported only once something is read."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from ..engine.errors import InputError

if TYPE_CHECKING:
    from ..scenarios.formats.matrices import Matrix
    from ..scenarios.lessons.lesson import Lesson
    from ..scenarios.runs.run import Run
    from ..scenarios.scenario import Scenario

Opening: TypeAlias = "Scenario | Run | Lesson | Matrix"


def read(what: str, overrides: dict[str, Any], threads: int | None) -> Opening:
    from ..scenarios.formats.matrices import read_matrix
    from ..scenarios.kinds import kind_of
    from ..scenarios.lessons.lesson import load_lesson
    from ..scenarios.loading import load
    from ..scenarios.records.study_folder import study_row
    from ..scenarios.runs.run import Run

    if (row := study_row(what, overrides)) and row.is_matrix:
        return row.matrix()
    match "scenario" if row else kind_of(what):
        case "scenario":
            return load(what, overrides, live=True)
        case "run":
            return Run.open(what, threads, overrides)
        case "lesson":
            return load_lesson(what, overrides)
        case "matrix":
            return read_matrix(Path(what))
        case "study":
            raise InputError(f"{what}: this is a study; `lexiscope study` runs one and `lexiscope report` reads one")
