"""Takes a run's measures on schedule. It draws from its own random stream, so the search never feels it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from ..context import Context
from ..evaluation import totals
from ..evolution import Evolution
from ..generation import Evaluations, Generation, History
from ..kernels.arrays import Floats, Mask
from ..kernels.bits import classes, hash_rows
from ..kernels.rng import keys
from ..registry import Registry
from .extra import ExtraMeasures
from .figures import Figures, basic_figures, best_and_median, phenotype_figures, score_figures
from .phylogeny import TREE_COLUMNS, Tree
from .specialists import SPECIALIST_COLUMNS, Loss, Specialists, lost_cases, survey_specialists


@dataclass(frozen=True)
class Schedule:
    every: int
    diversity_every: int
    specialists: bool
    diversity: bool
    phylogeny: bool
    rare_share: float


def is_due(every: int, generation: int) -> bool:
    return every > 0 and generation % every == 0


_REPEATS, _THOROUGH_REPEATS = 4, 32


@dataclass(frozen=True, eq=False)
class Frame:
    """An immutable view of a run at one generation, safe to hand to another thread."""

    generation: Generation
    figures: Figures = field(default_factory=dict)
    stopped: str | None = None
    """Why no generation follows: "solution", "generations" or "evaluations"."""
    previous: Generation | None = None
    tree: Tree | None = None
    errors: Floats | None = None
    """Every program's error on every training case, where the search or a measure ran them."""
    specialists: Specialists | None = None
    losses: tuple[Loss, ...] = ()
    measurement: int = 0
    """The evaluations that measures have made so far."""
    passes: Mask | None = None
    """[program, training case], once a measure has needed it."""
    state: Mapping[str, Any] = field(default_factory=dict)
    """What users' measures have left in `context.state`. The search never sees it."""

    @property
    def evaluations(self) -> Evaluations:
        return self.generation.evaluations._replace(measurement=self.measurement)


class Measure(NamedTuple):
    take: Callable[[Monitor, Frame, bool], Frame]
    """(monitor, frame, whether to be thorough) -> the frame with its figures added."""
    columns: tuple[str, ...]
    """The figures that it adds to a run's record."""
    every: str = "every"
    """The key of `[measures]` that says how often it is taken."""
    switch: str | None = None
    """The key that turns it off."""


@dataclass(frozen=True, eq=False)
class Monitor:
    evolution: Evolution
    schedule: Schedule
    extra: ExtraMeasures = field(default_factory=ExtraMeasures)

    def follow(self, generation: Generation, before: Frame | None) -> Frame:
        """A generation with its family tree, its free figures and users' measures, and nothing else measured."""
        figures, tree = basic_figures(generation), None
        if generation.front:
            best = generation.solution.program if generation.solution else generation.front.best
            figures |= score_figures(self.evolution.evaluator, best)
        context = None
        if self.schedule.phylogeny or self.extra.has_context:
            earlier = (before and before.tree) or Tree.founded(len(generation.programs), generation.number)
            tree = earlier.after(generation)
            figures |= {"mrca_changes": tree.changes} if self.schedule.phylogeny else {}
            if self.extra.has_context:
                history = History(
                    before.generation.without_history() if before else None, earlier, before.state if before else {}
                )
                context = Context.again(generation, history, self.evolution.evaluator.language)
        own, state = self.extra.take(generation, context) if self.extra.functions else ({}, {})
        stopped = self.evolution.stops_after(generation)
        previous, measurement = (before.generation, before.measurement) if before else (None, 0)
        return Frame(
            generation, figures | own, stopped, previous, tree, generation.errors, measurement=measurement, state=state
        )

    def observe(
        self, generation: Generation, before: Frame | None, thorough: bool = False, watch_losses: bool = False
    ) -> Frame:
        """A generation with the measures that are due. All are due in the last one, and when `thorough`."""
        frame, schedule = self.follow(generation, before), self.schedule
        last = thorough or frame.stopped is not None
        frame = self._measured(frame, thorough, lambda every: last or is_due(every, generation.number))
        due = last or is_due(schedule.every, generation.number) or generation.errors is not None
        return (
            self._with_losses(frame, before) if before and (watch_losses or (schedule.specialists and due)) else frame
        )

    def examine(self, frame: Frame, watch_losses: bool = False) -> Frame:
        """The same frame with every measure, for looking at. The runs that this takes are not counted."""
        measured = self._measured(frame, True, lambda every: True)
        if frame.previous and (watch_losses or self.schedule.specialists):
            measured = self._with_losses(measured, Frame(frame.previous, errors=frame.previous.errors))
        return replace(measured, measurement=frame.measurement)

    def _measured(self, frame: Frame, thorough: bool, is_wanted: Callable[[int], bool]) -> Frame:
        for take, _, every, switch in MEASURES.values():
            if is_wanted(getattr(self.schedule, every)) and (switch is None or getattr(self.schedule, switch)):
                frame = take(self, frame, thorough)
        return frame

    def with_errors(self, frame: Frame) -> Frame:
        """With every program's errors on all the training cases."""
        if frame.errors is not None:
            return frame
        evaluator = self.evolution.evaluator
        errors = evaluator.errors(frame.generation.programs, evaluator.problem.training_cases)
        figures = dict(zip(("best_error", "median_error"), best_and_median(totals(errors)), strict=True))
        spent = len(errors) * len(evaluator.problem.training)
        return replace(frame, errors=errors, figures=frame.figures | figures, measurement=frame.measurement + spent)

    def passes(self, frame: Frame) -> Mask:
        assert frame.errors is not None
        return self.evolution.evaluator.problem.passes(frame.errors) if frame.passes is None else frame.passes

    def _with_losses(self, frame: Frame, before: Frame) -> Frame:
        frame, measured = self.with_errors(frame), self.with_errors(before)
        passes = self.passes(frame)
        losses = lost_cases(before.generation, self.passes(measured), passes)
        spent = frame.measurement + measured.measurement - before.measurement
        figures = frame.figures | {"lost_cases": len(losses)}
        return replace(frame, losses=losses, figures=figures, measurement=spent, passes=passes)


def _errors(monitor: Monitor, frame: Frame, thorough: bool) -> Frame:
    frame = monitor.with_errors(frame)
    assert frame.errors is not None
    return replace(frame, figures=frame.figures | {"distinct_error_vectors": len(classes(hash_rows(frame.errors))[1])})


def _specialists(monitor: Monitor, frame: Frame, thorough: bool) -> Frame:
    assert frame.errors is not None
    run, repeats = monitor.evolution, _THOROUGH_REPEATS if thorough else _REPEATS
    key, rare_share = keys(run.seed, frame.generation.number).measurement, monitor.schedule.rare_share
    passes, threads = monitor.passes(frame), run.evaluator.threads
    found = survey_specialists(
        frame.generation,
        frame.errors,
        passes,
        run.method,
        run.sampling,
        rare_share,
        repeats,
        key,
        threads,
        run.evaluator.language,
    )
    return replace(frame, figures=frame.figures | found.figures(), specialists=found, passes=passes)


def _phenotypes(monitor: Monitor, frame: Frame, thorough: bool) -> Frame:
    figures, spent = phenotype_figures(monitor.evolution.evaluator, frame.generation.programs)
    return replace(frame, figures=frame.figures | figures, measurement=frame.measurement + spent)


def _phylogeny(monitor: Monitor, frame: Frame, thorough: bool) -> Frame:
    return replace(frame, figures=frame.figures | (frame.tree.figures(frame.generation.number) if frame.tree else {}))


MEASURES = Registry(
    "measure",
    {
        "errors": Measure(_errors, ("distinct_error_vectors",)),
        "specialists": Measure(_specialists, SPECIALIST_COLUMNS, switch="specialists"),
        "phenotypes": Measure(
            _phenotypes, ("phenotypic_diversity", "unique_phenotypes"), "diversity_every", "diversity"
        ),
        "phylogeny": Measure(_phylogeny, TREE_COLUMNS, switch="phylogeny"),
    },
)
"""They are taken in this order, so the later ones can use the errors."""
