"""Runs the replicates that a study folder lacks."""

import time
from collections import deque
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple

from ...engine.errors import InputError, excerpt
from ..arguments import PathName, as_path
from ..loading import load
from ..records.study_folder import Row, StudyRow, in_order
from ..schema.common import NO_MEASURES
from ..schema.study import cheapest_count
from .pools import Submit
from .replicates import EvolutionTrial, Outcome, ReplicateJob, pack
from .study import Condition, Shard, Study, replicate_seed, rounds
from .writer import StudyWriter, writing

_MOST_SUBMITTED = 2000
_TABLE_SECONDS = 10


class Failure(NamedTuple):
    condition: str
    replicate: int
    seed: int
    cause: str


@dataclass
class StudyProgress:
    total: int
    """Runs wanted. In an effort study, solutions wanted."""
    done: int = 0
    found: int = 0
    """Of those done, the ones that the folder held at the start."""
    seconds: float = 0.0
    failures: list[Failure] = field(default_factory=list)
    finished: bool = False
    so_far: Mapping[tuple[str, int], Row] = field(default_factory=dict)
    """The folder's runs, by condition and replicate. It changes between calls of `go_on`."""
    rows: list[Row] = field(default_factory=list)
    """At the end, all that the folder holds."""
    stale: list[Path] = field(default_factory=list)
    """At the end, the files that are out of date because another program has them open."""

    @property
    def seconds_left(self) -> float | None:
        made = self.done - self.found
        return self.seconds / made * (self.total - self.done) if made > 0 else None

    def in_words(self, unit: str, timed: bool = True) -> str:
        words = f"{self.done:,} of {self.total:,} {unit}" + f", {len(self.failures):,} failed" * bool(self.failures)
        return f"{words}, about {_duration(self.seconds_left)} left" if timed and self.seconds_left else words


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


def progress_of(study: Study, rows: Mapping[tuple[str, int], Row]) -> StudyProgress:
    """How far a folder with these rows has come, while nothing runs."""
    total = done = 0
    for condition in study.conditions:
        numbers = Shard().replicates(study, condition)
        has_more = any(missing for _, missing in rounds(study, condition, numbers, rows))
        total += (wanted := _wanted(study, len(numbers)))
        done += min(_done(study, condition, numbers, rows), wanted - 1) if has_more else wanted
    return StudyProgress(total, done, done, finished=done == total, so_far=rows)


def _wanted(study: Study, runs: int) -> int:
    return cheapest_count(study.effort.cheapest, runs) if study.effort and runs else runs


def _done(study: Study, condition: Condition, numbers: list[int], rows: Mapping[tuple[str, int], Row]) -> int:
    own = list(filter(None, (rows.get((condition.name, number)) for number in numbers)))
    return min(sum(row["solved"] for row in own), _wanted(study, len(numbers))) if study.effort else len(own)


class _Ticket(NamedTuple):
    condition: Condition
    replicate: int
    budget: int | None


def run_study(
    study: Study,
    out: PathName,
    submit: Submit,
    shard: Shard = Shard(),  # noqa: B008 - it is immutable
    go_on: Callable[[StudyProgress], bool] = lambda progress: True,
) -> StudyProgress:
    """`submit` comes from a pool. `go_on` is called several times a second, and stops the study by returning False."""
    if not isinstance(study, Study):
        raise InputError(f"run_study takes a study from load_study(…), not {excerpt(study)}")
    if not callable(submit):
        raise InputError("submit: should come from a pool, as in `with local_pool(jobs=2) as submit`")
    with writing(study, as_path("out", out)) as writer:
        progress = _Runner(study, writer, submit, shard).run(go_on)
    progress.stale = sorted(writer.stale)
    return progress


class _Runner:
    def __init__(self, study: Study, writer: StudyWriter, submit: Submit, shard: Shard) -> None:
        self.study, self.writer, self.submit = study, writer, submit
        self.replicates = {condition: shard.replicates(study, condition) for condition in study.conditions}
        self.rounds = {each: rounds(study, each, numbers, writer.rows) for each, numbers in self.replicates.items()}
        self.packed = {condition: pack(condition.trial) for condition in study.conditions}
        self.unfinished = dict.fromkeys(study.conditions, 0)
        self.done = {condition: self._done(condition) for condition in study.conditions}
        self.paused: dict[Condition, dict[int, bytes | None]] = {condition: {} for condition in study.conditions}
        total, found = sum(map(self._wanted, study.conditions)), sum(self.done.values())
        self.progress = StudyProgress(total, found, found, so_far=writer.rows)

    def run(self, go_on: Callable[[StudyProgress], bool]) -> StudyProgress:
        # Conditions advance side by side, so that the time left is a fair guess and a partial study is balanced.
        tickets = [ticket for condition in self.study.conditions for ticket in self._next_round(condition)]
        if not self._confirm_plugins({ticket.condition.name for ticket in tickets}, go_on):
            return self._concluded(finished=False)
        self.writer.begin()
        waiting = deque(sorted(tickets, key=lambda ticket: ticket.replicate / ticket.condition.replicates))
        running: dict[int, tuple[Any, _Ticket]] = {}
        ended: SimpleQueue[Any] = SimpleQueue()
        began = written = time.monotonic()
        while (waiting or running) and go_on(self.progress):
            while waiting and len(running) < _MOST_SUBMITTED:
                future = self.submit(self._job(waiting[0]))
                running[id(future)] = future, waiting.popleft()
                future.add_done_callback(ended.put)
            try:
                future, ticket = running.pop(id(ended.get(timeout=0.2)))
            except Empty:
                continue
            waiting += self._record(ticket, _result(future))
            self.progress.seconds = time.monotonic() - began
            if time.monotonic() - written > _TABLE_SECONDS:
                self.writer.write_table()
                written = time.monotonic()
        return self._concluded(finished=not (waiting or running))

    def _confirm_plugins(self, growing: Collection[str], go_on: Callable[[StudyProgress], bool]) -> bool:
        """False if the study was stopped meanwhile."""
        repeats = [(row, self.submit(_repeating(row))) for row in _runs_to_repeat(self.writer, growing)]
        for row, future in repeats:
            while not future.done():
                if not go_on(self.progress):
                    return False
                time.sleep(0.05)
            if isinstance(outcome := _result(future), str):
                raise row.fault(f"could not be made again ({outcome})")
            row.confirm(outcome.row["fingerprint"])
        return True

    def _concluded(self, finished: bool) -> StudyProgress:
        self.progress.finished = finished
        self.progress.rows = in_order(self.writer.rows, self.writer.manifest.conditions)
        return self.progress

    def _next_round(self, condition: Condition) -> list[_Ticket]:
        for budget, replicates in self.rounds[condition]:
            if replicates:
                self.unfinished[condition] = len(replicates)
                return [_Ticket(condition, replicate, budget) for replicate in replicates]
        self.paused[condition].clear()
        self.done[condition] = self._wanted(condition)
        return []

    def _job(self, ticket: _Ticket) -> ReplicateJob:
        condition, replicate, budget = ticket
        seed = replicate_seed(self.study.seed, condition.name, replicate)
        return ReplicateJob(self.packed[condition], seed, budget, self.paused[condition].pop(replicate, None))

    def _record(self, ticket: _Ticket, outcome: Outcome | str) -> list[_Ticket]:
        """Store a result, and return the condition's next round if this one ended the last."""
        condition, replicate, _ = ticket
        seed = replicate_seed(self.study.seed, condition.name, replicate)
        if isinstance(outcome, str):
            self.progress.failures.append(Failure(condition.name, replicate, seed, outcome))
        else:
            identity = {"experiment": self.study.experiment, "condition": condition.name, "replicate": replicate}
            self.writer.add(condition.varied | outcome.row | identity | {"seed": seed}, outcome.series)
            self.paused[condition][replicate] = outcome.progress
        self.done[condition] = self._done(condition) if self.study.effort else self.done[condition] + 1
        self.unfinished[condition] -= 1
        following = [] if self.unfinished[condition] else self._next_round(condition)
        self.progress.done = sum(self.done.values())
        return following

    def _wanted(self, condition: Condition) -> int:
        return _wanted(self.study, len(self.replicates[condition]))

    def _done(self, condition: Condition) -> int:
        return _done(self.study, condition, self.replicates[condition], self.writer.rows)


def _result(future: Any) -> Outcome | str:
    try:
        outcome: Outcome | str = future.result()
    except Exception as error:  # the cluster lost the job
        return f"{type(error).__name__}: {error}".splitlines()[0]
    return outcome


def _runs_to_repeat(writer: StudyWriter, growing: Collection[str]) -> list[StudyRow]:
    """Runs to make again before a study adds to them, as no hash covers a plugin's libraries and data files.

    For each growing condition with plugins, one of its runs. A new one needs a run with each of its plugins.
    """
    conditions, longest = writer.manifest.conditions, {}
    # A short run proves less: one solved in generation 0 does not depend on selection at all.
    for row in sorted(writer.rows.values(), key=lambda row: row.get("last_generation", 0)):
        longest[row["condition"]] = row
    chosen = {name for name in growing if name in longest and conditions[name].plugins}
    for name in sorted(growing):
        for key, plugin in conditions[name].plugins.items():
            users = [it for it in longest if conditions[it].plugins.get(key, {}).get("name") == plugin["name"]]
            if chosen.isdisjoint(users):
                chosen.update(users[:1])
    return [StudyRow(writer.folder, writer.manifest, longest[name]) for name in sorted(chosen)]


def _repeating(row: StudyRow) -> ReplicateJob:
    path, overrides = row.scenario()
    return ReplicateJob(pack(EvolutionTrial(load(path, overrides | NO_MEASURES))), row.values["seed"])
