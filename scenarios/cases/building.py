"""Makes the problem that a `[problem]` table describes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, cast

import numpy as np

from ...engine.errors import InputError, unknown
from ...engine.kernels.arrays import Array, Ints
from ...engine.problems.draws import shuffler
from ...engine.problems.problem import Cases, Metric, Problem, Task
from ..formats.tables import looks_numeric
from ..schema.common import FITTED_TRAINING_SIZE, ProblemSection, check_errors_fit
from .built_in import built_in
from .errors import with_error
from .kinds import Kinds, doubts_about, kinds_in, refuse_doubtful_lists, stated_kinds, usual_form
from .labels import labels_in, number_labels
from .numbers import real_from
from .reading import Reading, Source
from .roles import Roles, numbered_names
from .sheets import frame_sheet, matched, read_sheet
from .sources import SETS, suite_half
from .splitting import MOST_HELD_OUT, Rows
from .suite_files import file_kinds, has_suite_header, is_in_suite, problem_named_by, unescaped
from .tasks import advice_on, output_for, task_of
from .values import TEXTS, array_of, cases_of, kind_to_read

MAX_CHARACTERS = 10_000_000


class _Sheets(NamedTuple):
    all: list[Roles]
    trained: int
    """How many of them, from the first, are those of `problem.training`."""


def build_problem(
    section: ProblemSection, frames: Mapping[str, Any], population: int, seed: int | None = None
) -> tuple[Problem, Reading | None]:
    """`frames` holds the tables in memory that stand in for the training or validation files.

    `seed` draws a built-in problem's cases, or splits those of files. With None they are always the same.
    """
    if section.name is not None:
        problem, name = built_in(section, section.name, seed), cast(str | None, section.name)
        kinds = Kinds(problem.input_types, problem.kinds)
        sheets = _read(section, frames, population, kinds)
        _check_built_in(section, sheets.all, kinds)
    elif section.training:
        sheets, kinds, name, task = _own(section, frames, population)
        problem = _empty_problem(section, sheets.all, kinds, task)
    else:
        raise InputError("problem: give problem.training, or a problem.name; `lexiscope list` shows the built-in ones")
    reading = None
    if sheets.all:
        problem, reading = _with_cases(problem, section, sheets, name, seed)
    return with_error(problem, section), reading


def _splits(section: ProblemSection) -> bool:
    return bool(section.name is None and section.holdout and not section.validation)


def _samples(section: ProblemSection, files: Sequence[str] | None) -> bool:
    """Whether a suite's problem may take only some of the rows, as one file is the suite's pool of random cases."""
    return is_in_suite(section.name) and any(suite_half(file)[1] == "random" for file in files or ())


def _read(section: ProblemSection, frames: Mapping[str, Any], population: int, kinds: Kinds | None) -> _Sheets:
    """Until the `kinds` are known, cells are trimmed."""
    uses_all = not (_splits(section) or _samples(section, section.training))
    verbatim, blank_rows = bool(kinds and kinds.has_text), kinds is not None and set(kinds.all) <= set(TEXTS)

    def sheets(key: str, most: int | None) -> list[Roles]:
        if key in frames:
            return list(filter(None, [frame_sheet(f"problem.{key}", frames[key], section)]))
        paths = map(Path, getattr(section, key) or ())
        return list(filter(None, (read_sheet(path, section, most, verbatim, blank_rows) for path in paths)))

    training, validation = sheets("training", population if uses_all else None), sheets("validation", None)
    if uses_all:
        check_errors_fit(population, sum(len(sheet.lines) for sheet in training))
    if section.training and not training:
        raise InputError(f"{section.training[-1]}: there are no cases in this file")
    return _Sheets(matched([*training, *validation]), len(training))


def _own(
    section: ProblemSection, frames: Mapping[str, Any], population: int
) -> tuple[_Sheets, Kinds, str | None, Task]:
    """The sheets, their types, the name of the suite's problem if they are its files, and the task."""
    name = problem_named_by(section.training or ())
    assumed = file_kinds(name) if name else None
    sheets = _read(section, frames, population, assumed)
    if assumed and not has_suite_header(sheets.all[0], assumed):
        name, assumed, sheets = None, None, _read(section, frames, population, None)
    first = sheets.all[0]
    _check_counts(sheets.all, len(first.inputs), len(first.outputs))
    defaults = list(assumed.all) if assumed else [""] * len(first.used)
    if section.output or section.labels:
        defaults[len(first.inputs) :] = [section.output or ""] * len(first.outputs)
    known = [stated or default for stated, default in zip(stated_kinds(section, sheets.all), defaults, strict=True)]
    by_task = [*known[:-1], known[-1] or output_for(section.task, sheets.all)]
    task: Task = "exact"
    kinds = kinds_in(sheets.all, by_task, bool(section.labels))
    if section.task != "exact" and (section.task or not name):
        task, kinds = task_of(section, sheets.all, kinds, known)
    if task == "exact" and kinds.has_text and not all(sheet.table.is_verbatim for sheet in sheets.all):
        sheets = _read(section, frames, population, kinds)
        kinds = kinds_in(sheets.all, [*kinds.inputs, *known[len(kinds.inputs) :]], bool(section.labels))
    return sheets, kinds, name, task


def _check_counts(sheets: Sequence[Roles], inputs: int, outputs: int) -> None:
    for sheet in sheets:
        sheet.check_counts(inputs, outputs)


def _check_built_in(section: ProblemSection, sheets: Sequence[Roles], kinds: Kinds) -> None:
    _check_counts(sheets, *map(len, kinds))
    names, types = numbered_names(*map(len, kinds)), section.types or {}
    if not sheets and (odd := next((name for name in types if name not in names), None)):
        raise InputError(f"problem.types: {unknown('column', odd, names)}")
    stated = stated_kinds(section, sheets) if sheets else [types.get(name, "") for name in names]
    for name, own, given in zip(names, kinds.all, stated, strict=True):
        if given not in ("", own):
            raise InputError(f"problem.types: {name} of {section.name} is {own}; leave out problem.name to change it")


def _empty_problem(section: ProblemSection, sheets: Sequence[Roles], kinds: Kinds, task: Task) -> Problem:
    """Still without its cases and its error function."""
    labelled = [
        it for sheet in sheets for it, kind in zip(sheet.outputs, kinds.outputs, strict=True) if kind == "label"
    ]
    labels = section.labels if labelled else ()
    if labels is None:
        # A word among numbers is a mistake, unless the settings or the table say that the column holds words.
        are_words = "label" in (section.output, *(section.types or {}).values()) or labelled[0].stated == {str}
        are_numbers = task != "exact" and usual_form(labelled) == "number"
        if are_numbers and are_words:
            are_numbers = all(looks_numeric(cell) for column in labelled for cell in set(column.cells))
        labels = number_labels(labelled, real_from) if are_numbers else labels_in(labelled)
    none, (types, outputs) = Cases.of([], [], kinds.inputs), cast(Any, kinds)
    return Problem(
        none, none, outputs[0], Metric.MATCH, labels, stated_types=types, further_kinds=outputs[1:], task=task
    )


def _with_cases(
    problem: Problem, section: ProblemSection, sheets: _Sheets, name: str | None, seed: int | None
) -> tuple[Problem, Reading]:
    """The sheets' cases replace the problem's. `name` is that of the built-in problem whose files they are."""
    count, kinds = problem.input_count, Kinds(problem.input_types, problem.kinds)
    given = stated_kinds(section, sheets.all)
    stated = [bool(it or (place >= count and (section.output or section.name))) for place, it in enumerate(given)]
    if doubt := next((sheet.table.doubt for sheet in sheets.all if sheet.table.doubt), None):
        raise InputError(doubt)
    arrays = []
    for place, kind in enumerate(kinds.all):
        columns = [unescaped(sheet.used[place], kind, name) for sheet in sheets.all]
        if kind == "list" and not (given[place] or section.output):
            refuse_doubtful_lists(columns)
        read = kind_to_read(problem, kind, columns)
        arrays.append(np.concatenate([array_of(it, read, problem.labels, stated[place]) for it in columns]))
    rows = Rows(arrays[:count], arrays[count:])
    chosen, is_split = _chosen(problem, section, sheets, rows, seed)
    _check_texts([it for it, kind in zip(arrays, kinds.all, strict=True) if kind != "list"], np.concatenate(chosen))
    sets = {
        key: cases_of(problem, [it[own] for it in arrays[:count]], [it[own] for it in arrays[count:]])
        for key, own in zip(SETS, chosen, strict=True)
        if len(own)
    }
    conflicts, pair = rows.conflicts()
    reading = Reading(
        tuple(map(_source, sheets.all)),
        kinds.all,
        problem.labels,
        len(rows.groups),
        len(chosen[0]),
        len(chosen[1]),
        repeats=len(rows.groups) - len(rows.distinct) if is_split else 0,
        task=problem.task,
        advice=() if section.task or name else tuple(advice_on(problem.task, sheets.all[0], kinds, bool(conflicts))),
        conflicts=conflicts,
        conflict=" and ".join(_place(sheets.all, row) for row in pair),
        seen=int(np.isin(rows.groups[chosen[1]], rows.groups[chosen[0]]).sum()),
        doubts=() if name else tuple(dict.fromkeys(doubts_about(sheets.all, kinds, given))),
    )
    return replace(problem, **cast(Any, sets)), reading


def _check_texts(arrays: Sequence[Array], rows: Ints) -> None:
    if sum(sum(map(len, it[rows].tolist())) for it in arrays if it.dtype == object) > MAX_CHARACTERS:
        raise InputError(
            f"problem: the strings and vectors of its {len(rows):,} training and validation cases are over the limit "
            f"of {MAX_CHARACTERS:,} characters; use fewer cases"
        )


def _chosen(
    problem: Problem, section: ProblemSection, sheets: _Sheets, rows: Rows, seed: int | None
) -> tuple[list[Ints], bool]:
    """The rows to train on and those to hold out, and whether repeats were left out."""
    lengths = [len(sheet.lines) for sheet in sheets.all]
    edges = np.repeat([suite_half(sheet.source)[1] == "edge" for sheet in sheets.all], lengths)
    if _splits(section) and problem.is_fitted:
        size = section.training_size if "training_size" in section.model_fields_set else FITTED_TRAINING_SIZE
        return rows.split_evidence(section.holdout, size, seed, problem.task == "classification"), False
    if _splits(section):
        return rows.split(edges, section.holdout, section.training_size, seed), True
    is_pool = len(section.training or ()) > 1 or sum(lengths) > MOST_HELD_OUT
    if _samples(section, section.training) and is_pool and not section.validation:
        return rows.split(edges, 0, len(problem.training), seed, len(problem.validation)), True
    training, validation = np.split(np.arange(sum(lengths)), [sum(lengths[: sheets.trained])])
    if _samples(section, section.validation) and len(validation) > MOST_HELD_OUT:
        validation = np.sort(shuffler(seed).permutation(validation)[: len(problem.validation)])
    return [training, validation], False


def _source(sheet: Roles) -> Source:
    return Source(Path(sheet.source).name, *(tuple(column.name for column in part) for part in sheet))


def _place(sheets: Sequence[Roles], row: int) -> str:
    for sheet in sheets:
        if row < len(sheet.lines):
            break
        row -= len(sheet.lines)
    return f"line {sheet.lines[row]}" + f" of {Path(sheet.source).name}" * (len(sheets) > 1)
