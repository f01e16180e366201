"""The keys that do not depend on the language."""

from abc import abstractmethod
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from ...engine.language import Language, Operator
from ...engine.problems.papers import RECIPES
from ...engine.problems.problem import Problem
from ...engine.selection.methods import METHODS, VARIANTS, Method
from ...engine.selection.sampling import SCHEMES, Sampling
from .base import Number, Section, Share, Whole, one_of

MAX_POPULATION = 100_000
MAX_GENERATIONS = 10_000_000
MAX_ERRORS = 25_000_000
"""Programs × training cases."""
MAX_CODES = 25_000_000
"""Programs × their largest size."""


class ProblemSection(Section):
    name: Annotated[str | None, one_of("problem", lambda: RECIPES)] = Field(None, description="A built-in problem.")
    missing_error: Number | None = Field(
        None, gt=0, le=1e13, description="The absolute difference given to a run with no output."
    )


class SamplingSection(Section):
    scheme: Annotated[str, one_of("scheme", lambda: SCHEMES)] = Field(
        "all", description="Which cases each program runs on: all, down-sampled, cohort, reduced or informed."
    )
    rate: Share = Field(0.1, gt=0, description="The share of the cases that a program runs on; `all` ignores it.")
    probe_share: Share = Field(0.01, gt=0, description="Informed: the share of programs run on all the cases.")
    probe_every: Whole = Field(100, ge=1, description="Informed: generations between those probes.")

    def build(self) -> Sampling:
        return Sampling(self.scheme, max(self.rate, 1e-9), self.probe_share, self.probe_every)


class SelectionSection(Section):
    method: Annotated[str, one_of("method", lambda: METHODS)] = Field(
        "lexicase", description="How parents are picked: lexicase, truncated, epsilon, batch or tournament."
    )
    depth: Share = Field(0.1, gt=0, description="Truncated: the share of the cases that one selection uses.")
    variant: Annotated[str, one_of("variant", lambda: VARIANTS)] = Field(
        "semi-dynamic", description="Epsilon: static, semi-dynamic or dynamic."
    )
    size: Whole | None = Field(
        None, ge=1, le=MAX_POPULATION, description="Cases in a batch (2 if unset), or entrants in a tournament (7)."
    )

    def build(self) -> Method:
        return Method(self.method, self.depth, self.variant, self.size or (2 if self.method == "batch" else 7))


class SimplificationSection(Section):
    rate: Share = Field(0.0, description="The share of children made by the simplification operator.")
    steps: Whole = Field(1, ge=1, le=10_000, description="Hill-climbing steps for each such child.")


class StopSection(Section):
    generations: Whole = Field(300, ge=0, le=MAX_GENERATIONS, description="The last generation; the first is 0.")
    evaluations: Whole | None = Field(
        None, ge=1, lt=2**63, description="A budget: no generation starts that would pass it."
    )
    on_solution: bool = Field(True, description="Stop at the first solution.")
    solution: Annotated[str, one_of("value", lambda: ("validation", "training"))] = Field(
        "validation", description="`validation`: a solution must pass both sets. `training` keeps validation held out."
    )


class ProgramSection(Section):
    language: str = Field(description="`push` or `linear`.")
    max_size: int
    step_limit: int
    preloaded: int


class Settings(Section):
    """A complete scenario. Each language adds its own `[program]` and `[variation]` keys."""

    title: str = Field("", max_length=200, description="Shown in the app and in reports.")
    description: str = Field("", max_length=2000, description="A line on what the scenario is for.")
    seed: Whole = Field(1, ge=0, lt=2**63, description="With the other keys, it fixes the whole run.")
    population: Whole = Field(1000, ge=1, le=MAX_POPULATION, description="Programs in each generation.")
    problem: ProblemSection
    program: ProgramSection
    variation: Section
    sampling: SamplingSection = Field(default_factory=SamplingSection)
    selection: SelectionSection = Field(default_factory=SelectionSection)
    simplification: SimplificationSection = Field(default_factory=SimplificationSection)
    stop: StopSection = Field(default_factory=StopSection)

    @model_validator(mode="after")
    def _fits_in_memory(self) -> Self:
        if self.population * self.program.max_size > MAX_CODES:
            raise ValueError(f"population × program.max_size is over the limit of {MAX_CODES:,}")
        return self

    @classmethod
    @abstractmethod
    def defaults(cls, problem: Problem, given: dict[str, Any]) -> dict[str, Any]:
        """The defaults that depend on the problem, or on keys that were `given`."""

    @abstractmethod
    def build_language(self, problem: Problem) -> tuple[Language, dict[Operator, float]]:
        """The language, and the weight of each of its operators."""
