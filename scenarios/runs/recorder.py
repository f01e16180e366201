"""Keeps a run's folder in step with the run."""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ...engine.errors import InputError
from ...engine.measures.monitor import Frame
from ..formats.files import within
from ..records.checkpoints import first_difference
from ..records.manifest import rows_size
from ..records.writer import RecordWriter
from .timeline import Record, Timeline


class Recorder:
    """Holds the folder only from the first write until `close`, so that looking at a run locks nobody out."""

    def __init__(self, timeline: Timeline, record: Record | None = None) -> None:
        self._timeline = timeline
        self._record = record
        self._rows_size = record.rows_size if record else 0
        self._writer: RecordWriter | None = None

    def begin(self, folder: Path, start: Frame | None) -> None:
        with self._taking(folder) as writer:
            writer.begin(self._timeline.series, start)

    def go_on(self, latest: Frame | None) -> None:
        """Take up the run's folder again, if it has one, and drop whatever follows `latest`."""
        timeline, last = self._timeline, latest.generation.number if latest else -1
        if self._writer or not (folder := timeline.folder):
            return
        with self._taking(folder) as writer:
            if self._record:
                self._record.require_unaltered()
            if rows_size(folder) != self._rows_size:
                raise InputError(f"{folder}: this run has gone on elsewhere since it was opened; open it again")
            if latest:
                self._check_last_stretch(latest)
            timeline.series = timeline.series.through(last)
            writer.go_on(timeline.series, latest)

    def add(self, frame: Frame) -> None:
        if self._writer:
            self._writer.add(frame)

    def close(self, latest: Frame | None, summary: Callable[[], dict[str, Any]]) -> None:
        writer, self._writer = self._writer, None
        if writer:
            try:
                if latest:
                    writer.save(latest)  # first, as a summary can take long
                    writer.save(latest, summary())
            finally:
                self._rows_size = rows_size(writer.folder)
                writer.close()

    @contextmanager
    def _taking(self, folder: Path) -> Iterator[RecordWriter]:
        writer = RecordWriter(folder, self._timeline.scenario, self._timeline.fork)
        try:
            yield writer
        except BaseException:
            writer.close()
            raise
        self._writer, self._timeline.folder = writer, folder

    def _check_last_stretch(self, latest: Frame) -> None:
        """Hashes miss a changed checkpoint, and whatever a plugin refers to."""
        timeline, last = self._timeline, latest.generation.number
        if timeline.fork and last == timeline.first:
            return  # its source made it
        with within(f"{timeline.folder}: a plugin may have changed" if timeline.scenario.plugins else timeline.folder):
            (rebuilt,) = deque(timeline.rebuilt(timeline.nearest(last - 1), last), maxlen=1)
            # The fingerprint does not cover the offspring, from which the run goes on.
            if unequal := first_difference(Frame(latest.generation), Frame(rebuilt.generation)):
                raise InputError(f"generation {last:,} is stored with other {unequal}; `lexiscope replay` checks a run")
