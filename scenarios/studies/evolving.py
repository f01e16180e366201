"""A replicate that is one run of a scenario."""

import gzip
import hashlib
import math
import pickle
import zlib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ...engine.population import Population
from ..cases.sources import with_partner
from ..formats.tables import csv_text
from ..loading import changed
from ..overrides import assigned
from ..records.copies import self_contained
from ..records.series import COLUMNS, Series
from ..records.study_folder import Row
from ..records.study_table import DIVERSITY
from ..runs.run import Frame, Run
from ..runs.summary import best_program
from ..scenario import Scenario
from .clock import working_seconds
from .study import Outcome


@dataclass(frozen=True, eq=False)
class EvolutionTrial:
    scenario: Scenario
    problem: str | None = None
    """Its name, where the cases are copies that do not tell it."""

    def plugins(self) -> dict[str, dict[str, str]]:
        return self.scenario.plugins

    def stored(self) -> tuple[dict[str, Any], dict[str, str]]:
        document, copies = self_contained(self.scenario, _shared_case_file)
        return assigned(document, {"seed": None}), {path.removeprefix("../../"): text for path, text in copies.items()}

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
        row, progress = _row(self.scenario, frame, run.series), None
        row["problem"] = self.problem or problem_name(self.scenario)
        row["seconds"] = round(working_seconds() - began, 3)
        if budget and frame.stopped == "evaluations" and not row["solved"]:
            row["budget"] = budget
            progress = zlib.compress(pickle.dumps((replace(frame, previous=None), run.series, row["seconds"])), 1)
        return Outcome(row, _series_file(run.series), progress)


def _shared_case_file(key: str, text: str) -> str:
    """Named by its contents, so that conditions with the same cases share one copy."""
    return f"../../cases/{hashlib.sha256(text.encode()).hexdigest()[:16]}.jsonl"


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
    if solution:
        then = {name: float(series.column(name)[solution.generation]) for name in COLUMNS}
        row |= {"generation": solution.generation, "evaluations": int(then["evaluations"])}
        row |= {name: then.get(name) for name in DIVERSITY}
    if len(scenario.problem.validation):
        best = Population.of([best_program(scenario, frame)])
        row["generalised"] = not scenario.evaluator.errors(best, scenario.problem.validation_cases).any()
    return {name: value for name, value in row.items() if value is not None and _is_writable(value)}


def _is_writable(value: Any) -> bool:
    return not isinstance(value, float) or math.isfinite(value)


def _series_file(series: Series) -> bytes:
    columns = {name: series.column(name).tolist() for name in COLUMNS}
    cells = {
        name: ["" if math.isnan(value) else f"{value:.15g}" for value in values]
        for name, values in columns.items()
        if not all(map(math.isnan, values))
    }
    return gzip.compress(csv_text([cells, *zip(*cells.values(), strict=True)]).encode(), 4, mtime=0)
