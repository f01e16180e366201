"""The one generation loop: sample, evaluate, select, vary."""

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import numpy as np

from .errors import InputError
from .evaluation import Evaluator
from .generation import Evaluations, Generation, Group, Offspring, Origin, Solution, State
from .kernels.arrays import Floats, Ints, Mask
from .kernels.rng import keys
from .population import Population
from .selection.methods import Method
from .selection.sampling import Sample, Sampling
from .selections import Selections
from .solutions import find_solution
from .trials import Known, Trial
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
    _begun: dict[State, Trial] = field(default_factory=dict, init=False, repr=False)
    """The trial that the last step set going, under the state that it is for."""

    def start(self) -> State:
        genomes = self.evaluator.language.random(self.population, keys(self.seed, 0).founding)
        nobody = np.full((self.population, 2), -1)
        state = State(0, Offspring(genomes, np.full(self.population, Origin.RANDOM, np.int8), nobody, nobody))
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
        return self.step(self.start()) if generation is None else self.step(generation.next, generation)

    def stops_after(self, generation: Generation) -> str | None:
        """Why no generation follows this one ("solution", "generations" or "evaluations"), if none does."""
        if self.stop.on_solution and generation.solution is not None:
            return "solution"
        if generation.number >= self.stop.generations:
            return "generations"
        return None if self._affordable(generation.next) else "evaluations"

    def step(self, state: State, previous: Generation | None = None) -> Generation:
        """Make a generation. Giving the previous one saves some runs and changes nothing."""
        evaluator, number, brood, key = self.evaluator, state.number, state.brood, keys(self.seed, state.number)
        trial = self._begun.pop(state, None) or self._start(state, previous)
        programs, sample, scores = trial.programs, trial.sample, trial.scores

        # What does not need the errors comes first, as helpers may be at work on them already.
        plan = self.variation.plan([len(members) for members, _ in sample.groups], self.population, key.operators)
        sizes, cost = evaluator.language.sizes(programs), self._cost(state, sample)
        digest = hashlib.sha256(state.fingerprint.encode() + programs.hashes.astype("<i8", copy=False).data)
        ahead = self._look_ahead(number + 1, trial)
        trial.finish()

        selections = Selections(self.method, sample, scores, plan.events_by_group, key.selection, evaluator.threads)
        offspring = self.variation.breed(evaluator, brood.genomes, selections, plan, key.variation, ahead)
        if ahead:
            ahead.start(offspring.genomes)

        groups = selections.groups
        solution, checked = (state.solution, 0) if state.solution else self._check(number, programs, groups)
        evaluations = state.evaluations.plus(cost._replace(solution_check=checked))
        for _, hashes in scores:
            digest.update(hashes.astype("<i8", copy=False).data)
        following = State(number + 1, offspring, evaluations, digest.hexdigest()[:16], solution, sample.probe)
        self._begun.clear()
        if ahead:
            self._begun[following] = ahead
        return Generation(number, brood, programs, sizes, groups, len(evaluator.problem.training), following)

    def _start(self, state: State, previous: Generation | None) -> Trial:
        known = Known.of(previous.programs, previous.groups[0].cases, previous.groups[0].errors) if previous else None
        trial = Trial(self.evaluator, self._sample_of(state), known)
        trial.start(state.brood.genomes)
        return trial

    def _look_ahead(self, number: int, before: Trial) -> Trial | None:
        """The next generation's trial, for helpers to work on while this one is checked, measured and recorded."""
        if self.evaluator.threads.count == 1 or number > self.stop.generations or self.sampling.probes_in(number):
            return None
        if self.sampling.function or callable(self.evaluator.problem.error):
            return None  # a user's function is not called for a generation that may never be
        known = Known.of(before.programs, before.sample.groups[0][1], before.scores[0].errors)
        return Trial(self.evaluator, self._sample(number, self.population, before.sample.probe), known)

    def _sample_of(self, state: State) -> Sample:
        def errors_of(rows: Ints) -> Floats:
            programs = self.evaluator.language.express(state.brood.genomes)
            return self.evaluator.errors(programs, self.evaluator.problem.training_cases, rows)

        return self._sample(state.number, len(state.brood.genomes), state.probe, errors_of)

    def _sample(
        self, number: int, programs: int, probe: Mask | None, errors_of: Callable[[Ints], Floats] | None = None
    ) -> Sample:
        key = keys(self.seed, 0 if self.sampling.is_fixed else number).sampling
        return self.sampling.sample(programs, len(self.evaluator.problem.training), key, number, probe, errors_of)

    def _check(self, number: int, programs: Population, groups: tuple[Group, ...]) -> tuple[Solution | None, int]:
        candidates: Ints = np.concatenate([group.programs[group.totals == 0] for group in groups])
        if not len(candidates):
            return None, 0
        problem = self.evaluator.problem
        cases = problem.all_cases if self.stop.validate else problem.training_cases
        if len(groups) == 1:
            cases = np.delete(cases, groups[0].cases)
        index, spent = find_solution(self.evaluator, programs, np.sort(candidates), cases)
        return None if index is None else Solution(number, index, programs[index].copy()), spent

    def _cost(self, state: State, sample: Sample) -> Evaluations:
        """What a generation is charged. A simplified child is paid for in the generation that it lives in."""
        origins = np.bincount(state.brood.origins, minlength=len(Origin)).tolist()
        population, cases = len(state.brood.genomes), len(self.evaluator.problem.training)
        search = sum(len(members) * len(sampled) for members, sampled in sample.groups)
        steps = self.variation.simplification_steps
        if search == population * cases:
            search -= (origins[Origin.SIMPLIFICATION] + origins[Origin.REPRODUCTION] + origins[Origin.OVERSIZE]) * cases
        else:
            steps += 1
        return Evaluations(search + sample.probed, origins[Origin.SIMPLIFICATION] * steps * cases)

    def _affordable(self, state: State) -> bool:
        if self.stop.evaluations is None:
            return True
        cost = self._cost(state, self._sample_of(state))
        return state.evaluations.charged + cost.charged <= self.stop.evaluations
