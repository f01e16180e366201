"""Follows one input through a Push program."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial, reduce
from typing import NamedTuple

from ....evaluation import Evaluator
from ....kernels.arrays import Ints
from ....problems.problem import Problem
from ....problems.values import LONGEST, TYPES
from ....push.language import Push
from ....push.operations import Stack
from ....push.outcomes import MOST_CHARACTERS, sources_of
from ..expressions import NONE, UNFOLLOWED, Expression, Operation, constant
from ..operations import ADD, INTEGER, LESS, MULTIPLY
from ..paths import Declined, Tracer, Trail
from .code import FIRST_SLOT, PLACES, PRINTED, TEXT, Atom, Item, changes_of, item_of, mask_of
from .labels import label_of
from .loops import summary_of
from .machine import Machine, Setting, Unknown
from .sequences import is_longer

_CHARACTERS = Operation("characters", "len({0}) + sum(map(len, {0}))", "integer")
_FEW_PASSES, _MOST_STEPS = 3, 50_000
_STEPS_FOR_A_LOOP = 100
"""Turning a loop into a `for` takes about as long as so many steps."""


class Manner(NamedTuple):
    """One way to trace. Each is faithful, but which gives a source depends on the program."""

    is_loose: bool
    first_passes: int | None
    """How many passes of a loop are written out before the `for`, as they may lack arguments. None for all."""


MANNERS = Manner(True, 0), Manner(False, 0), Manner(True, 1), Manner(False, 1), Manner(False, None)


class _Cut(Exception):
    """A limit may have been met, which a `for` cannot show."""


@dataclass
class _Budget:
    """One manner's, for all the paths."""

    steps: int = _MOST_STEPS

    def spend(self, steps: int) -> None:
        self.steps -= steps
        if self.steps < 0:
            raise Declined(f"following its paths takes more than {_MOST_STEPS:,} steps")


def push_tracers(evaluator: Evaluator, program: Ints) -> Iterator[Tracer]:
    push = evaluator.language
    assert isinstance(push, Push)
    item = item_of(program, push)
    return (partial(_trace, evaluator.problem, push, item, manner, _Budget()) for manner in MANNERS)


def _trace(
    problem: Problem, push: Push, program: Item, manner: Manner, budget: _Budget, trail: Trail
) -> Sequence[Expression]:
    sources = sources_of(problem).tolist()
    places = [place if slot < 0 else FIRST_SLOT + slot for place, slot, *_ in sources]
    slot_types = {FIRST_SLOT + slot: TYPES[place] for place, slot, *_ in sources if slot >= 0}
    setting = Setting(trail.inputs, push.rules.max_points, slot_types, manner.is_loose, manner.first_passes is not None)
    machine = Machine(setting, trail.decide, [[] for _ in PLACES], [program])
    machine.stacks[Stack.INTEGER] = list(map(INTEGER, trail.inputs[: push.rules.preloaded]))
    machine.stacks[TEXT], machine.stacks[PRINTED] = [constant("")], [constant([], "vector_integer")]
    try:
        machine = _Run(machine, places, push.step_limit, manner.first_passes, budget).finish()
        return [_output(machine, place, kind, problem) for place, kind in zip(places, problem.kinds, strict=True)]
    except _Cut:
        return [UNFOLLOWED]
    except Unknown:
        raise Declined("what it gives depends on how many items a loop or a copy leaves on a stack") from None


def _output(machine: Machine, place: int, kind: str, problem: Problem) -> Expression:
    if not machine.stacks[place]:
        if place in machine.open:
            raise Unknown
        return NONE
    value = machine.stacks[place][-1]
    if kind == "vector_string" and machine.holds(LESS(constant(MOST_CHARACTERS), _CHARACTERS(value))):
        return NONE
    return label_of(value, problem.labels, machine.holds) if kind == "label" else value


@dataclass
class _Run:
    machine: Machine
    places: list[int]
    """Of the outputs."""
    step_limit: int
    first_passes: int | None
    budget: _Budget
    steps: int = 0
    """Those of `loops` are not among them."""
    loops: list[tuple[Expression, int]] = field(default_factory=list)
    """The passes of each `for` so far, and the most steps in one."""
    entries: Counter[Item] = field(default_factory=Counter)
    """How many passes of each body have begun."""

    def finish(self) -> Machine:
        """Run until the outputs cannot change. All steps up to their last change must be within the limit."""
        outputs, needed, tops, threat = mask_of(self.places), (0, 0), self._tops(), 0
        while (code := self.machine.code) and self.steps < self.step_limit:
            item = code[-1]
            self.budget.spend(1)
            # `threat` is the place of an item that could change an output. Looking anew at each step would be slow.
            if threat >= len(code) or not changes_of(code[threat]) & outputs:
                threat = next((at for at in reversed(range(len(code))) if changes_of(code[at]) & outputs), -1)
                if threat < 0:
                    break
            may_change = isinstance(item, Atom) and len(code) > 1 and (item.changes | changes_of(code[-2])) & outputs
            if not (is_loop := self._run_whole_loop()):
                self.machine.step()
                self.steps += 1
            if (is_loop and may_change) or tops != self._tops():
                needed, tops = (self.steps, len(self.loops)), self._tops()
        self._require_time(needed[0], self.loops[: needed[1]])
        if self.machine.setting.assumes_room and self.machine.holds(is_longer(self.machine.stacks[TEXT][0], LONGEST)):
            raise _Cut
        return self.machine

    def _tops(self) -> list[object]:
        return [self.machine.stacks[place][-1:] or place in self.machine.open for place in self.places]

    def _run_whole_loop(self) -> bool:
        machine = self.machine
        if self.first_passes is None or not machine.loop_arguments():
            return False
        self.entries[body := machine.code[-2]] += 1
        if not self.first_passes < self.entries[body] <= self.first_passes + 2:
            return False
        self.budget.spend(_STEPS_FOR_A_LOOP)
        try:
            summary = summary_of(machine, self.step_limit, self.steps + len(self.loops))
        except Unknown:
            return False
        passes, steps = summary.passes, int(summary.steps.high)
        if passes.is_constant:
            # Writing the passes out loses nothing, so a `for` must lose nothing either.
            end = self.steps + passes.detail * steps - summary.spared
            is_exact = summary.steps.low == steps and summary.after.open == machine.open and end <= self.step_limit
            if not is_exact or passes.detail <= _FEW_PASSES:
                return False
            self.machine, self.steps = summary.after, end
        else:
            self.machine = summary.after
            self.loops.append((passes, steps))
            self._require_time(self.steps, self.loops)
        del self.entries[body]
        return True

    def _require_time(self, steps: int, loops: list[tuple[Expression, int]]) -> None:
        # A loop over nothing still takes a step.
        spare = self.step_limit - steps - len(loops)
        if len(loops) == 1:
            is_late = LESS(constant(spare // loops[0][1]), loops[0][0])
        elif loops:
            is_late = LESS(constant(spare), reduce(ADD, (MULTIPLY(constant(each), passes) for passes, each in loops)))
        if loops and self.machine.holds(is_late):
            raise _Cut
