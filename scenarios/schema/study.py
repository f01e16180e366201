"""The keys of a study file."""

import math
from typing import Annotated, Any, Self

import numpy as np
from pydantic import BeforeValidator, Field, model_validator

from ...engine.kernels.arrays import Ints
from ...engine.selection.probabilities.specialist import MAX_CASES, specialist_matrix
from ...engine.selection.sampling import Sampling
from ..arguments import flattened
from .base import Listed, Section, Share, Whole

MAX_REPLICATES = 100_000

Dotted = BeforeValidator(lambda table: flattened(table) if isinstance(table, dict) else table)
Assignments = Annotated[dict[str, Any], Dotted]
Axes = Annotated[dict[str, Annotated[tuple[Any, ...], Listed, Field(min_length=1)]], Dotted]
Replicates = Annotated[Whole, Field(ge=1, le=MAX_REPLICATES)]
Name = Annotated[str, Field(min_length=1, max_length=100)]


class ConditionEntry(Section):
    name: Name | None = Field(None, description="By default, the scenario's name.")
    scenario: str | None = Field(None, description="Replaces the study's scenario.")
    replicates: Replicates | None = Field(None, description="Replaces the study's number.")
    set: Assignments = Field({}, description="Scenario keys for this condition.")
    vary: Axes = Field({}, description="Lists of values: one condition for each combination.")


class Effort(Section):
    cheapest: Share = Field(0.5, gt=0, description="The share of a condition's runs that must solve the problem.")
    first_budget: Whole = Field(1_000_000, ge=1, lt=2**62, description="Evaluations in the first round.")


def cheapest_count(share: float, runs: int) -> int:
    return max(math.ceil(share * runs - 1e-9), 1)


class StudyFile(Section):
    title: str = Field("", max_length=200, description="The report's heading.")
    description: str = Field("", max_length=2000, description="The question that the study asks.")
    experiment: Name | None = Field(None, description="The `experiment` column. By default, the file's name.")
    kind: Annotated[str, Field(pattern="^(evolution|specialists)$")] = Field(
        "evolution", description="`specialists` evolves nothing: each replicate is a made-up error matrix."
    )
    seed: Whole = Field(1, ge=0, lt=2**63, description="With a condition's name, it fixes the replicates' seeds.")
    replicates: Replicates = Field(10, description="Runs of each condition.")
    scenario: str | None = Field(None, description="What conditions start from: a built-in name or a file.")
    problems: Annotated[tuple[Name, ...], Listed] = Field((), description="Every condition is run on each of these.")
    case_folder: str | None = Field(None, description="Holds PROBLEM-training.csv and PROBLEM-validation.csv.")
    equal_evaluations: bool = Field(False, description="Divide `stop.generations` by the sampling rate.")
    effort: Effort | None = Field(None, description="Run in rounds of doubling budgets.")
    set: Assignments = Field({}, description="Scenario keys for every condition.")
    vary: Axes = Field({}, description="Lists of values, crossed with every condition.")
    conditions: Annotated[tuple[ConditionEntry, ...], Listed] = Field(
        (ConditionEntry(),), min_length=1, description="The `[[conditions]]` tables."
    )


class SpecialistSettings(Section):
    """A made-up population with a lone specialist (Ferguson et al., 1.3.3.5)."""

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
