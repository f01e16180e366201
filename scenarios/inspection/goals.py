"""What a run can be told to run until."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..runs.run import Frame, Run

EventKind = Literal["solution", "new best", "lost case", "sweep"]


@dataclass(frozen=True)
class Goal:
    label: str
    reached: Callable[[Frame], bool]
    needs_all_cases: bool = False
    """Whether each generation must be run on every training case to tell."""


def generation(number: int) -> Goal:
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
    return Goal(f"to a {what}", tests[what], what in ("new best", "lost case"))
