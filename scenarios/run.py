"""A run in progress: the loop, its figures and its record. The app and the command line both drive one."""

import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from ..engine.generation import Generation
from ..engine.measures.basics import Figures, basic_figures
from .records.writer import RecordWriter
from .scenario import Scenario
from .series import Series
from .summary import summarise


@dataclass(frozen=True, eq=False)
class Frame:
    """An immutable view of a run at one generation, safe to hand to another thread."""

    generation: Generation
    figures: Figures
    stopped: str | None
    """Why no generation follows: "solution", "generations" or "evaluations"."""


class Run:
    """Call `advance` until `finished`, from one thread, and then `close`. With `out`, the run is recorded there."""

    def __init__(self, scenario: Scenario, out: Path | None = None, threads: int | None = None) -> None:
        self.scenario = scenario
        self.evolution = scenario.evolution(threads=threads)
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

    def advance(self) -> Frame:
        began = time.perf_counter()
        previous = None if self.latest is None else self.latest.generation
        generation = self.evolution.step(self._first if previous is None else previous.next, previous)
        figures = basic_figures(generation)
        stopped = self.evolution.stops_after(generation)
        figures["seconds"] = round(time.perf_counter() - began, 6)
        self.series.append(figures)
        if self._writer:
            self._writer.add_row(figures, generation.fingerprint)
        self.latest = Frame(generation, figures, stopped)
        return self.latest

    def summary(self) -> dict[str, Any]:
        assert self.latest is not None, "no generation has run yet"
        generation = self.latest.generation
        if self._summary is None or self._summary[0] is not self.latest:
            self._summary = self.latest, summarise(self.scenario, generation, generation.evaluations)
        return self._summary[1] | {"stopped": self.latest.stopped, "out": None if self.out is None else str(self.out)}

    def close(self) -> None:
        """Complete the record. A run that has not finished is recorded as far as it came."""
        if self._writer:
            if self.latest:
                self._writer.save(self.summary())
            self._writer.close()
            self._writer = None
