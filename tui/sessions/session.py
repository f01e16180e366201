"""A run on its own thread. Screens send it commands, and read what it publishes."""

import gc
import time
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

from ...engine.errors import InputError
from ...scenarios.arguments import shell_word
from ...scenarios.inspection.events import Goal, to_generation
from ...scenarios.records.places import app_runs_folder, delete_run, new_folder
from ...scenarios.runs.run import Frame, Run
from ...scenarios.runs.timeline import Progress
from ...scenarios.scenario import Scenario
from ...scenarios.verdicts import UNCHECKED
from ..text import explain
from .engine_thread import EngineThread, Task

_STEPS = (1, 2, 5, 10, 20, 50, 100, None)
_FASTEST_WATCHABLE = 5
_GIVING_WAY_SECONDS = 0.08


class Pace:
    def __init__(self) -> None:
        self.per_second: int | None = None
        """Generations a second; None for full speed."""

    def change(self, steps: int) -> None:
        self.per_second = _STEPS[max(0, min(_STEPS.index(self.per_second) + steps, len(_STEPS) - 1))]

    @contextmanager
    def held_at(self, per_second: int | None) -> Iterator[None]:
        """For a while, if one is given."""
        before, self.per_second = self.per_second, per_second or self.per_second
        try:
            yield
        finally:
            self.per_second = before if per_second else self.per_second

    @property
    def interval(self) -> float:
        """The least seconds from one generation to the next."""
        return 1 / rate if (rate := self.per_second) else 0

    @property
    def watchable(self) -> bool:
        """Whether it is slow enough for every generation to be measured and shown."""
        return self.interval >= 1 / _FASTEST_WATCHABLE

    @property
    def suffix(self) -> str:
        """What follows a state such as "running"."""
        return f" {self.per_second}/s" if self.per_second else ""


@cache
def _freeze_heap() -> None:
    """Keep the first generation's kernels out of full collections, as `warm_up` does for Numba itself."""
    gc.freeze()


class Session(EngineThread):
    run: Run
    """There once `frame` is. Other threads only read it."""

    def __init__(self, source: Scenario | Run, threads: int | None, on_rest: Callable[[], object]) -> None:
        super().__init__(on_rest)
        self.scenario = source.scenario if isinstance(source, Run) else source
        self.frame: Frame | None = None
        """The generation that every screen shows."""
        self.verdict = UNCHECKED
        """Whether the run's solution generalises, once it has one."""
        self.goal: Goal | None = None
        self.pace = Pace()
        self.warning: str | None = None
        self.not_shown: str | None = None
        """Why the generation that was last asked for is not the one shown."""
        self.can_be_remade = not isinstance(source, Run)
        """Whether its record may go if the run never leaves generation 0."""
        self._playing = False
        self._ticked = self._quiet_until = 0.0
        self._examined: object = None
        self._rewind: tuple[int, Task[None]] | None = None
        self._commands.put(lambda: self._open(source, threads))
        self._thread.start()

    @property
    def running(self) -> bool:
        return self._playing and self.can_advance

    @property
    def rewound(self) -> bool:
        return self.frame is not None and self.frame.generation.number < self.last_number

    @property
    def last_number(self) -> int:
        """The latest generation that has been made."""
        return self.run.latest.generation.number if self.frame and self.run.latest else -1

    @property
    def can_extend(self) -> bool:
        """Whether a generation can be made after the latest."""
        return not (self.failure or self.closing or (self.frame and (self.run.finished or self.run.cannot_recompute)))

    @property
    def can_advance(self) -> bool:
        return self.can_extend or (self.rewound and not self.failure and not self.closing)

    @property
    def untouched(self) -> bool:
        """It was only looked at, so its record holds nothing that opening it again would not."""
        return self.can_be_remade and self.last_number < 1 and not (self.frame and self.run.finished)

    @property
    def last_word(self) -> str | None:
        """What to tell someone who has quit: a failure, or how to go on with a run that was too busy to close."""
        if self.failure or self.ended or not self._resuming:
            return self.failure
        return f"A run was left in the middle of its work; to go on: {self._resuming}"

    @property
    def _resuming(self) -> str | None:
        return f"lexiscope resume {shell_word(self.run.out)}" if hasattr(self, "run") and self.run.out else None

    def step(self) -> None:
        """Go on by one generation; during a run, only pause."""
        if self.running:
            self.pause()
        else:
            self._commands.put(lambda: self._advance(thorough=True))

    def play(self, goal: Goal | None = None) -> None:
        self.goal, self._playing = goal, self.can_advance
        self._wake()

    def pause(self) -> None:
        self.goal, self._playing = None, False
        self._wake()

    def give_way(self) -> None:
        """Leave the processor to the screen for a moment."""
        self._quiet_until = time.monotonic() + _GIVING_WAY_SECONDS

    def seconds_to_wait(self, pace: Pace) -> float:
        """Until the next generation is due at a pace."""
        return max(max(self._ticked + pace.interval, self._quiet_until) - time.monotonic(), 0)

    def change_pace(self, steps: int) -> None:
        self.pace.change(steps)
        self._wake()

    def go_to(self, number: int) -> None:
        """Rewind to a generation, or run on to it."""
        self.pause()
        number = max(number, self.run.first_generation)
        if self._rewind:
            self._rewind[1].cancel()
        if number > self.last_number:
            self._commands.put(self._show_latest)
            self.play(to_generation(number))
        else:
            label = f"Rebuilding generation {number:,}"
            self._rewind = number, self.work(label, lambda progress: self._show(number, progress))

    def back(self) -> None:
        """Rewind by one generation. Presses that come faster than the rebuilding add up."""
        if self.frame:
            rewinding = self._rewind and not self._rewind[1].future.done()
            self.go_to((self._rewind[0] if self._rewind and rewinding else self.frame.generation.number) - 1)

    def extend(self, thorough: bool) -> Future[None]:
        """Make one generation after the latest, and show it. `thorough` takes every measure."""
        self._ticked = time.monotonic()
        return self.ask(lambda: self._attempt(lambda: self._extend(thorough)))

    def look_closer(self) -> None:
        """Take every measure of the generation shown, unless the run is on the move."""
        if self.frame and self.frame.generation is not self._examined and not self.busy:
            self._examined = self.frame.generation
            self._commands.put(self._examine)

    def fork(self, frame: Frame, overrides: Mapping[str, Any], programs: Sequence[str] = ()) -> Future[Run]:
        return self.ask(lambda: self._recorded("fork", lambda out: self.run.fork(frame, overrides, out, programs)))

    def _open(self, source: Scenario | Run, threads: int | None) -> None:
        if isinstance(source, Run):
            self.run = source
        else:
            self.run = self._recorded(f"seed-{source.settings.seed}", lambda out: Run(source, out, threads))
        unrecorded = None if self.run.out else f"This run is not recorded, as {app_runs_folder()} cannot be written."
        self.warning = self.run.cannot_recompute or unrecorded
        self._publish(self.run.latest or self.run.advance())
        _freeze_heap()
        self._close_if_finished()

    def _recorded(self, suffix: str, make: Callable[[Path | None], Run]) -> Run:
        try:
            folder = new_folder(app_runs_folder(), f"{self.scenario.name}-{suffix}")
            try:
                return make(folder)
            finally:
                if not any(folder.iterdir()):
                    folder.rmdir()
        except OSError:
            return make(None)

    def _seconds_to_tick(self) -> float | None:
        return self.seconds_to_wait(self.pace) if self.running else None

    def _tick(self) -> None:
        if not self.running:
            return
        self._ticked, goal = time.monotonic(), self.goal
        watched = self.pace.watchable
        self._advance(watched, bool(goal and goal.needs_all_cases))
        if not self.can_advance or (goal and self.frame and goal.reached(self.frame)):
            self.pause()
        elif watched:
            self.version += 1
            self._on_rest()

    def _advance(self, thorough: bool, watch_losses: bool = False) -> None:
        if not (self.rewound and self.frame):
            self._extend(thorough, watch_losses)
        elif self.run.cannot_recompute:
            stored = self.run.stored_generations
            self._show(stored[min(bisect_right(stored, self.frame.generation.number), len(stored) - 1)])
        else:
            self._show(self.frame.generation.number + 1)

    def _extend(self, thorough: bool, watch_losses: bool = False) -> None:
        if self.can_extend:
            self._publish(self.run.advance(thorough, watch_losses))
            self._examined = self.frame.generation if thorough and self.frame else None
            self._close_if_finished()

    def _publish(self, latest: Frame) -> None:
        self.verdict, self.frame, self.not_shown = self.run.verdict() or UNCHECKED, latest, None

    def _close_if_finished(self) -> None:
        if self.run.finished:
            self._commands.put(self.run.close)

    def _show(self, number: int, progress: Progress | None = None) -> None:
        if self.run.cannot_recompute:
            stored = self.run.stored_generations
            number = stored[max(bisect_left(stored, number + 1) - 1, 0)]
        try:
            self.frame, self._examined, self.not_shown = self.run.frame_at(number, progress), None, None
        except (InputError, OSError) as error:
            self.not_shown = f"Generation {number:,} cannot be shown: {explain(error)}"
            self.pause()

    def _show_latest(self) -> None:
        if self.rewound:
            self.frame, self._examined = self.run.latest, None

    def _examine(self) -> None:
        if self.frame:
            self.frame = self.run.examine(self.frame)

    def _finish(self) -> None:
        if hasattr(self, "run"):
            self.run.close()
            if self.untouched and self.run.out:
                with suppress(InputError, OSError):
                    delete_run(self.run.out)

    def _blame(self, error: Exception) -> str:
        if not (isinstance(error, OSError) and self._resuming):
            return f"The run cannot go on: {explain(error)}"
        return f"The record could not be written: {explain(error)}; once that is mended: {self._resuming}"
