"""The one generation loop: sample, evaluate, select, vary."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from .arrays import Floats, Ints
from .breeding import Breeder
from .distinct import classes, hash_rows
from .errors import InputError
from .evaluation import Evaluator
from .generation import Brood, Evaluations, Generation, Group, Origin, Solution, State
from .population import Population
from .randomness import Keys, keys, subkey
from .selection.methods import Method
from .selection.sampling import Sample, Sampling
from .solutions import find_solution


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
    breeder: Breeder
    stop: Stop
    population: int
    seed: int

    def start(self) -> State:
        genomes = self.evaluator.language.random(self.population, keys(self.seed, 0).founding)
        nobody = np.full((self.population, 2), -1)
        state = State(0, Brood(genomes, np.full(self.population, Origin.RANDOM, np.int8), nobody, nobody))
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
        key = keys(self.seed, state.number)
        language, workers = self.evaluator.language, self.evaluator.workers
        programs = language.express(state.brood.genomes)

        sample = self._sample(state, programs, key)
        errors = self._evaluate(programs, sample, previous)

        plan = self.breeder.plan([len(members) for members, _ in sample.groups], self.population, key.operators)
        hashes = [self._hashes(matrix) for matrix in errors]
        groups = tuple(
            Group(
                members,
                cases,
                errors[index],
                self.method.select(errors[index], events, subkey(key.selection, index), hashes[index], workers),
            )
            for index, ((members, cases), events) in enumerate(zip(sample.groups, plan.events_by_group, strict=True))
        )
        offspring = self.breeder.breed(self.evaluator, state.brood.genomes, groups, plan, key.variation)

        solution, checked = (state.solution, 0) if state.solution else self._check(state.number, programs, groups)
        evaluations = state.evaluations.plus(self._cost(state, sample)._replace(solution_check=checked))
        digest = hashlib.sha256(state.fingerprint.encode())
        for part in (programs.hashes, *hashes):
            digest.update(part.astype("<i8", copy=False).data)
        following = State(state.number + 1, offspring, evaluations, digest.hexdigest()[:16], solution, sample.probe)
        training_size = len(self.evaluator.problem.training)
        return Generation(
            state.number, state.brood, programs, language.sizes(programs), groups, training_size, following
        )

    def _sample(self, state: State, programs: Population, key: Keys) -> Sample:
        key_used = keys(self.seed, 0).sampling if self.sampling.is_fixed and state.number else key.sampling
        cases = self.evaluator.problem.training_cases
        return self.sampling.sample(
            len(programs),
            len(cases),
            key_used,
            state.number,
            state.probe,
            lambda rows: self.evaluator.errors(programs, cases, rows),
        )

    def _evaluate(self, programs: Population, sample: Sample, previous: Generation | None) -> list[Floats]:
        (members, cases), *others = sample.groups
        if (
            others
            or previous is None
            or len(previous.groups) > 1
            or not np.array_equal(cases, previous.groups[0].cases)
        ):
            return [self.evaluator.errors(programs, cases, members) for members, cases in sample.groups]
        # On the same cases as before, only programs that neither generation has run yet need running.
        known = previous.groups[0].errors
        labels, firsts = classes(np.concatenate([previous.programs.hashes, programs.hashes]))
        new = firsts[firsts >= len(known)] - len(known)
        if len(new) > _WORTH_REUSING * len(members):
            return [self.evaluator.errors(programs, cases, members)]
        old = known[firsts[: len(firsts) - len(new)]]
        return [np.concatenate([old, self.evaluator.errors(programs, cases, new)])[labels[len(known) :]]]

    def _hashes(self, errors: Floats) -> Ints:
        spread = self.evaluator.workers.spread
        return np.concatenate(spread(lambda start, stop: hash_rows(errors[start:stop]), len(errors), errors.shape[1]))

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
        steps = self.breeder.simplification_steps
        if search == population * cases:
            search -= (origins[Origin.SIMPLIFICATION] + origins[Origin.REPRODUCTION] + origins[Origin.OVERSIZE]) * cases
        else:
            steps += 1
        return Evaluations(search + sample.probed, origins[Origin.SIMPLIFICATION] * steps * cases)

    def _affordable(self, state: State) -> bool:
        if self.stop.evaluations is None:
            return True
        programs = self.evaluator.language.express(state.brood.genomes)
        cost = self._cost(state, self._sample(state, programs, keys(self.seed, state.number)))
        return state.evaluations.charged + cost.charged <= self.stop.evaluations


_WORTH_REUSING = 0.85
"""Above this share of new programs, copying the known rows costs more than running them again."""
