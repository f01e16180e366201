"""Settles whether a user's cases are to be met exactly, regressed or classified, and the types that follow from it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import cast

import numpy as np

from ...engine.errors import InputError, excerpt
from ...engine.problems.problem import Task
from ..formats.columns import Column
from ..schema.common import ProblemSection
from .kinds import Kinds, are_labels, fault_in, usual_form
from .labels import is_missing, typing_key
from .roles import INPUTS, Roles, is_named_as_input
from .values import array_of

MOST_CLASSES = 10
"""An output of more different whole numbers than this is taken for a quantity."""
MOST_CATEGORIES = 30

_NUMBERS = ("integer", "float")
_INPUTS = (*_NUMBERS, "boolean", "string")
_OUTPUTS = {"regression": _NUMBERS, "classification": (*_NUMBERS, "boolean", "label")}


def output_for(task: str | None, sheets: Sequence[Roles]) -> str:
    """The type that a stated task gives to an output of numbers, or else an empty string."""
    if task not in _OUTPUTS or usual_form([sheet.outputs[0] for sheet in sheets]) != "number":
        return ""
    return "float" if task == "regression" else "label"


def task_of(
    section: ProblemSection, sheets: Sequence[Roles], kinds: Kinds, stated: Sequence[str]
) -> tuple[Task, Kinds]:
    """`kinds` are the types that an exact problem would have, and `stated` those that the settings give."""
    *inputs, output = zip(*(sheet.used for sheet in sheets), strict=True)
    found = kinds
    if kinds.outputs == ("string",) and not stated[-1] and are_labels(output, False):
        found = kinds._replace(outputs=("label",))
    strings = [(it, given) for it, kind, given in zip(inputs, kinds.inputs, stated, strict=False) if kind == "string"]
    texts = [
        (columns, given) for columns, given in strings if not _are_categories(columns, bool(section.task and given))
    ]
    task = cast(Task, section.task) or _assumed(found, output, stated[-1], [given for _, given in texts])
    if task == "exact":
        return task, kinds
    _check_suits(task, sheets[0], found)
    if texts:
        raise texts[0][0][0].fault(
            f"holds ids or free text, not up to {MOST_CATEGORIES} categories that recur, so it cannot be fitted; "
            f'leave it out with {INPUTS}, or set problem.task = "exact"'
        )
    for columns in (columns for columns, given in strings if not given):
        _refuse_doubtful_categories(columns)
    kind = "float" if task == "regression" else "boolean" if found.outputs == ("boolean",) else "label"
    return task, Kinds(tuple("float" if it == "integer" else it for it in kinds.inputs), (kind,))


def _assumed(kinds: Kinds, output: Sequence[Column], stated: str, texts: Sequence[str]) -> Task:
    """`texts` has the stated type, or an empty string, of each input of free text."""
    kind, has_reals = kinds.outputs[0], "float" in kinds.inputs
    if not _could_be_fitted(kinds):
        return "exact"
    if not has_reals:
        return "regression" if kind == "float" and not texts else "exact"
    if any(texts):
        return "exact"
    return "regression" if kind in _NUMBERS and (stated == "float" or not _are_classes(output)) else "classification"


def _could_be_fitted(kinds: Kinds) -> bool:
    has_one_output = len(kinds.outputs) == 1 and kinds.outputs[0] in _OUTPUTS["classification"]
    return has_one_output and set(kinds.inputs) <= set(_INPUTS)


def _are_classes(columns: Sequence[Column]) -> bool:
    values = np.concatenate([array_of(column, "real") for column in columns])
    return not (values % 1).any() and np.abs(values).max() < 2**53 and len(np.unique(values)) <= MOST_CLASSES


def _are_categories(columns: Sequence[Column], need_not_recur: bool) -> bool:
    different = len(set(chain.from_iterable(column.cells for column in columns)))
    rows = sum(len(column.lines) for column in columns)
    return different <= MOST_CATEGORIES and (need_not_recur or 2 * different <= rows)


def _check_suits(task: Task, sheet: Roles, kinds: Kinds) -> None:
    if kinds.outputs[1:]:
        raise InputError(
            f"problem.task: a {task} has one output, but {sheet.source} has {len(kinds.outputs)}; "
            "choose one with problem.output_columns"
        )
    for column, kind in zip(sheet.used, kinds.all, strict=True):
        role, suited = ("input", _INPUTS) if column in sheet.inputs else ("output", _OUTPUTS[task])
        if kind not in suited:
            raise InputError(f"problem.task: {task} does not suit the {kind} {role} in {column} of {column.source}")


def advice_on(task: Task, sheet: Roles, kinds: Kinds, has_conflicts: bool) -> Iterator[str]:
    """Names a task that was assumed, unless it is exact and nothing suggests that a fit is wanted."""
    if task != "exact":
        yield f"The task is taken to be {task}; problem.task sets another."
        return
    kind, output = kinds.outputs[0], sheet.outputs[0]
    if not _could_be_fitted(kinds):
        return
    strings = [it for it, own in zip(sheet.inputs, kinds.inputs, strict=True) if own == "string"]
    if text := next((it for it in strings if not _are_categories([it], False)), None):
        if kind == "float" and len(strings) < len(sheet.inputs):
            yield f"The task is taken to be exact, as {text.name} holds free text; to fit the others, set {INPUTS}."
    elif has_conflicts or _look_measured(sheet):
        tasks = ["regression"] * (kind in _NUMBERS) + ["classification"] * (
            kind not in _NUMBERS or _are_classes([output])
        )
        keys = " or ".join(f'"{it}"' for it in tasks)
        cause = "" if has_conflicts else ", but these look like measurements"
        yield f"The task is taken to be exact{cause}; to come as near as possible, set problem.task = {keys}."


def _look_measured(sheet: Roles) -> bool:
    """Whether there are more inputs than a puzzle has, or the whole numbers were saved as floats."""
    if len(sheet.lines) < 30 or all(is_named_as_input(column) for column in sheet.inputs):
        return False
    varied = sum(len(set(column.start)) > 2 for column in sheet.inputs)
    return len(sheet.inputs) > 11 or varied > 5 or all(column.start[0].endswith(".0") for column in sheet.used)


def _refuse_doubtful_categories(columns: Sequence[Column]) -> None:
    """Those that stand for a missing value, or that may be another one mistyped."""
    keep = 'or make it a category with the type "string" in problem.types'
    spellings: dict[str, str] = {}
    for cell, _ in Counter(chain.from_iterable(column.cells for column in columns)).most_common():
        if not cell or is_missing(cell):
            cause = f"{excerpt(cell)} stands for a missing value" if cell else "the cell is empty"
            raise fault_in(columns, cell, f"{cause}; fill it in, take the row out, {keep}")
        if (usual := spellings.setdefault(typing_key(cell), cell)) != cell:
            raise fault_in(columns, cell, f"{excerpt(cell)} may stand for {excerpt(usual)}; spell it so, {keep}")
