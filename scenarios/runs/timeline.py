"""Any generation of a run, rebuilt from the nearest one that is stored or still in memory."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ...engine.errors import InputError
from ...engine.generation import STREAM_VERSION
from ...engine.measures.monitor import Frame, Monitor
from ..formats.files import within
from ..loading import changed, load
from ..recorded_plugins import standing_in, unrecorded
from ..records.checkpoints import read_checkpoint
from ..records.manifest import (
    MANIFEST,
    RESUMABLE_KEYS,
    ROWS,
    SCENARIO,
    checkpoint_numbers,
    checkpoint_path,
    read_manifest,
    rows_size,
    stored_settings_hash,
)
from ..records.rows import read_series
from ..records.series import Series
from ..scenario import Scenario


@dataclass(frozen=True, eq=False)
class Record:
    folder: Path
    manifest: dict[str, Any]
    scenario: Scenario
    series: Series
    cannot_recompute: str | None
    """Why only what is stored can be shown."""
    rows_size: int
    altered: bool
    """Whether its settings or cases are not those that it was made with."""

    def require_unaltered(self) -> None:
        if self.altered:
            raise InputError(
                f"{self.folder}: scenario.toml or its cases were changed or cut short after the run was made"
            )


def read_record(folder: Path, overrides: dict[str, Any] | None = None) -> Record:
    if not folder.is_dir():
        raise InputError(f"{folder}: there is no such run folder")
    manifest = read_manifest(folder)
    for key in overrides or ():
        if key not in RESUMABLE_KEYS:
            raise InputError(f"{key}: a recorded run can change only {', '.join(RESUMABLE_KEYS)}; fork it in the app")
    with standing_in(manifest["plugins"]) as obstacle:
        scenario = load(folder / SCENARIO, unrecorded(manifest["plugins"]))
        scenario.name = folder.resolve().name
        if programs := manifest.get("fork", {}).get("programs"):
            with within(folder / MANIFEST):
                scenario = scenario.after_forks(programs)
        if overrides:
            scenario = changed(scenario, overrides)
    if manifest["stream_version"] != STREAM_VERSION:
        obstacle = (
            f"it was made with stream version {manifest['stream_version']}, and this Lexiscope has version "
            f"{STREAM_VERSION}, which draws other random numbers"
        )
    size = rows_size(folder)
    cannot_recompute = obstacle and f"{folder}: this run cannot be recomputed: {obstacle}"
    altered = stored_settings_hash(folder) != manifest["settings_hash"]
    series = read_series(
        folder / ROWS, len(scenario.problem.training), bool(scenario.extra_measures or "fork" in manifest)
    )
    return Record(folder, manifest, scenario, series, cannot_recompute, size, altered)


Progress = Callable[[int, int], object]
"""Called with (done, total) during long work. It may raise, to cancel."""

_REMEMBERED_BYTES = 40_000_000


@dataclass(eq=False)
class Timeline:
    scenario: Scenario
    monitor: Monitor
    series: Series
    folder: Path | None = None
    fork: dict[str, Any] | None = None
    """Where a fork came from, as `run.json` holds it."""
    start: Frame | None = None
    """A fork's first generation, before which it cannot go."""
    cannot_recompute: str | None = None
    _remembered: dict[int, Frame] = field(default_factory=dict)
    """The frames rebuilt last, so that stepping back or forward from one takes no time."""

    @classmethod
    def of(cls, record: Record, monitor: Monitor) -> Timeline:
        fork = record.manifest.get("fork")
        timeline = cls(record.scenario, monitor, record.series, record.folder, fork, None, record.cannot_recompute)
        if fork:
            if not 0 <= fork["generation"] < len(record.series):
                raise InputError(
                    f"{record.folder}: generations.csv ends before the generation that this fork starts from"
                )
            timeline.start = timeline.stored(fork["generation"])
        return timeline

    @property
    def first(self) -> int:
        return self.start.generation.number if self.start else 0

    def require_recomputable(self) -> None:
        if self.cannot_recompute:
            raise InputError(self.cannot_recompute)

    def stored_numbers(self) -> list[int]:
        numbers = checkpoint_numbers(self.folder) if self.folder else []
        return [number for number in numbers if number < len(self.series)]

    def stored(self, number: int) -> Frame:
        assert self.folder is not None
        path = checkpoint_path(self.folder, number)
        frame = read_checkpoint(path, self.scenario)
        if (frame.generation.number, frame.generation.fingerprint) != (number, self.series.fingerprints[number]):
            raise InputError(f"{path}: this checkpoint does not belong to the run in generations.csv")
        stopped = None if self.cannot_recompute else self.monitor.evolution.stops_after(frame.generation)
        return self._with_recorded_figures(replace(frame, stopped=stopped))

    def nearest(self, number: int) -> Frame | None:
        """The latest generation up to `number` that needs no rebuilding. Damaged checkpoints are passed over."""
        best = max(
            (
                frame
                for frame in (self.start, *self._remembered.values())
                if frame and frame.generation.number <= number
            ),
            key=lambda frame: frame.generation.number,
            default=None,
        )
        for stored in reversed(self.stored_numbers()):
            if (best.generation.number if best else -1) < stored <= number:
                with suppress(InputError):
                    return self.stored(stored)
        return best

    def frame_at(self, number: int, progress: Progress | None = None) -> Frame:
        if not self.first <= number < len(self.series):
            raise InputError(
                f"there is no generation {number:,}: this run has {self.first:,} to {len(self.series) - 1:,}"
            )
        frame = self.nearest(number)
        if frame and frame.generation.number == number and number - 1 in self._remembered:
            frame = replace(frame, previous=self._remembered[number - 1].generation)
        for frame in self.rebuilt(frame, number, progress):  # noqa: B020
            self._remember(frame)
        assert frame is not None
        self._remember(frame)
        return self._with_recorded_figures(frame)

    def rebuilt(self, after: Frame | None, last: int, progress: Progress | None = None) -> Iterator[Frame]:
        """The generations that follow `after`, or from the start, through `last`, with nothing measured."""
        evolution, first = self.monitor.evolution, after.generation.number + 1 if after else 0
        for number in range(first, last + 1):
            self.require_recomputable()
            if progress:
                progress(number - first, last + 1 - first)
            generation = evolution.following(after.generation if after else None)
            if generation.fingerprint != self.series.fingerprints[number]:
                raise InputError(
                    f"generation {number:,} does not come out as recorded; `lexiscope replay` checks a run"
                )
            after = self.monitor.follow(generation, after)
            yield after

    def _remember(self, frame: Frame) -> None:
        generation = frame.generation
        size = 3 * generation.programs.codes.nbytes + sum(group.errors.nbytes for group in generation.groups) + 10_000
        size += sum(array.nbytes for array in generation.next.taxa or ())
        self._remembered[generation.number] = frame
        while len(self._remembered) > max(_REMEMBERED_BYTES // size, 1):
            del self._remembered[next(iter(self._remembered))]

    def _with_recorded_figures(self, frame: Frame) -> Frame:
        number = frame.generation.number
        return replace(frame, figures=frame.figures | self.series.figures(number), losses=self.series.losses_in(number))
