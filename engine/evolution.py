"""The one generation loop: sample, evaluate, select, vary."""

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from .context import Context, copied
from .errors import InputError
from .evaluation import Evaluator, Known, Scores, totals
from .fitted import Fitted
from .fitting.front import Front
from .generation import Evaluations, FamilyTree, Generation, Group, History, Offspring, Origin, Solution, State
from .kernels.arrays import Floats, Ints, Mask
from .kernels.rng import keys
from .population import Population
from .selection.estimation import estimated
from .selection.methods import Method
from .selection.sampling import Sample, Sampling
from .solutions import find_solution
from .taxa import Taxa
from .variation.operators import Variation


@dataclass(frozen=True)
class Stop:
    generations: int
    evaluations: int | None = None
    on_solution: bool = True
    validate: bool = True
    """Whether a solution must pass the validation cases too."""


@dataclass(frozen=True, eq=False)
class Evolution:
    """A run as a pure function: the same state always leads to the same generation."""

    evaluator: Evaluator
    sampling: Sampling
    method: Method
    variation: Variation
    stop: Stop
    population: int
    seed: int
    initial: Population | None = None
    """Genomes for generation 0, which random ones fill up."""
    found_tree: Callable[[int, int], FamilyTree] | None = None
    """(population, generation) -> a tree of roots. It is given where a function asks for `context`."""

    def step(self, state: State, previous: Generation | None = None) -> Generation:
        """Make a generation. Giving the previous one saves some runs and changes nothing."""
        evaluator, genomes, key = self.evaluator, state.offspring.genomes, keys(self.seed, state.number)
        programs = evaluator.express(genomes)
        context = self._context(state, programs)
        sample = self._sample(state, context)
        sample, scores, taxa = self._evaluate(state, programs, sample, previous)
        plan = self.variation.plan(sample.sizes, self.population, key.operators)
        method = self.method.within(context)
        groups = method.select_parents(sample, scores, plan.parents_by_group, key.selection, evaluator.threads)
        offspring = self.variation.vary(genomes, groups, plan, key.variation, evaluator, context)

        solution, checked = (state.solution, 0) if state.solution else self._find_solution(state, programs, groups)
        evaluations = state.evaluations.plus(self._cost(state, sample)._replace(solution_check=checked))
        fingerprint = _fingerprint(state.fingerprint, programs, scores)
        sizes, cases = evaluator.language.sizes(programs), len(evaluator.problem.training)
        front = self._front(state, programs, sizes)
        taxa = taxa and taxa.inherited(offspring.parents[:, 0], offspring.unchanged_from(genomes), self.sampling.depth)
        following = State(state.number + 1, offspring, evaluations, fingerprint, solution, sample.probe, front, taxa)
        generation = Generation(state.number, state.offspring, programs, sizes, groups, cases, following)
        return (
            generation.with_history(state.history, copied(context.state)) if state.history and context else generation
        )

    def start(self) -> State:
        genomes = self.evaluator.language.random(self.population, keys(self.seed, 0).founding)
        nobody = np.full((self.population, 2), -1)
        founders = Offspring(genomes, np.full(self.population, Origin.RANDOM, np.int8), nobody, nobody)
        state = State(0, founders.with_written(self.initial) if self.initial else founders)
        state = self._with_history(state, None)
        if not self._affordable(state):
            raise InputError(f"stop.evaluations: {self.stop.evaluations:,} is too few for one generation")
        return state

    def run(self, after: Generation | None = None) -> Iterator[Generation]:
        """Generations from the start, or from the one that follows `after`, until the run stops."""
        while after is None or not self.stops_after(after):
            after = self.following(after)
            yield after

    def following(self, generation: Generation | None) -> Generation:
        """The next generation, or with None the first."""
        state = self.start() if generation is None else self._with_history(generation.next, generation)
        return self.step(state, generation)

    def stops_after(self, generation: Generation) -> str | None:
        """Why no generation follows this one ("solution", "generations" or "evaluations"), if none does."""
        if self.stop.on_solution and generation.solution is not None:
            return "solution"
        if generation.number >= self.stop.generations:
            return "generations"
        return None if self._affordable(self._with_history(generation.next, generation)) else "evaluations"

    def _with_history(self, state: State, previous: Generation | None) -> State:
        """It begins with the run, or with the fork that first needs it."""
        if state.history or not self.found_tree:
            return state
        return replace(
            state, history=History(previous, self.found_tree(len(state.offspring.genomes), state.number), {})
        )

    def _context(self, state: State, programs: Population | None = None) -> Context | None:
        if not (state.history and self.found_tree):
            return None
        evaluator, cases = self.evaluator, len(self.evaluator.problem.training)

        def sizes() -> Ints:
            return evaluator.language.sizes(programs or evaluator.express(state.offspring.genomes))

        return Context.of(
            state.number, state.offspring, sizes, cases, evaluator.problem.width, state.history, evaluator.language
        )

    def _sample(self, state: State, context: Context | None) -> Sample:
        evaluator, genomes = self.evaluator, state.offspring.genomes

        def passes_of(rows: Ints) -> Mask:
            problem = evaluator.problem
            return problem.passes(evaluator.errors(evaluator.express(genomes.take(rows)), problem.training_cases))

        key, cases = keys(self.seed, 0 if self.sampling.is_fixed else state.number), len(evaluator.problem.training)
        return self.sampling.within(context).sample(
            len(genomes), cases, key.sampling, state.number, state.probe, passes_of, state.taxa
        )

    def _evaluate(
        self, state: State, programs: Population, sample: Sample, previous: Generation | None
    ) -> tuple[Sample, list[Scores], Taxa | None]:
        """The groups and the errors that selection is to see, and what the taxa remember by then."""
        if self.sampling.is_estimating:
            return estimated(self.evaluator, programs, sample, state.taxa, self.sampling.depth)
        return sample, self.evaluator.evaluate(programs, sample.groups, _known(previous)), None

    def _find_solution(
        self, state: State, programs: Population, groups: tuple[Group, ...]
    ) -> tuple[Solution | None, int]:
        """Programs that passed their sample are tried on the other cases. Also gives the evaluations that took."""
        evaluator, problem = self.evaluator, self.evaluator.problem
        # The totals are at hand, and without a tolerance they decide.
        passed = (
            evaluator.solves(it.measured(0.0)) if problem.tolerance else it.totals <= evaluator.threshold
            for it in groups
        )
        candidates: Ints = np.concatenate([group.programs[own] for group, own in zip(groups, passed, strict=True)])
        if not len(candidates):
            return None, 0
        cases = problem.all_cases if self.stop.validate else problem.training_cases
        # A threshold is for the whole training set, so a sample's errors must be added to the others.
        is_shared = len(groups) == 1 and groups[0].ran is None
        if is_shared and (not evaluator.threshold or len(groups[0].cases) == len(problem.training)):
            cases = np.delete(cases, groups[0].cases)
        index, spent = find_solution(evaluator, programs, np.sort(candidates), cases)
        return None if index is None else Solution(state.number, index, programs[index].copy()), spent

    def _front(self, state: State, programs: Population, sizes: Ints) -> Front | None:
        if not isinstance(programs, Fitted):
            return None

        def errors_of(rows: Ints) -> Floats:
            return totals(self.evaluator.errors(programs, self.evaluator.problem.training_cases, rows))

        return (state.front or Front.empty()).joined_by(programs, sizes, programs.losses, state.number, errors_of)

    def _cost(self, state: State, sample: Sample) -> Evaluations:
        """What a generation is charged. A simplified child is paid for in the generation that it lives in."""
        origins = np.bincount(state.offspring.origins, minlength=len(Origin)).tolist()
        population, cases = len(state.offspring.genomes), len(self.evaluator.problem.training)
        search = sample.evaluations
        steps = self.variation.simplification_steps
        if self.evaluator.problem.is_fitted:  # a fit runs every training case
            search = population * cases
        if search == population * cases:
            search -= (origins[Origin.SIMPLIFICATION] + origins[Origin.REPRODUCTION] + origins[Origin.OVERSIZE]) * cases
        else:
            steps += 1
        return Evaluations(search + sample.probed, origins[Origin.SIMPLIFICATION] * steps * cases)

    def _affordable(self, state: State) -> bool:
        if self.stop.evaluations is None:
            return True
        cost = self._cost(state, self._sample(state, self._context(state)))
        return state.evaluations.charged + cost.charged <= self.stop.evaluations


def _known(previous: Generation | None) -> Known | None:
    if previous is None or len(previous.groups) > 1 or previous.is_estimated:
        return None
    return Known(previous.programs, previous.groups[0].cases, previous.groups[0].errors)


def _fingerprint(so_far: str, programs: Population, scores: list[Scores]) -> str:
    digest = hashlib.sha256(so_far.encode())
    for hashes in (programs.hashes, *(each.hashes for each in scores)):
        digest.update(hashes.astype("<i8", copy=False).data)
    return digest.hexdigest()[:16]
