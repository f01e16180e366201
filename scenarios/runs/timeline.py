"""Any generation of a run, rebuilt from the nearest one that is stored or still in memory."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ...engine.errors import InputError
from ...engine.measures.monitor import Frame, Monitor
from ..records.checkpoints import read_checkpoint
from ..records.manifest import checkpoint_numbers, checkpoint_path
from ..records.reader import Record
from ..records.series import Series
from ..scenario import Scenario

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
    def of(cls, record: Record, monitor: Monitor) -> "Timeline":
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
        self._remembered[generation.number] = frame
        while len(self._remembered) > max(_REMEMBERED_BYTES // size, 1):
            del self._remembered[next(iter(self._remembered))]

    def _with_recorded_figures(self, frame: Frame) -> Frame:
        number = frame.generation.number
        return replace(frame, figures=frame.figures | self.series.figures(number), losses=self.series.losses_in(number))
