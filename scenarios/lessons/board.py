"""What a lesson's board shows: a few programs with their errors, a birth, and a selection taken case by case."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ...engine.evaluation import as_number, totals
from ...engine.generation import Generation
from ...engine.kernels.arrays import Array, Ints
from ..runs.run import Frame
from ..runs.summary import all_errors
from ..scenario import Scenario


class Row(NamedTuple):
    name: str
    program: Ints
    errors: list[float]
    """One for each training case."""
    total: float
    children: int


def _row(generation: Generation, errors: Array, index: int) -> Row:
    by_case = errors[index].reshape(-1, generation.width).sum(axis=1)
    total = as_number(totals(errors[index : index + 1])[0])
    return Row(str(index), generation.programs[index], by_case.tolist(), total, int(generation.children[index]))


def first_rows(scenario: Scenario, frame: Frame, most: int) -> list[Row]:
    errors = all_errors(scenario, frame.generation, frame.errors)
    return [_row(frame.generation, errors, index) for index in range(min(most, len(errors)))]


class Birth(NamedTuple):
    parent: Row
    child: Row


def best_child(scenario: Scenario, frame: Frame) -> Birth | None:
    """The program with the lowest total error, of those that differ from their first parent if any does."""
    now, before, parents = frame.generation, frame.previous, frame.generation.brood.parents[:, 0]
    if before is None or not len(born := np.flatnonzero(parents >= 0)):
        return None
    errors = all_errors(scenario, now, frame.errors)
    is_copy = now.programs.hashes[born] == before.programs.hashes[parents[born]]
    child = int(born[np.lexsort([totals(errors)[born], is_copy])[0]])
    return Birth(_row(before, all_errors(scenario, before), int(parents[child])), _row(now, errors, child))


class Cut(NamedTuple):
    case: int
    lowest: float
    margin: float
    survivors: list[int]


def cuts(errors: Array, order: Sequence[int], epsilon: bool = False) -> Iterator[Cut]:
    """Lexicase, in a given order of cases. It needs no kernel, so it can be shown while they compile."""
    pool = np.arange(len(errors))
    for case in order:
        lowest = errors[pool, case].min()
        margin = float(np.median(np.abs(errors[:, case] - np.median(errors[:, case])))) if epsilon else 0
        pool = pool[errors[pool, case] - lowest <= margin]
        yield Cut(case, lowest.item(), margin, pool.tolist())
