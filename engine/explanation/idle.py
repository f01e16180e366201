"""Idle code: what can give way, all at once, to no-ops of one step each, with no change in any case's output."""

from collections.abc import Callable, Iterator
from itertools import batched

import numpy as np

from ..evaluation import Evaluator, behaviours_differ
from ..kernels.arrays import Ints, Mask
from ..language import Language
from ..linear.instructions import GENERAL, Op
from ..linear.language import Linear
from ..linear.listing import listing
from ..population import Population
from ..push.instructions import CLOSE, OPEN, ROWS, token

_NO_OPS = {
    "push": token(ROWS["exec_noop"]),
    "linear": [each.name for each in GENERAL].index("CopyMem"),  # with equal tags, so onto itself
}
_PROBES, _AT_ONCE = 16, 32


def idle_code(evaluator: Evaluator, program: Ints, is_late: Callable[[], bool]) -> Mask:
    """Which codes are idle on the training and validation cases. Of two that stand in for each other, only one is.

    A search that `is_late` ends, and what it has found by then is still idle.
    """
    search, before = _Search(evaluator, program, is_late), -1
    while before < (before := int(search.idle.sum())):
        for groups in batched(_groups(evaluator.language, program, search.idle), _AT_ONCE, strict=False):
            if is_late():
                return search.idle
            search.take(list(groups))
    return search.idle


def same_outputs(first: Evaluator, program: Ints, second: Evaluator, other: Ints) -> bool:
    cases = first.problem.all_cases
    return not behaviours_differ(_behaviours(first, [program], cases), _behaviours(second, [other], cases)).any()


def _behaviours(evaluator: Evaluator, programs: list[Ints], cases: Ints) -> np.ndarray:
    return evaluator.behaviours(Population.of(programs), cases, np.arange(len(programs)))


class _Search:
    """Groups of codes are tried on a few cases each, and those that pass are then tried together on all."""

    def __init__(self, evaluator: Evaluator, program: Ints, is_late: Callable[[], bool]) -> None:
        self.idle = np.zeros(len(program), np.bool_)
        self._evaluator, self._program, self._cases = evaluator, program, evaluator.problem.all_cases
        self._wanted = _behaviours(evaluator, [program], self._cases)[0]
        self._probes = self._cases[:: -(-len(self._cases) // _PROBES)].copy()  # a strided view would need new kernels
        self._is_late = is_late

    def take(self, groups: list[Ints]) -> None:
        groups = [group for group in groups if not self.idle[group].all()]
        if not groups or self._is_late():
            return
        fails = self._changes(groups, self._probes).any(axis=1)
        if not (groups := [group for group, failed in zip(groups, fails, strict=True) if not failed]):
            return
        joined = np.concatenate(groups)
        if not self._changes([joined], self._probes).any():
            changed = self._cases[self._changes([joined], self._cases)[0]]
            if not len(changed):
                self.idle[joined] = True
                return
            self._probes = np.append(self._probes, changed[0])
        if len(groups) > 1:
            self.take(groups[: len(groups) // 2])
            self.take(groups[len(groups) // 2 :])

    def _changes(self, groups: list[Ints], cases: Ints) -> Mask:
        """[group, case]: whether the output changes once that group is idle too."""
        no_op = _NO_OPS[self._evaluator.language.name]
        programs = [np.where(self.idle, no_op, self._program) for _ in groups]
        for program, group in zip(programs, groups, strict=True):
            program[group] = no_op
        return behaviours_differ(_behaviours(self._evaluator, programs, cases), self._wanted[cases])


def _groups(language: Language, program: Ints, idle: Mask) -> Iterator[Ints]:
    """The positions that might be idle together, with whole blocks first."""
    return _linear_groups(language, program) if isinstance(language, Linear) else _push_groups(program, idle)


def _push_groups(program: Ints, idle: Mask) -> Iterator[Ints]:
    is_atom, opened = (program != OPEN) & (program != CLOSE), []
    for position, code in enumerate(program.tolist()):
        if code == OPEN:
            opened.append(position)
        elif code == CLOSE:
            start = opened.pop()
            yield start + np.flatnonzero(is_atom[start:position])
    for length in (1, 2, 3):  # an instruction may go only with its arguments
        atoms = np.flatnonzero(is_atom & ~idle)
        yield from (atoms[start : start + length] for start in range(len(atoms) - length + 1))


def _linear_groups(language: Linear, program: Ints) -> Iterator[Ints]:
    """A module's head goes only with its body, and an opener only with its end, so that what is left reads true."""
    lines = [line for line in listing(program, language.instructions) if not line.instruction.is_fit]
    positions, structure = np.array([line.position for line in lines], np.int64), set[int]()
    for start, line in enumerate(lines):
        is_opener = Op.IF <= line.instruction.op <= Op.FOREACH
        if is_opener or line.instruction.op == Op.MODULE:
            end = next((at for at in range(start + 1, len(lines)) if lines[at].depth <= line.depth), len(lines))
            is_closed = is_opener and end < len(lines) and lines[end].depth == line.depth
            frame = [start, end] if is_closed else [start]
            structure.update(frame)
            yield positions[start : end + is_closed]
            if is_opener:
                yield positions[frame]
    yield from (positions[at : at + 1] for at in range(len(lines)) if at not in structure)
