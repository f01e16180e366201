"""A replicate that evolves nothing: one made-up population with a lone specialist (Ferguson et al., 1.3.3.5)."""

from typing import Any, Self

import numpy as np
from pydantic import Field, model_validator

from ...engine.kernels.arrays import Ints
from ...engine.selection.probabilities.specialist import MAX_CASES, exact_survival, specialist_matrix
from ...engine.selection.sampling import Sampling
from ..schema.base import Section, Share, Whole
from .clock import working_seconds
from .columns import SURVIVAL
from .study import Outcome


class SpecialistTrial(Section):
    population: Whole = Field(20, ge=1, le=10_000, description="Programs: one specialist, and the generalists.")
    cases: Whole = Field(20, ge=1, le=MAX_CASES, description="The specialist alone passes one of them.")
    pass_rate: Share = Field(1.0, description="A generalist's chance of passing each of the others.")
    rate: Share = Field(0.1, gt=1e-9, description="The sampling rate of down-sampling and cohorts.")

    @model_validator(mode="after")
    def _cohorts_fit(self) -> Self:
        Sampling("cohort", self.rate).check(self.population, self.cases)
        return self

    def matrix(self, seed: int) -> Ints:
        return specialist_matrix(self.population, self.cases, self.pass_rate, np.random.default_rng(seed))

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
