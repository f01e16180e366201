"""The keys that do not depend on the language."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import fields
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import BeforeValidator, Field, model_validator

from ...engine.errors import InputError
from ...engine.generation import FIRST_OWN_ORIGIN
from ...engine.genes import own_operator
from ...engine.language import Language
from ...engine.measures.monitor import Schedule
from ...engine.problems import RECIPES
from ...engine.problems.problem import Metric, Problem, Task
from ...engine.problems.values import TYPES
from ...engine.selection.methods import VARIANTS, Method
from ...engine.selection.sampling import ESTIMATES, Sampling
from ...engine.taxa import MAX_DEPTH
from ...engine.user_instructions import UserInstruction
from ...engine.variation.operators import Operator
from .. import plugins
from .base import Listed, Number, Section, Share, Whole, one_of
from .parameters import Extensible

MAX_POPULATION = 100_000
MAX_LABELS = 100
MAX_TERMS = 100
FITTED_TRAINING_SIZE = 1000
MAX_GENERATIONS = 10_000_000
MAX_ERRORS = 25_000_000
"""Programs × the error columns of the training cases."""
MAX_CODES = 25_000_000
"""Programs × their largest size."""

METRICS = {name: Metric[name.upper()] for name in plugins.built_in("error")}
KINDS = (*TYPES[:2], "label", "list", *TYPES[2:], "printed")
Files = Annotated[tuple[str, ...], Listed, Field(min_length=1)]
Columns = Annotated[
    tuple[Annotated[str, BeforeValidator(lambda name: str(name) if type(name) is int else name)], ...],
    Listed,
    Field(min_length=1),
]
Labels = Annotated[
    tuple[Annotated[str, Field(pattern=r"^(\S+( \S+)*)?$")], ...], Listed, Field(min_length=1, max_length=MAX_LABELS)
]


def check_errors_fit(population: int, training_cases: int, width: int = 1) -> None:
    if population * training_cases * width > MAX_ERRORS:
        raise InputError(too_many_errors(population, width))


def too_many_errors(population: int, width: int = 1) -> str:
    return (
        f"population × training cases{f' × {width} errors a case' * (width > 1)} is over the limit of {MAX_ERRORS:,}: "
        f"{population:,} programs may have at most {MAX_ERRORS // (population * width):,} cases"
    )


def _built_in_or_plugin(kind: plugins.PluginKind) -> Any:
    return one_of(kind, lambda: (*plugins.built_in(kind), *plugins.names(kind)), lambda: plugins.hint(kind))


class ProblemSection(Extensible):
    kind = "error"

    name: Annotated[str | None, one_of("problem", lambda: RECIPES)] = Field(None, description="A built-in problem.")
    training: Files | None = Field(None, description="Case files, relative to the scenario's file.")
    validation: Files | None = Field(None, description="Case files that selection never sees.")
    input_columns: Columns | None = Field(
        None, description="The inputs, in order: names, places counted from 1, or patterns with `*`."
    )
    output_columns: Columns | None = Field(None, description="The outputs, named in the same way.")
    column_names: Columns | None = Field(
        None, description="What `predict` calls the inputs and then the outputs. By default, their headings."
    )
    types: dict[str, Annotated[str, one_of("type", lambda: KINDS)]] | None = Field(
        None, description="A table from a column's name to its type. By default each is read from the cases."
    )
    task: Annotated[str | None, one_of("task", lambda: get_args(Task))] = Field(
        None, description="exact, regression or classification. By default it follows from the cases."
    )
    holdout: Share = Field(
        0.2, lt=1, description="Own cases with no validation file: the share held out. 0 trains on every case."
    )
    training_size: Whole = Field(
        500, ge=1, description="With `holdout`: the most cases to train on; 1000 for a regression or a classification."
    )
    output: Annotated[str | None, one_of("kind of output", lambda: KINDS)] = Field(
        None, description="The type of each output that `types` does not name. By default it is read from the cases."
    )
    labels: Labels | None = Field(
        None, description="The labels, in order; one may be empty. By default, those of the cases, sorted."
    )
    error: Annotated[str | None, _built_in_or_plugin("error")] = Field(
        None, description="difference, match, levenshtein or a plugin. By default it follows the kind of output."
    )
    missing_error: Number | None = Field(
        None, gt=0, le=1e13, description="The difference given to a run with no output. By default 10⁶ or more."
    )
    tolerance: Number | None = Field(None, ge=0, le=1e300, description="The largest error that counts as a pass.")
    case_seed: Annotated[Whole, Field(ge=0, lt=2**63)] | Literal["run"] | None = Field(
        None, description='A number fixes the cases that are drawn or split; "run" takes each run\'s own seed.'
    )


class SamplingSection(Extensible):
    kind, lends_defaults = "scheme", True

    scheme: Annotated[str, _built_in_or_plugin("scheme")] = Field(
        "all",
        description="Which cases each program runs on: all, down-sampled, cohort, reduced, informed, individual or "
        "ancestor-based.",
    )
    rate: Share = Field(
        0.1, gt=0, description="The share of the cases that a program runs on, under any scheme but `all`."
    )
    probe_share: Share = Field(0.01, gt=0, description="Informed: the share of programs run on all the cases.")
    probe_every: Whole = Field(100, ge=1, description="Informed: generations between those probes.")
    estimate: Annotated[str | None, one_of("estimate", lambda: ESTIMATES)] = Field(
        None,
        description="`ancestor` selects on all the cases, and takes the errors that were not run from ancestors. "
        "If unset it is `none`, unless the scheme needs it.",
    )
    depth: Whole = Field(8, ge=0, le=MAX_DEPTH, description="With estimates: how many ancestors they may go back.")

    def build(self) -> Sampling:
        rate, function = max(self.rate, 1e-9), self.function()
        return Sampling(self.scheme, rate, self.probe_share, self.probe_every, function, self.estimate, self.depth)


class SelectionSection(Extensible):
    kind, lends_defaults = "method", True

    method: Annotated[str, _built_in_or_plugin("method")] = Field(
        "lexicase",
        description="How parents are picked: lexicase, truncated, epsilon, batch, tournament, dalex or plexicase.",
    )
    depth: Share = Field(0.1, gt=0, description="Truncated: the share of the cases that one selection uses.")
    variant: Annotated[str, one_of("variant", lambda: VARIANTS)] = Field(
        "semi-dynamic", description="Epsilon: static, semi-dynamic or dynamic."
    )
    size: Whole | None = Field(
        None, ge=1, le=MAX_POPULATION, description="Cases in a batch (2 if unset), or entrants in a tournament (7)."
    )

    def build(self) -> Method:
        return Method(self.method, self.depth, self.variant, self.size or 0, self.function())


class SimplificationSection(Section):
    rate: Share = Field(0.0, description="The share of children made by the simplification operator.")
    steps: Whole = Field(1, ge=1, le=10_000, description="Hill-climbing steps for each such child.")
    final_steps: Whole | None = Field(
        None, ge=0, le=1_000_000, description="Steps for a run's result. By default, until nothing more can go."
    )
    tolerance: Share | None = Field(
        None, description="Regression and classification: the share by which a result's total error may grow."
    )


class StopSection(Section):
    generations: Whole = Field(300, ge=0, le=MAX_GENERATIONS, description="The last generation; the first is 0.")
    evaluations: Whole | None = Field(
        None, ge=1, lt=2**63, description="A budget: no generation starts that would pass it."
    )
    on_solution: bool = Field(True, description="Stop at the first solution.")
    total_error: Number | None = Field(
        None,
        ge=0,
        le=1e13,
        description="The most that a solution's errors above the tolerance may add up to; 0 if unset.",
    )
    solution: Annotated[str, one_of("value", lambda: ("validation", "training"))] = Field(
        "validation", description="`validation`: a solution must pass both sets. `training` keeps validation held out."
    )


class VariationSection(Extensible):
    """The name of a user's operator is the key of its weight."""

    kind = "operator"

    def own_operators(self, language: Language) -> dict[Operator, float]:
        if len(functions := self.functions()) > (most := 128 - FIRST_OWN_ORIGIN):
            raise InputError(f"variation: at most {most} operators of your own can have a weight")
        return {own_operator(it, place, language): dict(self)[it.name] for place, it in enumerate(functions)}


NO_MEASURES = {"measures.every": 0} | {f"measures.{name}": False for name in ("specialists", "diversity", "phylogeny")}


class MeasuresSection(Extensible):
    kind = "measure"

    every: Whole = Field(
        200,
        ge=0,
        description="Generations between measures of errors on all cases, specialists and the tree. "
        "0 measures only the last. The app's default is 20.",
    )
    diversity_every: Whole = Field(
        0,
        ge=0,
        description="The same for phenotypes, which run the validation cases too. "
        "It follows `every` where that is set. The app's default is 100.",
    )
    specialists: bool = Field(True, description="Measure specialists and lost cases.")
    diversity: bool = Field(True, description="Measure phenotypes.")
    phylogeny: bool = Field(True, description="Keep the family tree.")
    rare_share: Share = Field(0.1, gt=0, description="A case is rare if at most this share of programs is elite on it.")

    compared_rate: Share | None = Field(
        None,
        gt=0,
        description="With the scheme `all`: the rate at which specialists' survival under the others is given.",
    )

    extra: Annotated[tuple[Annotated[str, _built_in_or_plugin("measure")], ...], Listed] | None = Field(
        None, description="The names of plugins' measures, which are taken in every generation."
    )

    def build(self) -> Schedule:
        return Schedule(**self.model_dump(include={field.name for field in fields(Schedule)}))


class ProgramSection(Section):
    language: str = Field(description="`push` or `linear`.")
    max_size: int
    step_limit: int
    preloaded: int
    terms: Whole | None = Field(
        None, ge=1, le=MAX_TERMS, description="Regression and classification: the most numbers that a fit weighs."
    )
    initial: str | None = Field(
        None, description="A file of programs for generation 0, relative to the scenario's file. The rest are random."
    )


class SelectSettings(Section):
    """The keys that apply to a bare error matrix."""

    seed: Whole = Field(1, ge=0, lt=2**63)
    sampling: SamplingSection = Field(default_factory=SamplingSection)
    selection: SelectionSection = Field(default_factory=SelectionSection)


class Settings(Section):
    """A complete scenario. Each language adds its own `[program]` and `[variation]` keys."""

    title: str = Field("", max_length=200, description="Shown in the app and in reports.")
    description: str = Field("", max_length=2000, description="A line on what the scenario is for.")
    seed: Whole = Field(1, ge=0, lt=2**63, description="With the other keys, it fixes the whole run.")
    population: Whole = Field(1000, ge=1, le=MAX_POPULATION, description="Programs in each generation.")
    problem: ProblemSection
    program: ProgramSection
    variation: VariationSection
    sampling: SamplingSection = Field(default_factory=SamplingSection)
    selection: SelectionSection = Field(default_factory=SelectionSection)
    simplification: SimplificationSection = Field(default_factory=SimplificationSection)
    stop: StopSection = Field(default_factory=StopSection)
    measures: MeasuresSection = Field(default_factory=MeasuresSection)

    @model_validator(mode="after")
    def _fits_in_memory(self) -> Self:
        if self.population * self.program.max_size > MAX_CODES:
            raise ValueError(f"population × program.max_size is over the limit of {MAX_CODES:,}")
        return self

    def defaulted(self) -> list[str]:
        """The functions' parameters that are at their defaults, as dotted keys."""
        tables = [(name, table) for name, table in self if isinstance(table, Extensible)]
        return [f"{name}.{key}" for name, table in tables for key in table.defaulted()]

    @classmethod
    @abstractmethod
    def defaults(cls, problem: Problem, given: dict[str, Any], written: Mapping[str, Any]) -> dict[str, Any]:
        """The defaults that depend on the problem, or on keys that were `given`.

        `written` is `[variation]` as far as it was given as a table, and not key by key.
        """

    @abstractmethod
    def build_language(
        self, problem: Problem, users: Sequence[UserInstruction]
    ) -> tuple[Language, dict[Operator, float]]:
        """The language, and the weight of each of its operators."""
