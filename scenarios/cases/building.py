"""Makes the problem that a `[problem]` table describes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

import numpy as np

from ...engine.errors import InputError
from ...engine.problems import RECIPES
from ...engine.problems.problem import Cases, Metric, OutputKind, Problem
from .. import plugins
from ..schema.common import METRICS, ProblemSection, check_errors_fit
from .answers import answers_of, labels_of, output_kind
from .matching import matched
from .sheets import Sheet, frame_sheet, read_sheet
from .sources import SETS, Sources, is_edge_file

MOST_HELD_OUT = 10_000
_DEFAULT_METRICS = {"integer": Metric.DIFFERENCE, "list": Metric.LEVENSHTEIN}


def build_problem(section: ProblemSection, frames: Mapping[str, Any], population: int) -> tuple[Problem, Sources]:
    """`frames` holds the DataFrames that stand in for the training or validation files."""
    splits = section.name is None and section.holdout and not section.validation
    most = 2 * (section.training_size + MOST_HELD_OUT) if splits else None
    trained_by = {} if splits else {"training": population}
    training, validation = (
        [frame_sheet(f"problem.{key}", frames[key])]
        if key in frames
        else [read_sheet(Path(name), most, trained_by.get(key)) for name in getattr(section, key) or ()]
        for key in SETS
    )
    if not splits:
        check_errors_fit(population, sum(len(sheet.outputs) for sheet in training))
    sheets = matched([*training, *validation])
    training, validation = sheets[: len(training)], sheets[len(training) :]
    if section.name is not None:
        problem = _built_in(section, training, validation)
    elif training:
        problem = _own(section, training, validation)
    else:
        raise InputError(f"problem: give problem.training, or a problem.name from {', '.join(RECIPES)}")
    if section.error is not None:
        error = METRICS[section.error] if section.error in METRICS else plugins.function("error", section.error)
        if isinstance(error, Metric) and error not in (Metric.MATCH, _DEFAULT_METRICS.get(problem.kind)):
            raise InputError(f"problem.error: {section.error} does not suit {problem.kind} outputs")
        problem = replace(problem, error=error)
    # No output must cost more than any near miss, however large the answers are.
    largest = max((abs(answer) for answer in problem.cases.answers if isinstance(answer, int)), default=0)
    problem = replace(problem, missing_error=section.missing_error or max(10**6, 10 * largest))
    return problem, {sheet.name: sheet.headings for sheet in sheets if sheet.outputs}


def _built_in(section: ProblemSection, training: list[Sheet], validation: list[Sheet]) -> Problem:
    assert section.name is not None
    recipe = RECIPES[section.name]
    if section.output not in (None, recipe.kind) or section.labels not in (None, recipe.labels):
        raise InputError(
            f"problem.output: {section.name} has its own kind of output; leave out problem.name to change it"
        )
    own_training, own_validation = recipe.cases()
    width = own_training.inputs.shape[1]
    return Problem(
        _filled(_cases(training, width, recipe.kind, recipe.labels), training) if training else own_training,
        _cases(validation, width, recipe.kind, recipe.labels) if validation else own_validation,
        recipe.kind,
        recipe.metric,
        recipe.labels,
        answer=recipe.answer,
    )


def _own(section: ProblemSection, training: list[Sheet], validation: list[Sheet]) -> Problem:
    sheets = [sheet for sheet in (*training, *validation) if sheet.outputs]
    if not any(sheet.outputs for sheet in training):
        raise InputError(f"{training[-1].name}: there are no cases in this file")
    kind = cast(OutputKind, section.output or ("label" if section.labels else output_kind(sheets)))
    labels = (section.labels or labels_of(sheets)) if kind == "label" else ()
    width = sheets[0].width
    cases, held_out = _cases(training, width, kind, labels), _cases(validation, width, kind, labels)
    if not validation and section.holdout:
        edges = np.repeat([is_edge_file(sheet.name) for sheet in training], [len(sheet.outputs) for sheet in training])
        cases, held_out = (cases.take(rows) for rows in _split(cases, edges, section.holdout, section.training_size))
    return Problem(cases, held_out, kind, _DEFAULT_METRICS.get(kind, Metric.MATCH), labels)


def _filled(cases: Cases, sheets: Sequence[Sheet]) -> Cases:
    if not len(cases):
        raise InputError(f"{sheets[-1].name}: there are no cases in this file")
    return cases


def _cases(sheets: Sequence[Sheet], width: int, kind: OutputKind, labels: Sequence[str]) -> Cases:
    for sheet in sheets:
        if sheet.outputs and sheet.width != width:
            raise InputError(f"{sheet.name}: its cases have {sheet.width} input(s), but the problem has {width}")
    inputs = np.concatenate([np.empty((0, width), np.int64), *(sheet.inputs for sheet in sheets if sheet.outputs)])
    return Cases(
        np.ascontiguousarray(inputs), [answer for sheet in sheets for answer in answers_of(sheet, kind, labels)]
    )


def _split(cases: Cases, edges: Any, holdout: float, training_size: int) -> tuple[Any, Any]:
    """The rows to train on and to hold out: the same for every seed, with equal inputs on one side.

    Edge cases are always trained on, as the benchmark suite prescribes.
    """
    groups = np.unique(cases.inputs, axis=0, return_inverse=True)[1].ravel()
    order = np.random.RandomState(2019).permutation(groups.max() + 1)
    order[groups[edges]] = -1
    rows = np.argsort(order[groups], kind="stable")
    wanted = min(len(rows) - int(holdout * len(rows) + 1e-9), training_size)
    ranks = order[groups[rows]]
    cut = int(np.searchsorted(ranks, ranks[max(wanted, 1) - 1], side="right"))
    return np.sort(rows[:cut]), np.sort(rows[cut : cut + MOST_HELD_OUT])
