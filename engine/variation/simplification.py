"""The simplifier of Zhan (2014): a hill climber that accepts a smaller program only if its errors are the same."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np

from ..assessment import Assessed, assess
from ..columns import columns_of_cases
from ..evaluation import Evaluator
from ..kernels.arrays import Floats, Ints, Mask
from ..kernels.jit import kernel
from ..kernels.rng import below, coin, new_stream, start, subkey, uniform
from ..population import Population

DISPLAY_STEPS = 1000
_MOST_AT_ONCE, _ERRORS_AT_ONCE = 64, 20_000
_SCREENING_CASES = 8

ErrorsOf = Callable[[Population], Floats]
Phase = Literal["random", "sweep"]


def _climb(programs: Population, errors: Floats, kept: Mask, errors_of: ErrorsOf) -> Mask:
    """One step for many programs at once: which of them may lose the codes that `kept` leaves out."""
    accepted: Mask = (errors_of(programs.keep(kept)) == errors).all(axis=1)
    return accepted


def simplify_genomes(evaluator: Evaluator, genomes: Population, errors: Floats, steps: int, key: int) -> Population:
    """The genetic operator. `errors` are the genomes' own, on all the training cases."""

    def errors_of(candidates: Population) -> Floats:
        return evaluator.errors(evaluator.express(candidates), evaluator.problem.training_cases)

    for step in range(steps):
        kept = evaluator.language.random_genome_cuts(genomes, subkey(key, step))
        accepted = _climb(genomes, errors, kept, errors_of)
        genomes = genomes.keep(kept | np.repeat(~accepted, genomes.lengths))
    return genomes


@dataclass(frozen=True, eq=False)
class Step:
    """One proposal: the positions in the original program that it would remove."""

    removed: Ints
    accepted: bool
    phase: Phase


@dataclass(frozen=True, eq=False)
class Simplification:
    original: Assessed
    simplified: Assessed
    """The smallest form; for a solution, the smallest form met that is still a solution."""
    kept: Mask
    """Which of the original's codes are in `simplified`."""
    smallest: Assessed
    """The last form reached, which may fail validation cases that the original passed."""
    steps: list[Step]


def simplify(
    evaluator: Evaluator,
    program: Ints,
    key: int,
    steps: int | None = None,
    guard_validation: bool = True,
    tolerance: float = 0.0,
) -> Simplification:
    """Simplify for display: `steps` random steps, or by default 1000 and then on until no single cut is accepted.

    With `guard_validation`, a program that solves both sets of cases is reported in a form that still does.
    A fitted program's errors may change, so long as their total grows by no more than the share `tolerance`.
    """
    language, original = evaluator.language, assess(evaluator, program)
    guarded = guard_validation and original.solves and bool(original.generalises)
    climber, total = _Climber(evaluator, program, guarded, tolerance), DISPLAY_STEPS if steps is None else steps
    # Few proposals are accepted, so ever more are tried at once until one is.
    step, width, widest = 0, 1, max(1, min(_MOST_AT_ONCE, _ERRORS_AT_ONCE // len(evaluator.problem.training)))
    while step < total:
        numbers = range(step, min(step + width, total))
        taken = climber.take_first([language.random_cuts(climber.current, subkey(key, it)) for it in numbers], "random")
        step, width = (step + width, min(2 * width, widest)) if taken is None else (step + taken + 1, 1)
    position = unchanged = 0
    while steps is None and unchanged < len(codes := climber.current.codes):
        taken = climber.take_first(list(language.single_cuts(codes, position % len(codes))), "sweep")
        position, unchanged = (position + 1, unchanged + 1) if taken is None else (position, 0)
    kept = np.zeros(len(program), np.bool_)
    kept[climber.reported] = True
    smallest = assess(evaluator, climber.current.codes)
    return Simplification(original, assess(evaluator, program[kept]), kept, smallest, climber.log)


class _Climber:
    """One program on its way down. Positions are those in the original."""

    def __init__(self, evaluator: Evaluator, program: Ints, guarded: bool, tolerance: float) -> None:
        self.current = Population.of([program])
        self.reported = self._positions = np.arange(len(program))
        self.log: list[Step] = []
        self._evaluator, self._guarded = evaluator, guarded
        problem = evaluator.problem
        self._errors = self._errors_of(self.current, cases := problem.training_cases)
        # Typed runs are costly, and a few cases are enough to reject most proposals.
        self._screen = (
            cases if problem.is_plain or problem.is_fitted else cases[:: -(-len(cases) // _SCREENING_CASES)].copy()
        )
        self._screen_errors = self._errors[:, columns_of_cases(self._screen, problem.width)]
        self._most, self._solves = self._errors.sum() * (1 + tolerance), evaluator.solves(self._errors)[0]
        self._verdicts: dict[bytes, bool] = {}  # a small program meets the same few proposals again and again

    def take_first(self, proposals: list[Mask], phase: Phase) -> int | None:
        """Take the first proposal that leaves the errors as they are, and give its index. Later ones do not count."""
        if untried := {kept.tobytes(): kept for kept in proposals if kept.tobytes() not in self._verdicts}:
            copies = Population.of([self.current.codes] * len(untried))
            accepted = self._screened(copies, np.concatenate(list(untried.values())))
            self._verdicts.update(zip(untried, accepted.tolist(), strict=True))
        for index, kept in enumerate(proposals):
            if len(removed := self._positions[~kept]):
                self._verdicts[kept.tobytes()] = self._verdicts[kept.tobytes()] and self._holds_beyond_screen(kept)
                self.log.append(Step(removed, self._verdicts[kept.tobytes()], phase))
                if self.log[-1].accepted:
                    self._shrink(kept)
                    return index
        return None

    def _screened(self, copies: Population, kept: Mask) -> Mask:
        errors_of = partial(self._errors_of, cases=self._screen)
        if not self._evaluator.problem.is_fitted:
            return _climb(copies, self._screen_errors, kept, errors_of)
        errors = errors_of(copies.keep(kept))
        return self._evaluator.solves(errors) if self._solves else errors.sum(axis=1) <= self._most

    def _holds_beyond_screen(self, kept: Mask) -> bool:
        cases = self._evaluator.problem.training_cases
        errors_of = partial(self._errors_of, cases=cases)
        return len(cases) == len(self._screen) or bool(_climb(self.current, self._errors, kept, errors_of)[0])

    def _shrink(self, kept: Mask) -> None:
        self.current, self._positions, self._verdicts = self.current.keep(kept), self._positions[kept], {}
        validation = self._evaluator.problem.validation_cases
        if not self._guarded or self._evaluator.solves(self._evaluator.errors(self.current, validation))[0]:
            self.reported = self._positions

    def _errors_of(self, programs: Population, cases: Ints) -> Floats:
        return self._evaluator.errors(programs, cases)


@kernel
def random_flat_cuts(offsets: Ints, key: int) -> Mask:
    """Delete one or two codes (probability 0.8), or else a run of them, but never the last one left."""
    stream, kept = new_stream(), np.ones(offsets[-1], np.bool_)
    for program in range(len(offsets) - 1):
        start(stream, key, program)
        own = kept[offsets[program] : offsets[program + 1]]
        if len(own) < 2:
            continue
        first = below(stream, len(own))
        if uniform(stream) < 0.8:
            own[first] = False
            if len(own) > 2 and coin(stream):
                own[(first + 1 + below(stream, len(own) - 1)) % len(own)] = False
        else:
            other = below(stream, len(own))
            for index in range(min(first, other), max(first, other) + 1):
                own[index] = index == other and abs(first - other) == len(own) - 1
    return kept
