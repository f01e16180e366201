"""What it takes to draw a problem's cases again from another seed, on any machine."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

from ...engine.errors import InputError
from ...engine.problems.problem import Problem
from ..schema.common import ProblemSection
from .building import build_problem
from .reading import Reading
from .sources import SETS


def case_seed(section: ProblemSection, run_seed: int) -> int | None:
    return run_seed if section.case_seed == "run" else section.case_seed


@dataclass(frozen=True, eq=False)
class CaseOrigin:
    section: ProblemSection
    frames: Mapping[str, Any]
    """The tables in memory that stand in for files."""
    files: Mapping[str, bytes]
    """By their paths, as they were when the scenario was loaded."""

    @classmethod
    def of(cls, section: ProblemSection, frames: Mapping[str, Any]) -> Self:
        paths = [path for key in SETS if key not in frames for path in getattr(section, key) or ()]
        if odd := next((path for path in paths if not Path(path).is_file()), None):
            raise InputError(f'{odd}: problem.case_seed = "run" needs a file that can be read again')
        return cls(section, frames, {path: Path(path).read_bytes() for path in paths})

    def draw(self, seed: int, population: int) -> tuple[Problem, Reading | None]:
        with TemporaryDirectory() as folder:
            # A file keeps its name, which tells its format and whether it holds edge cases.
            copies = {path: Path(folder, str(number), Path(path).name) for number, path in enumerate(self.files)}
            for path, copy in copies.items():
                copy.parent.mkdir()
                copy.write_bytes(self.files[path])
            return build_problem(self.section.model_copy(update=self.moved(copies)), self.frames, population, seed)

    def moved(self, copies: Mapping[str, object]) -> dict[str, list[str]]:
        """The keys that name files, with each file's copy in its place."""
        named = {key: getattr(self.section, key) for key in SETS if key not in self.frames}
        return {key: [str(copies[path]) for path in paths] for key, paths in named.items() if paths}
