"""What one replicate does, packed so that any worker can run it with no access to our files."""

import gzip
import hashlib
import math
import pickle
import threading
import time
import zlib
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from numba.core import event

from ...engine.errors import InputError
from ...engine.evaluation import as_number
from ...engine.generation import STREAM_VERSION
from ...engine.selection.probabilities.specialist import exact_survival
from ...engine.selection.sampling import Sampling
from ..arguments import assigned
from ..cases.sources import with_partner
from ..formats.tables import csv_text
from ..loading import changed
from ..records.series import COLUMNS, Series
from ..records.study_folder import Row
from ..records.study_table import DIVERSITY, SURVIVAL
from ..records.writer import self_contained
from ..runs.run import Frame, Run
from ..runs.summary import best_program, scores
from ..scenario import Scenario
from ..schema.study import SpecialistSettings

Packed = tuple[int, bytes]
"""The stream version, and a pickled trial."""


class _Compiling(event.Listener, threading.local):  # type: ignore[misc]
    """Numba holds its lock while it compiles or loads a kernel, and takes it again within."""

    depth, seconds = 0, 0.0

    def on_start(self, started: Any) -> None:
        self.seconds -= 0 if self.depth else time.thread_time()
        self.depth += 1

    def on_end(self, ended: Any) -> None:
        self.depth -= 1
        self.seconds += 0 if self.depth else time.thread_time()


_COMPILING = _Compiling()
event.register("numba:compiler_lock", _COMPILING)


def working_seconds() -> float:
    """This thread's CPU time, without compiling and loading kernels, so that a first run costs no more than others."""
    return time.thread_time() - _COMPILING.seconds


class Outcome(NamedTuple):
    row: Row
    series: bytes | None = None
    """The figures by generation, as gzipped CSV."""
    progress: bytes | None = None
    """What a run that used up its round's budget needs in order to go on. It is never stored."""


@dataclass(frozen=True, eq=False)
class EvolutionTrial:
    """Each of its replicates is one run of a scenario."""

    scenario: Scenario
    problem: str | None = None
    """Its name, where the cases are copies that do not tell it."""

    def plugins(self) -> dict[str, dict[str, str]]:
        return self.scenario.plugins

    def stored(self) -> tuple[dict[str, Any], dict[str, bytes]]:
        """The complete settings, and the contents of the files that they name."""
        if origin := self.scenario.origin:  # each run draws from the whole files
            if origin.frames:
                raise InputError('problem.case_seed: a study that splits anew for each "run" needs its cases in files')
            paths = {path: f"{_shared_place(data)}/{Path(path).name}" for path, data in origin.files.items()}
            document = assigned(self.scenario.document(), {"problem": origin.moved(paths)})
            copies = {paths[path]: data for path, data in origin.files.items()}
        else:
            document, texts = self_contained(self.scenario, lambda _, text: f"{_shared_place(text.encode())}.jsonl")
            copies = {path: text.encode() for path, text in texts.items()}
        if (initial := self.scenario.written.initial) is not None:
            copies[place := f"{_shared_place(initial.encode())}.txt"] = initial.encode()
            document = assigned(document, {"program.initial": place})
        return assigned(document, {"seed": None}), {path.removeprefix("../../"): data for path, data in copies.items()}

    def run(self, seed: int, budget: int | None = None, progress: bytes | None = None) -> Outcome:
        began = working_seconds()
        limit = self.scenario.settings.stop.evaluations
        budget = budget if budget and (limit is None or budget < limit) else None
        run = Run(changed(self.scenario, {"seed": seed, "stop.evaluations": budget or limit}), threads=1)
        if progress:
            paused, run.timeline.series, seconds = pickle.loads(zlib.decompress(progress))
            run.latest = replace(paused, stopped=run.evolution.stops_after(paused.generation))
            began -= seconds
        frame = run.latest or run.advance()
        while frame.stopped is None:
            frame = run.advance()
        row, progress = _row(run.scenario, frame, run.series), None
        row["problem"] = self.problem or problem_name(self.scenario)
        row["seconds"] = round(working_seconds() - began, 3)
        if budget and frame.stopped == "evaluations" and not row["solved"]:
            row["budget"] = budget
            progress = zlib.compress(pickle.dumps((replace(frame, previous=None), run.series, row["seconds"])), 1)
        return Outcome(row, _series_file(run.series), progress)


def _shared_place(data: bytes) -> str:
    """Named by its contents, so that conditions with the same cases share one copy."""
    return f"../../cases/{hashlib.sha256(data).hexdigest()[:16]}"


def problem_name(scenario: Scenario) -> str:
    section = scenario.settings.problem
    return section.name or with_partner(Path((section.training or ("own",))[0]))[0]


def _row(scenario: Scenario, frame: Frame, series: Series) -> Row:
    generation, settings = frame.generation, scenario.settings
    solution = generation.solution
    row: Row = {
        "method": settings.selection.method,
        "sampling": settings.sampling.scheme,
        "rate": 1.0 if settings.sampling.scheme == "all" else settings.sampling.rate,
        "solved": solution is not None,
        "evaluations": generation.evaluations.charged,
        "last_generation": generation.number,
        "mean_size": frame.figures["mean_size"],
        "best_error": frame.figures.get("best_error"),
        "fingerprint": generation.fingerprint,
    }
    row |= {name: as_number(last[1]) for name in series.extra if (last := series.latest(name, generation.number))}
    if solution:
        then = {name: float(series.column(name)[solution.generation]) for name in COLUMNS}
        row |= {"generation": solution.generation, "evaluations": int(then["evaluations"])}
        row |= {name: then.get(name) for name in DIVERSITY}
    best = scenario.simplify(best_program(scenario, frame))
    row |= {"program": best.simplified.text} | scores(best.original, scenario.problem.task)
    if len(scenario.problem.validation) and (solution or not scenario.problem.is_fitted):
        row["generalised"] = best.original.generalises
        row["generalised_simplified"] = bool(solution and best.simplified.generalises)
    unwritable = [name for name, value in row.items() if isinstance(value, float) and not math.isfinite(value)]
    return {name: value for name, value in row.items() if value is not None and name not in unwritable}


def _series_file(series: Series) -> bytes:
    columns = {name: series.column(name).tolist() for name in series.columns}
    cells = {
        name: ["" if math.isnan(value) else f"{value:.15g}" for value in values]
        for name, values in columns.items()
        if not all(map(math.isnan, values))
    }
    return gzip.compress(csv_text([cells, *zip(*cells.values(), strict=True)]).encode(), 4, mtime=0)


class SpecialistTrial(SpecialistSettings):
    """Its replicates evolve nothing."""

    def run(self, seed: int, budget: int | None = None, progress: bytes | None = None) -> Outcome:
        began, errors = working_seconds(), self.matrix(seed)
        survival = {
            column: round(exact_survival(errors, Sampling(scheme, self.rate)), 12)
            for scheme, column in SURVIVAL.items()
        }
        return Outcome(self.model_dump() | survival | {"seconds": round(working_seconds() - began, 4)})

    def stored(self) -> tuple[dict[str, Any], dict[str, bytes]]:
        return self.model_dump(), {}

    def plugins(self) -> dict[str, dict[str, str]]:
        return {}


Trial = EvolutionTrial | SpecialistTrial


class ReplicateJob(NamedTuple):
    packed: Packed
    seed: int
    budget: int | None = None
    progress: bytes | None = None


def pack(trial: Trial) -> Packed:
    return STREAM_VERSION, zlib.compress(pickle.dumps(trial), 1)


def run_job(job: ReplicateJob) -> Outcome | str:
    """The outcome, or why there is none."""
    try:
        return _unpacked(*job.packed).run(job.seed, job.budget, job.progress)
    except InputError as error:
        return str(error)
    except (Exception, SystemExit) as error:  # a plugin's `sys.exit` must not end the study
        return f"{type(error).__name__}: {error}"


@lru_cache(maxsize=64)
def _unpacked(stream_version: int, pickled: bytes) -> Trial:
    if stream_version != STREAM_VERSION:
        raise InputError("the worker has a Lexiscope with other random streams; install the same version everywhere")
    trial: Trial = pickle.loads(zlib.decompress(pickled))
    return trial
