"""A run in progress or opened from its record. The app and the command line both drive one."""

import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from ...engine.assessment import assess
from ...engine.errors import InputError, excerpt
from ...engine.generation import Generation
from ...engine.measures.extra import ExtraMeasures, plain_name
from ...engine.measures.monitor import Frame, Monitor
from ...engine.selection.traces import Trace, trace
from ...engine.written import with_written
from ..arguments import as_overrides, as_path, as_texts, as_whole, flattened
from ..idle import refuse_idle
from ..loading import changed
from ..records import study_table
from ..records.series import COLUMNS, Series
from ..scenario import Scenario
from ..schema.common import Settings
from ..verdicts import UNCHECKED, Verdict, recorded_verdict, verdict_of
from ..written import genomes_of, parsed
from .ancestry import Ancestor, ancestors
from .recorder import Recorder
from .summary import best_index, is_summary, shape_of, summarise
from .timeline import Progress, Record, Timeline, read_record

if TYPE_CHECKING:
    import pandas as pd

__all__ = ["Frame", "Run"]

_TAKEN = frozenset(map(plain_name, [*COLUMNS, "lost", *chain(*study_table.COLUMNS.values()), *Settings.model_fields]))
"""The columns that a user's measure cannot give. In a study's table, a varied key is a column too."""


class Run:
    """Call `advance` until `finished`, from one thread, and then `close`. With `out`, the run is recorded there."""

    def __init__(self, scenario: Scenario, out: Path | str | None = None, threads: int | None = None) -> None:
        if not isinstance(scenario, Scenario):
            raise InputError(
                f"Run takes a scenario, not {excerpt(scenario)}; use Run(load(…)), or Run.open(…) for a record"
            )
        self.scenario = scenario
        self.evolution = scenario.evolution(threads=threads)
        self.monitor = Monitor(
            self.evolution, scenario.settings.measures.build(), ExtraMeasures(scenario.extra_measures, _TAKEN)
        )
        self.timeline = Timeline(scenario, self.monitor, Series())
        self.latest: Frame | None = None
        self.record: Record | None = None
        """What the folder held, if the run was opened from one."""
        self._recorder = Recorder(self.timeline)
        self._summary: dict[str, Any] = {}
        self._verdict: Verdict | None = None
        self._record_lacks_summary = self._is_compiled = False
        if out is not None:
            self.record_in(lambda: as_path("out", out))

    @classmethod
    def open(cls, folder: Path | str, threads: int | None = None, overrides: Mapping[str, Any] | None = None) -> Self:
        """A recorded run at its last stored generation. `overrides` may move its stop. Looking writes nothing."""
        record = read_record(as_path("folder", folder), flattened(as_overrides(overrides)))
        run, manifest = cls(record.scenario, threads=threads), record.manifest
        run.record, run.timeline = record, Timeline.of(record, run.monitor)
        run._recorder = Recorder(run.timeline, record)
        run.latest = run.timeline.nearest(len(run.series))
        if run.latest and run.latest.generation.fingerprint == manifest.get("fingerprint"):
            run._summary = manifest if is_summary(manifest) else {}
            if run.cannot_recompute and manifest.get("stopped") in ("solution", "generations", "evaluations"):
                run.latest = replace(run.latest, stopped=manifest["stopped"])
        if run.finished and not (overrides or record.altered or record.cannot_recompute):
            run._record_lacks_summary = not run._summary
        return run

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()

    @property
    def series(self) -> Series:
        return self.timeline.series

    @property
    def out(self) -> Path | None:
        return self.timeline.folder

    @property
    def finished(self) -> bool:
        return self.latest is not None and self.latest.stopped is not None

    @property
    def cannot_recompute(self) -> str | None:
        return self.timeline.cannot_recompute

    @property
    def stored_generations(self) -> list[int]:
        return self.timeline.stored_numbers()

    @property
    def first_generation(self) -> int:
        return self.timeline.first

    def record_in(self, folder: Callable[[], Path]) -> None:
        """Begin the record. The folder is asked for only once the run is known to be able to start."""
        if self.latest is None and self.evolution.stop.evaluations is not None:
            self.evolution.start()
        self._recorder.begin(folder(), self.latest)

    def advance(self, thorough: bool = False, watch_losses: bool = False) -> Frame:
        """Make the next generation. `thorough` takes every measure, and `watch_losses` looks for lost cases."""
        self.timeline.require_recomputable()
        self._recorder.go_on(self.latest)
        if not self._is_compiled:
            self.scenario.compile(self.evolution.evaluator.threads.count)
            self._is_compiled = True
        began = time.perf_counter()
        generation = self.evolution.following(self.latest.generation if self.latest else None)
        frame = self.monitor.observe(generation, self.latest, thorough, watch_losses)
        frame.figures["seconds"] = round(time.perf_counter() - began, 6)
        self.series.append(frame.figures, generation.fingerprint, frame.losses)
        self.latest = frame
        self._recorder.add(frame)
        return frame

    def finish(self) -> dict[str, Any]:
        """Run to the end, complete the record, and give the summary."""
        with self:
            while not self.finished:
                self.advance()
            return self.summary()

    def examine(self, frame: Frame) -> Frame:
        """The frame with every measure taken. Nothing is recorded or counted."""
        if self.cannot_recompute:
            return frame
        if not self.made_with(frame.generation.number):
            return self.monitor.examine(frame)
        try:
            evolution = self._source.evolution(threads=self.evolution.evaluator.threads.count)
        except InputError:  # the source had a plugin that is not loaded
            return frame
        return Monitor(evolution, self.scenario.settings.measures.build()).examine(frame)

    def frame_at(self, number: int, progress: Progress | None = None) -> Frame:
        if self.latest and self.latest.generation.number == number:
            return self.latest
        return self.timeline.frame_at(as_whole("generation", number, least=None), progress)

    def programs_table(self, generation: int | None = None) -> pd.DataFrame:
        """A row for each program of a generation; by default, the latest."""
        from .tables import programs_table

        return programs_table(self.scenario, self._frame_or_latest(generation))

    def errors_table(self, generations: int | Iterable[int] | None = None) -> pd.DataFrame:
        """A row for each generation and training case. By default, every generation that the run can give."""
        from .tables import errors_table

        if generations is None:
            every = range(self.first_generation, self._frame_or_latest(None).generation.number + 1)
            generations = self.stored_generations if self.cannot_recompute else every
        numbers = list(generations) if isinstance(generations, Iterable) else [generations]
        if not numbers:
            raise InputError("generations: name at least one")
        return errors_table(self.scenario, map(self.frame_at, numbers))

    def lineage_table(self, generation: int | None = None, id: int | None = None) -> pd.DataFrame:
        """A program and its line of first parents, oldest first. By default, the best of the latest generation."""
        from .tables import lineage_table

        frame = self._frame_or_latest(generation)
        index = best_index(self.scenario, frame.generation, frame.errors) if id is None else as_whole("id", id)
        if index >= (count := len(frame.generation.programs)):
            raise InputError(f"there is no program {index:,}: this generation has 0 to {count - 1:,}")
        line = [Ancestor.of(frame.generation, index), *ancestors(self.timeline, frame, index)]
        return lineage_table(self.scenario, line[::-1])

    def _frame_or_latest(self, number: int | None) -> Frame:
        if self.latest is None:
            raise InputError("this run has no generation yet; call advance() or finish() first")
        return self.latest if number is None else self.frame_at(number)

    def trace(self, generation: Generation, event: int) -> Trace:
        """One of a generation's selections, case by case."""
        self.timeline.require_recomputable()
        maker = self.maker_of(generation.number)
        return trace(maker.method, maker.settings.seed, generation, event)

    def maker_of(self, number: int) -> Scenario:
        """The scenario that made a generation. A fork's first was made by its source."""
        return self._source if self.made_with(number) else self.scenario

    def made_with(self, number: int) -> dict[str, Any]:
        """The settings, by dotted key, in which a generation's maker differs from this run."""
        fork = self.timeline.fork
        return fork["made_with"] if fork and number <= self.first_generation else {}

    @cached_property
    def _source(self) -> Scenario:
        # A parameter that is at this function's default need not have been at its source's.
        settings = flattened(self.scenario.document())
        same = {key: settings.get(key) for key in self.scenario.settings.defaulted()}
        return changed(self.scenario, same | self.made_with(self.first_generation))

    def fork(
        self, frame: Frame, overrides: Mapping[str, Any], out: Path | str | None = None, programs: Sequence[str] = ()
    ) -> Run:
        """A new run that goes on from one of this run's generations with other settings.

        `programs` take the place of some of that generation's offspring.
        """
        self.timeline.require_recomputable()
        number, scenario = frame.generation.number, changed(self.scenario, overrides, keep_cases=True)
        refuse_idle([scenario], as_overrides(overrides))
        scenario.sampling.check(len(frame.generation.offspring.genomes), len(scenario.problem.training))
        before, after = flattened(self.maker_of(number).document()), flattened(scenario.document())
        differing = [key for key in before | after if before.get(key) != after.get(key)]
        if texts := as_texts("programs", programs):
            written = [scenario.language.text(program) for program in parsed(texts, scenario.language)]
            scenario = scenario.after_forks([*scenario.written.forked, *written])
            frame = with_written(frame, genomes_of(parsed(written, scenario.language), scenario.evaluator))
        run = Run(scenario, threads=self.evolution.evaluator.threads.count)
        run.timeline.fork = {
            "generation": number,
            "source": self.out and self.out.name,
            "changed": {key: after.get(key) for key in differing},
            "made_with": {key: before.get(key) for key in differing},
        } | ({"programs": list(scenario.written.forked)} if scenario.written.forked else {})
        stopped = run.evolution.stops_after(frame.generation)
        if texts and stopped:
            key = "stop.on_solution" if stopped == "solution" else f"stop.{stopped}"
            raise InputError(f"{key} ends the run here, before any new program runs; change it, or fork from earlier")
        run.latest = run.timeline.start = replace(frame, stopped=stopped)
        run.timeline.series = self.series.through(number)
        if out is not None:
            run.record_in(lambda: as_path("out", out))
        return run

    def verdict(self) -> Verdict | None:
        """Whether the run's solution generalises. None until there is one."""
        if self._verdict is None and self.latest and (solution := self.latest.generation.solution):
            if recorded := recorded_verdict(self._summary):
                self._verdict = recorded
            elif self.cannot_recompute:
                self._verdict = UNCHECKED
            else:
                generalises = assess(self.scenario.evaluator, solution.program).generalises
                self._verdict = verdict_of(generalises, self.scenario.problem.task)
        return self._verdict

    def summary(self) -> dict[str, Any]:
        assert self.latest is not None, "no generation has run yet"
        if self._summary.get("fingerprint") != self.latest.generation.fingerprint:
            self._summary = summarise(self.scenario, self.latest)
        own = {key: self._summary[key] for key in shape_of(self._summary["task"])}
        return own | {"stopped": self.latest.stopped, "out": None if self.out is None else str(self.out)}

    def close(self) -> None:
        """Complete the record. A run that has not finished is recorded as far as it came, and may still go on."""
        if self._record_lacks_summary and self._summary:  # it was killed as it closed
            self._record_lacks_summary = False
            self._recorder.go_on(self.latest)
        self._recorder.close(self.latest, self.summary)
