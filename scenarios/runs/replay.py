"""Recomputes a recorded run, and compares all that its folder holds."""

import math
from dataclasses import dataclass, replace

from ...engine.errors import InputError
from ...engine.measures.monitor import Frame
from ..records.checkpoints import first_difference
from .run import Run
from .summary import is_summary, summarise
from .timeline import Progress

_UNREPEATABLE = ("seconds", "expected_survival")
"""Times, and estimates, whose precision depends on whether the run was stepped."""


@dataclass(frozen=True)
class Difference:
    generation: int
    cause: str


def replay(run: Run, progress: Progress | None = None) -> Difference | None:
    """The first difference, if there is one. Afterwards `run.latest` is the last generation recomputed."""
    assert run.record is not None, "only a run that was opened can be replayed"
    run.timeline.require_recomputable()
    manifest, rows, stored = run.record.manifest, len(run.series), set(run.stored_generations)
    if not rows:
        raise InputError(f"{run.out}: generations.csv is missing or holds no generation; `resume` makes it again")
    frame = run.latest = run.timeline.start
    for number in range(frame.generation.number + 1 if frame else 0, rows):
        if progress:
            progress(number, rows)
        generation = run.evolution.following(frame.generation if frame else None)
        frame = run.latest = run.monitor.observe(generation, frame)
        cause = _row_difference(run, frame)
        cause = cause or (_checkpoint_difference(run, frame) if number in stored else None)
        cause = cause or (_manifest_difference(run, frame) if number == manifest.get("generation") else None)
        if cause:
            return Difference(number, cause)
    if manifest.get("generation", 0) >= rows:
        return Difference(rows, "its row of generations.csv is missing or damaged")
    if run.record.altered:
        return Difference(run.first_generation, "scenario.toml or its cases were changed after it was made")
    return None


def _row_difference(run: Run, frame: Frame) -> str | None:
    number, fingerprint = frame.generation.number, frame.generation.fingerprint
    if (recorded := run.series.fingerprints[number]) != fingerprint:
        return f"its fingerprint is recorded as {recorded[:20]}, but comes out as {fingerprint}"
    figures = {name: value for name, value in run.series.figures(number).items() if not name.startswith(_UNREPEATABLE)}
    if not figures.keys() <= frame.figures.keys():
        frame = run.monitor.examine(frame, watch_losses=True)
    for name, value in figures.items():
        if not math.isclose(value, frame.figures.get(name, math.nan), rel_tol=1e-12):
            return f"its {name} is recorded as {value}, but comes out as {frame.figures.get(name, 'nothing')}"
    if "lost_cases" in figures and frame.losses != run.series.losses_in(number):
        return "its lost cases are not those recorded"
    return None


def _checkpoint_difference(run: Run, frame: Frame) -> str | None:
    try:
        stored = run.timeline.stored(frame.generation.number)
    except InputError as error:
        return str(error)
    unequal = first_difference(stored, replace(frame, measurement=stored.measurement))
    return unequal and f"its checkpoint holds other {unequal}"


def _manifest_difference(run: Run, frame: Frame) -> str | None:
    assert run.record is not None
    manifest = run.record.manifest
    own = {"fingerprint": frame.generation.fingerprint, "solved": frame.generation.solution is not None}
    if is_summary(manifest):
        own = summarise(run.scenario, replace(frame, measurement=manifest["evaluations"]["measurement"]))
    unequal = [key for key, value in own.items() if manifest.get(key) != value]
    return f"run.json holds another {unequal[0]!r}" if unequal else None
