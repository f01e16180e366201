"""A replicate that evolves nothing: one made-up population with a lone specialist (Ferguson et al., 1.3.3.5)."""

from typing import Any

from ...engine.selection.probabilities.specialist import exact_survival
from ...engine.selection.sampling import Sampling
from ..records.study_table import SURVIVAL
from ..schema.study import SpecialistSettings
from .clock import working_seconds
from .study import Outcome


class SpecialistTrial(SpecialistSettings):
    """Its replicates evolve nothing."""

    def run(self, seed: int, budget: int | None = None, progress: bytes | None = None) -> Outcome:
        began, errors = working_seconds(), self.matrix(seed)
        survival = {
            column: round(exact_survival(errors, Sampling(scheme, self.rate)), 12)
            for scheme, column in SURVIVAL.items()
        }
        return Outcome(self.model_dump() | survival | {"seconds": round(working_seconds() - began, 4)})

    def stored(self) -> tuple[dict[str, Any], dict[str, str]]:
        return self.model_dump(), {}

    def plugins(self) -> dict[str, dict[str, str]]:
        return {}
