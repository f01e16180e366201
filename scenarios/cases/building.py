"""Makes the problem that a `[problem]` table describes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

import numpy as np

from ...engine.errors import InputError
from ...engine.kernels.arrays import Array, Ints
from ...engine.problems import RECIPES
from ...engine.problems.problem import Cases, Metric, OutputKind, Problem
from .. import plugins
from ..schema.common import METRICS, ProblemSection, check_errors_fit
from .built_in import built_in
from .labels import labels_in
from .reading import Reading, Source
from .roles import Roles
from .sheets import frame_sheet, matched, read_sheet
from .sources import SETS, is_edge_file
from .splitting import Rows
from .values import input_type, list_from, lists_of, numbers_of, output_kind, refuse_doubtful_lists

_DEFAULT_METRICS = {"integer": Metric.DIFFERENCE, "list": Metric.LEVENSHTEIN}


def build_problem(
    section: ProblemSection, frames: Mapping[str, Any], population: int, seed: int | None = None
) -> tuple[Problem, Reading | None]:
    """`frames` holds the tables in memory that stand in for the training or validation files.

    `seed` draws a built-in problem's cases, or splits those of files. With None they are always the same.
    """
    splits = bool(section.name is None and section.holdout and not section.validation)
    training = _sheets("training", section, frames, None if splits else population)
    validation = _sheets("validation", section, frames, None)
    if not splits:
        check_errors_fit(population, sum(len(sheet.output.lines) for sheet in training))
    if section.training and not training:
        raise InputError(f"{section.training[-1]}: there are no cases in this file")
    sheets, reading = matched([*training, *validation]), None
    problem = _own(section, sheets) if section.name is None else built_in(section, section.name, seed)
    if sheets:
        problem, reading = _with_cases(problem, section, sheets, len(training), splits, seed)
    if section.error is not None:
        error = METRICS[section.error] if section.error in METRICS else plugins.function("error", section.error)
        if isinstance(error, Metric) and error not in (Metric.MATCH, _DEFAULT_METRICS.get(problem.kind)):
            raise InputError(f"problem.error: {section.error} does not suit {problem.kind} outputs")
        problem = replace(problem, error=error)
    if section.tolerance is not None:
        problem = replace(problem, tolerance=section.tolerance)
    # No output must cost more than any near miss, however large the answers are.
    largest = max((abs(answer) for answer in problem.cases.answers if isinstance(answer, int)), default=0)
    return replace(problem, missing_error=section.missing_error or max(10**6, 10 * largest)), reading


def _sheets(key: str, section: ProblemSection, frames: Mapping[str, Any], population: int | None) -> list[Roles]:
    if key in frames:
        return list(filter(None, [frame_sheet(f"problem.{key}", frames[key], section)]))
    return list(filter(None, (read_sheet(Path(name), section, population) for name in getattr(section, key) or ())))


def _own(section: ProblemSection, sheets: list[Roles]) -> Problem:
    """The problem that some sheets show, still without its cases."""
    if not section.training:
        raise InputError(f"problem: give problem.training, or a problem.name from {', '.join(RECIPES)}")
    outputs = [sheet.output for sheet in sheets]
    kind = cast(OutputKind, section.output or ("label" if section.labels else output_kind(outputs)))
    labels = (section.labels or labels_in(outputs)) if kind == "label" else ()
    types = tuple(map(input_type, sheets[0].inputs))
    none = Cases.of([], [], len(types))
    return Problem(none, none, kind, _DEFAULT_METRICS.get(kind, Metric.MATCH), labels, stated_types=types)


def _with_cases(
    problem: Problem, section: ProblemSection, sheets: list[Roles], trained: int, splits: bool, seed: int | None
) -> tuple[Problem, Reading]:
    """The first `trained` sheets replace the problem's training cases, and the others its validation cases."""
    stated = section.output is not None or section.name is not None
    if problem.kind == "list" and section.output is None:
        for sheet in sheets:
            refuse_doubtful_lists(sheet.output)
    inputs = np.concatenate([inputs_of(problem, sheet) for sheet in sheets])
    answers = np.concatenate([answers_of(problem, sheet, stated) for sheet in sheets])
    rows, lengths = Rows(inputs, answers), [len(sheet.output.lines) for sheet in sheets]
    if splits:
        edges = np.repeat([is_edge_file(sheet.output.source) for sheet in sheets], lengths)
        chosen = rows.split(edges, section.holdout, section.training_size, seed)
    else:
        chosen = np.split(np.arange(len(inputs)), [sum(lengths[:trained])])
    sets = {
        key: cases_of(problem, inputs[own], answers[own]) for key, own in zip(SETS, chosen, strict=True) if len(own)
    }
    conflicts, pair = rows.conflicts()
    reading = Reading(
        tuple(map(_source, sheets)),
        problem.kind,
        problem.labels,
        len(inputs),
        len(chosen[0]),
        len(chosen[1]),
        repeats=len(inputs) - len(rows.distinct) if splits else 0,
        conflicts=conflicts,
        conflict=" and ".join(_place(sheets, row) for row in pair),
        seen=int(np.isin(rows.groups[chosen[1]], rows.groups[chosen[0]]).sum()),
    )
    return replace(problem, **cast(Any, sets)), reading


def inputs_of(problem: Problem, sheet: Roles) -> Ints:
    if len(sheet.inputs) != problem.input_count:
        cause = f"its cases have {len(sheet.inputs)} input(s), but the problem has {problem.input_count}"
        raise InputError(f"{sheet.output.source}: {cause}")
    return np.column_stack(list(map(numbers_of, sheet.inputs, problem.input_types)))


def answers_of(problem: Problem, sheet: Roles, stated: bool) -> Array:
    if problem.kind == "list":
        return np.array(lists_of(sheet.output), object)
    return numbers_of(sheet.output, problem.kind, problem.labels, stated)


def cases_of(problem: Problem, inputs: Ints, answers: Array) -> Cases:
    return Cases(inputs, list(map(list_from if problem.kind == "list" else problem.decode, answers.tolist())))


def _source(sheet: Roles) -> Source:
    names = (tuple(column.name for column in part) for part in (sheet.inputs, [sheet.output], sheet.ignored))
    return Source(Path(sheet.output.source).name, *names)


def _place(sheets: Sequence[Roles], row: int) -> str:
    for output in (sheet.output for sheet in sheets):
        if row < len(output.lines):
            break
        row -= len(output.lines)
    return f"line {output.lines[row]}" + f" of {Path(output.source).name}" * (len(sheets) > 1)
