"""A program's outputs for inputs that have no answers."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from ..engine.evaluation import Evaluator
from ..engine.kernels.arrays import Array, Ints
from ..engine.problems.problem import Cases, Output, Problem
from .formats.tables import as_text, csv_text

_WHOLE = re.compile(r"(0|-?[1-9][0-9]{0,17})(?:[.,]0+)?")


def outputs_for(evaluator: Evaluator, program: Ints, blocks: Iterable[Array]) -> list[Output]:
    """An output for each row of the blocks, with None where the program gives none."""
    problem, outputs = evaluator.problem, list[Any]()
    for inputs in blocks:
        asked = replace(problem, training=Cases(inputs, [None] * len(inputs)), validation=Cases(inputs[:0], []))
        outputs += replace(evaluator, problem=asked).outputs(program, asked.training_cases)
    return _with_numbered_labels(problem, outputs)


def _with_numbered_labels(problem: Problem, outputs: list[Any]) -> list[Output]:
    """Labels are text to the engine, but a file's classes 0, 1 and 2 should come back as they were."""
    numbers = {label: int(match[1]) for label in problem.labels if (match := _WHOLE.fullmatch(label))}
    if not numbers or len({*numbers.values()}) < len(problem.labels):
        return outputs
    if not problem.further_kinds:
        return list(map(numbers.get, outputs))
    return [
        tuple(numbers.get(value) if kind == "label" else value for value, kind in zip(row, problem.kinds, strict=True))
        for row in outputs
    ]


def outputs_csv(names: Sequence[str], outputs: Sequence[Any]) -> str:
    """A column for each output, spelled as in a case file. No output leaves the cell empty."""
    columns = zip(*outputs, strict=True) if len(names) > 1 else [outputs]
    return csv_text([map(as_text, names)]) + csv_text(zip(*(map(_cell, it) for it in columns), strict=True))


def _cell(value: Output) -> Any:
    if isinstance(value, str):
        return as_text(value)
    return json.dumps(value) if isinstance(value, list | bool) else value
