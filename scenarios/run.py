"""A run in progress: the loop, its figures and its record. The app and the command line both drive one."""

import time
from pathlib import Path
from typing import Any, Self

from ..engine.measures.monitor import Frame, Monitor
from .records.writer import RecordWriter
from .scenario import Scenario
from .series import Series
from .summary import summarise


__all__ = ["Frame", "Run"]


class Run:
    """Call `advance` until `finished`, from one thread, and then `close`. With `out`, the run is recorded there."""

    def __init__(self, scenario: Scenario, out: Path | None = None, threads: int | None = None) -> None:
        self.scenario = scenario
        self.evolution = scenario.evolution(threads=threads)
        self.monitor = Monitor(self.evolution, scenario.settings.measures.build())
        self.series = Series()
        self.latest: Frame | None = None
        self.out = out
        self._first = self.evolution.start()
        self._summary: tuple[Frame, dict[str, Any]] | None = None
        self._writer = None if out is None else RecordWriter(out, scenario)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()

    @property
    def finished(self) -> bool:
        return self.latest is not None and self.latest.stopped is not None

    def advance(self, thorough: bool = False, watch_losses: bool = False) -> Frame:
        began = time.perf_counter()
        previous = None if self.latest is None else self.latest.generation
        generation = self.evolution.step(self._first if previous is None else previous.next, previous)
        frame = self.monitor.observe(generation, self.latest, thorough, watch_losses)
        figures = frame.figures
        figures["seconds"] = round(time.perf_counter() - began, 6)
        self.series.append(figures, generation.fingerprint, frame.losses)
        if self._writer:
            self._writer.add_row(figures, generation.fingerprint)
        self.latest = frame
        return frame

    def examine(self, frame: Frame) -> Frame:
        return self.monitor.examine(frame)

    def summary(self) -> dict[str, Any]:
        assert self.latest is not None, "no generation has run yet"
        generation = self.latest.generation
        if self._summary is None or self._summary[0] is not self.latest:
            self._summary = self.latest, summarise(self.scenario, generation, self.latest.evaluations)
        return self._summary[1] | {"stopped": self.latest.stopped, "out": None if self.out is None else str(self.out)}

    def close(self) -> None:
        """Complete the record. A run that has not finished is recorded as far as it came."""
        if self._writer:
            if self.latest:
                self._writer.save(self.summary())
            self._writer.close()
            self._writer = None
