"""A checked study, ready to run."""

import hashlib
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from ..records.study_folder import Row
from ..schema.study import Effort


class Outcome(NamedTuple):
    row: Row
    series: bytes | None = None
    """The figures by generation, as gzipped CSV."""
    progress: bytes | None = None
    """What a run that used up its round's budget needs in order to go on. It is never stored."""


class Trial(Protocol):
    """What each replicate of a condition does. It is pickled on its way to a worker."""

    def run(self, seed: int, budget: int | None = None, progress: bytes | None = None) -> Outcome: ...

    def stored(self) -> tuple[dict[str, Any], dict[str, str]]:
        """The complete settings, and the texts of the files that they name."""

    def plugins(self) -> dict[str, dict[str, str]]: ...


@dataclass(frozen=True, eq=False)
class Condition:
    name: str
    position: int
    """Its place among all the study's conditions, picked or not."""
    replicates: int
    varied: dict[str, Any]
    trial: Trial


@dataclass(frozen=True, eq=False)
class Study:
    name: str
    title: str
    description: str
    experiment: str
    kind: str
    seed: int
    effort: Effort | None
    conditions: tuple[Condition, ...]


def replicate_seed(study_seed: int, condition: str, replicate: int) -> int:
    """Distinct within a condition, and short enough for a spreadsheet to keep every digit."""
    digest = hashlib.sha256(f"{study_seed}\n{condition}".encode()).digest()
    return int.from_bytes(digest[:8]) % 10**10 + replicate
