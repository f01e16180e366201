"""The simplifier of Zhan (2014): a hill climber that accepts a smaller program only if its errors are the same."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from .arrays import Floats, Ints, Mask
from .evaluation import Evaluator, plain, totals
from .population import Population
from .randomness import subkey

DISPLAY_STEPS = 1000

ErrorsOf = Callable[[Population], Floats]


def _climb(programs: Population, errors: Floats, kept: Mask, errors_of: ErrorsOf) -> Mask:
    """One step for many programs at once: which of them may lose the codes that `kept` leaves out."""
    accepted: Mask = (errors_of(programs.keep(kept)) == errors).all(axis=1)
    return accepted


def simplify_genomes(evaluator: Evaluator, genomes: Population, errors: Floats, steps: int, key: int) -> Population:
    """The genetic operator. `errors` are the genomes' own, on all the training cases."""

    def errors_of(candidates: Population) -> Floats:
        return evaluator.errors(evaluator.language.express(candidates), evaluator.problem.training_cases)

    for step in range(steps):
        kept = evaluator.language.random_genome_cuts(genomes, subkey(key, step))
        accepted = _climb(genomes, errors, kept, errors_of)
        genomes = genomes.keep(kept | np.repeat(~accepted, genomes.lengths))
    return genomes


@dataclass(frozen=True, eq=False)
class Assessed:
    """A program with its total errors. `validation_error` is None where there are no validation cases."""

    program: Ints
    text: str
    size: int
    total_error: float
    validation_error: float | None


def assess(evaluator: Evaluator, program: Ints) -> Assessed:
    problem, language = evaluator.problem, evaluator.language
    errors = evaluator.errors(Population.of([program]), problem.all_cases)
    training, validation = (plain(totals(part)[0]) for part in np.hsplit(errors, [len(problem.training)]))
    validated = validation if len(problem.validation) else None
    return Assessed(program, language.text(program), language.size(program), training, validated)


@dataclass(frozen=True, eq=False)
class Step:
    """One proposal: the positions in the original program that it would remove."""

    removed: Ints
    accepted: bool
    phase: Literal["random", "sweep"]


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
    evaluator: Evaluator, program: Ints, key: int, steps: int | None = None, guard_validation: bool = True
) -> Simplification:
    """Simplify for display: `steps` random steps, or by default 1000 and then on until no single cut is accepted.

    With `guard_validation`, a program that passes every case is reported in a form that still does.
    """
    language, problem = evaluator.language, evaluator.problem
    original = assess(evaluator, program)
    guarded = guard_validation and original.total_error == 0 and original.validation_error == 0
    positions = reported = np.arange(len(program))

    def errors_of(candidates: Population) -> Floats:
        return evaluator.errors(candidates, problem.training_cases)

    def proposals() -> Iterator[tuple[Mask, Literal["random", "sweep"]]]:
        for step in range(DISPLAY_STEPS if steps is None else steps):
            yield language.random_cuts(current, subkey(key, step)), "random"
        position = unchanged = 0
        while steps is None and unchanged < len(positions):
            before = len(positions)
            for cut in language.single_cuts(current.codes, position % before):
                yield cut, "sweep"
                if len(positions) < before:
                    break
            position, unchanged = (position, 0) if len(positions) < before else (position + 1, unchanged + 1)

    current = Population.of([program])
    errors = errors_of(current)
    log = []
    rejected: set[bytes] = set()  # a small program meets the same few proposals again and again
    for kept, phase in proposals():
        if kept.all():
            continue
        removed = positions[~kept]
        accepted = removed.tobytes() not in rejected and bool(_climb(current, errors, kept, errors_of)[0])
        log.append(Step(removed, accepted, phase))
        rejected.add(removed.tobytes())
        if accepted:
            rejected.clear()
            current, positions = current.keep(kept), positions[kept]
            if not guarded or not evaluator.errors(current, problem.validation_cases).any():
                reported = positions
    kept = np.zeros(len(program), np.bool_)
    kept[reported] = True
    return Simplification(original, assess(evaluator, program[kept]), kept, assess(evaluator, current.codes), log)
