"""What has happened in a run, and what it can be told to run until."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from ...engine.kernels.arrays import Ints
from ..records.series import Series, new_bests_in, sweeps_in
from ..runs.run import Frame, Run
from ..scores import scores_text
from ..verdicts import UNCHECKED, Verdict
from .numbers import figure

EventKind = Literal["solution", "new best", "lost case", "sweep"]
_ENDINGS = {"generations": "reached the last generation", "evaluations": "the budget of evaluations is spent"}
_BRIEF_CAUSES = {
    "unsampled": "no passer was run on it, and none was selected",
    "unselected": "a passer was run on it, but none was selected",
    "broken": "a passer was selected, but no child kept the pass",
}


@dataclass(frozen=True)
class Goal:
    label: str
    reached: Callable[[Frame], bool]
    needs_all_cases: bool = False
    """Whether each generation must be run on every training case to tell."""


def to_generation(number: int) -> Goal:
    return Goal(f"to {number:,}", lambda frame: frame.generation.number >= number)


def specialist_parent(run: Run) -> Goal:
    return Goal("to a specialist", lambda frame: run.examine(frame).figures.get("specialist_parents", 0) > 0)


def next_event(what: EventKind, run: Run, after: Frame) -> Goal:
    """The next such thing after a frame. The series decides, so this also finds it in a stretch that is replayed."""

    def figure(name: str, frame: Frame) -> float:
        return float(run.series.column(name, frame.generation.number)[-1])

    bests = run.series.column("best_error", after.generation.number)
    best = np.fmin.reduce(bests, initial=after.figures.get("best_error", np.inf))
    sweeps = figure("mrca_changes", after)
    tests: dict[EventKind, Callable[[Frame], bool]] = {
        "solution": lambda frame: frame.generation.solution is not None,
        "new best": lambda frame: figure("best_error", frame) < best,
        "lost case": lambda frame: figure("lost_cases", frame) > 0,
        "sweep": lambda frame: figure("mrca_changes", frame) > sweeps,
    }
    if after.generation.front and what == "new best":
        score = figure("best_score", after)
        return Goal("to a new best", lambda frame: figure("best_score", frame) != score)
    return Goal(f"to a {what}", tests[what], what in ("new best", "lost case"))


class Event(NamedTuple):
    generation: int
    text: str
    kind: EventKind | Literal["start", "end"]


def _sweeps_between(others: list[Event], sweeps: Ints) -> Iterator[Event]:
    """Sweeps with nothing else between them share a line, or they would crowd out the rest."""
    for spell in np.split(sweeps, np.searchsorted(sweeps, sorted(event.generation for event in others), "right")):
        if len(spell):
            what = "sweep" if len(spell) == 1 else f"{len(spell):,} sweeps since gen {spell[0]:,}"
            yield Event(int(spell[-1]), f"▾ {what}: everybody has a newer common ancestor", "sweep")


def _lower_errors(series: Series, through: int, count: int) -> Iterator[Event]:
    bests, lowest = new_bests_in(series, through)
    for when in bests[-count:].tolist():
        now, before = figure(lowest[when]), figure(lowest[when - 1])
        gain = f"from {before}" if now != before else f"by {figure(lowest[when - 1] - lowest[when])}"
        yield Event(when, f"↓ new best: total error {now}, down {gain}", "new best")


def _new_scores(series: Series, through: int, count: int, task: str) -> Iterator[Event]:
    """The best is chosen by its total error, so its R² need not be higher than the last one's."""
    changes = np.flatnonzero(np.abs(np.diff(series.column("best_score", through))) > 0) + 1
    for when in changes[-count:].tolist():
        figures = series.figures(when)
        scores = scores_text(task, figures["best_score"], figures.get("best_validation_score"))
        yield Event(when, f"★ new best: {scores}", "new best")


def latest_events(
    run: Run, frame: Frame, count: int, brief: bool = False, verdict: Verdict | None = None
) -> list[Event]:
    """Up to a frame, the newest last. `verdict` spares checking the solution again."""
    generation, series = frame.generation, run.series
    number = generation.number
    written = len(run.scenario.initial or ())
    founders = f"{written:,} written and " * bool(written) + f"{len(generation.programs) - written:,} random programs"
    found = [Event(0, founders, "start")]
    recorded = bisect_right(series.losses, number - bool(frame.losses), key=lambda loss: loss.generation)
    task = run.scenario.problem.task
    # A regression passes a case only by chance, so losing one is no news.
    for loss in [*series.losses[max(recorded - count, 0) : recorded], *frame.losses] * (task != "regression"):
        cause = _BRIEF_CAUSES[loss.cause] if brief else loss.explanation
        found.append(Event(loss.generation, f"× case {loss.case} lost: {cause}", "lost case"))
    found += _lower_errors(series, number, count) if task == "exact" else _new_scores(series, number, count, task)
    if solution := generation.solution:
        verdict = verdict or run.verdict() or UNCHECKED
        text = f"{verdict.label}: program {solution.index} {'passes the training cases' if brief else verdict.reason}"
        found.append(Event(solution.generation, text, "solution"))
    if frame.stopped in _ENDINGS:
        found.append(Event(number, f"■ {_ENDINGS[frame.stopped]}", "end"))
    found = [*_sweeps_between(found, sweeps_in(series, number)), *found]
    return sorted(found, key=lambda event: event.generation)[-count:]
