"""A checked scenario, ready to run."""

import logging
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import tomli_w

from ..engine.errors import InputError
from ..engine.evaluation import Evaluator, as_number, totals
from ..engine.evolution import Evolution, Stop
from ..engine.generation import Generation
from ..engine.kernels.arrays import Ints
from ..engine.kernels.rng import keys
from ..engine.kernels.threads import Threads
from ..engine.measures.phylogeny import Tree
from ..engine.population import Population
from ..engine.problems.problem import Output, Problem
from ..engine.variation.operators import SIMPLIFICATION, Variation
from ..engine.variation.simplification import Simplification, simplify
from . import plugins
from .arguments import as_whole
from .cases.inputs import cases_for
from .cases.new_inputs import new_inputs
from .cases.origin import CaseOrigin, case_seed
from .cases.reading import Reading
from .cases.roles import numbered_names
from .chosen_instructions import users_instructions
from .compiling import compile_units, units_of
from .explaining import Explanation
from .formats.files import within
from .predicting import outputs_for
from .recorded_plugins import in_use, pickled
from .schema.common import Settings, check_errors_fit
from .written import NOTHING_WRITTEN, Written


@dataclass(frozen=True)
class Results:
    """Plain values, with an entry for each program; in `outputs` and `errors`, that is a list by case."""

    sizes: list[int]
    outputs: list[list[Output]]
    errors: list[list[float]]
    total_errors: list[float]


def all_cores() -> int:
    return os.process_cpu_count() or 1


def _column_names(settings: Settings, problem: Problem, reading: Reading | None) -> list[str]:
    numbered = numbered_names(problem.input_count, len(problem.kinds))
    if (stated := settings.problem.column_names) is None:
        return [*reading.sources[0].inputs, *reading.sources[0].outputs] if reading else numbered
    if len(stated) != len(numbered):
        raise InputError(f"problem.column_names: give {len(numbered)} names, for {', '.join(numbered)}")
    return list(stated)


class Scenario:
    """Settings, with the problem and the language that they describe. `load` makes one."""

    def __init__(
        self,
        name: str,
        settings: Settings,
        problem: Problem,
        reading: Reading | None = None,
        origin: CaseOrigin | None = None,
        written: Written = NOTHING_WRITTEN,
    ) -> None:
        check_errors_fit(settings.population, len(problem.training), problem.width)
        if settings.program.preloaded > problem.input_count:
            raise InputError(f"program.preloaded: the problem has only {problem.input_count} input(s)")
        self.name = name
        self.settings = settings
        self.problem = problem
        self.reading = reading
        """How the user's own cases were read, if there are any."""
        self.origin = origin
        """Kept where each run's seed draws its own cases."""
        self.column_names = _column_names(settings, problem, reading)
        """Of the inputs, and then of the outputs."""
        self.language, weights = settings.build_language(problem, users_instructions(settings))
        weights |= settings.variation.own_operators(self.language)
        self.evaluator = Evaluator(
            problem, self.language, threshold=settings.stop.total_error or 0.0, term_count=settings.program.terms or 1
        )
        self.written = written
        self.initial = written.entered(self.evaluator, settings)
        """The genomes of `program.initial`."""
        self.sampling = settings.sampling.build()
        if settings.sampling.scheme == "all" and settings.measures.compared_rate:
            self.sampling = replace(self.sampling, rate=settings.measures.compared_rate)
        self.sampling.check(settings.population, len(problem.training))
        self.method = settings.selection.build()
        simplified = settings.simplification.rate
        shares = {operator: weight / sum(weights.values()) * (1 - simplified) for operator, weight in weights.items()}
        shares = {operator: share for operator, share in (shares | {SIMPLIFICATION: simplified}).items() if share}
        self.variation = Variation(list(shares), list(shares.values()), settings.simplification.steps)
        self.extra_measures = settings.measures.functions()
        self.functions = plugins.snapshot()
        self.plugins = in_use(self.document())

    def __reduce__(self) -> tuple[Any, ...]:
        # It holds compiled kernels, which each process loads for itself.
        parts = self.name, self.settings, self.problem, self.reading, self.origin, self.written
        return pickled(Scenario, parts, self.functions, self.plugins)

    def document(self) -> dict[str, Any]:
        """Every setting, as nested tables."""
        return self.settings.model_dump(mode="json", exclude_none=True)

    def toml(self) -> str:
        return tomli_w.dumps(self.document())

    @property
    def case_seed(self) -> int | None:
        """What its cases were drawn or split by."""
        return case_seed(self.settings.problem, self.settings.seed)

    def with_settings(self, settings: Settings) -> Scenario:
        """For settings with the same problem. Its cases are drawn again only if their seed is another."""
        seed, cases = case_seed(settings.problem, settings.seed), (self.problem, self.reading)
        if self.origin and seed is not None and seed != self.case_seed:
            cases = self.origin.draw(seed, settings.population)
        return Scenario(self.name, settings, *cases, self.origin, self.written)

    def after_forks(self, programs: Sequence[str]) -> Scenario:
        """The same, for a run that forks have put these programs into."""
        with plugins.overlaid(self.functions):
            written = self.written._replace(forked=tuple(programs))
            return Scenario(self.name, self.settings, self.problem, self.reading, self.origin, written)

    def evolution(self, seed: int | None = None, threads: int | None = None) -> Evolution:
        seed = self.settings.seed if seed is None else as_whole("seed", seed)
        if case_seed(self.settings.problem, seed) != self.case_seed:
            with plugins.overlaid(self.functions):
                return self.with_settings(self.settings.model_copy(update={"seed": seed})).evolution(threads=threads)
        stop, functions = self.settings.stop, (self.sampling.function, self.method.function, *self.variation.functions)
        return Evolution(
            replace(self.evaluator, threads=Threads(as_whole("threads", threads or all_cores(), 1))),
            self.sampling,
            self.method,
            self.variation,
            Stop(stop.generations, stop.evaluations, stop.on_solution, stop.solution == "validation"),
            self.settings.population,
            seed,
            self.initial,
            Tree.founded if any(it and it.has_context for it in functions) else None,
        )

    def run(self, seed: int | None = None, threads: int | None = None) -> Iterator[Generation]:
        """One generation at a time, lazily, with nothing measured or recorded. All cores are used by default."""
        evolution = self.evolution(seed, threads)
        self.compile(evolution.evaluator.threads.count)
        return evolution.run()

    def compile(self, processes: int | None = None) -> None:
        """Compile what a run needs, if the cache lacks it. By default, on all cores."""
        compile_units(units_of(self), processes or all_cores())

    def evaluate(self, programs: Sequence[str | Ints], inputs: Any = None) -> Results:
        """Run programs, as evolution does, on the training cases or on `inputs`: rows, an array or a DataFrame."""
        programs = [programs] if isinstance(programs, str) else programs
        evaluator = (
            self.evaluator if inputs is None else self.evaluator.on(cases_for(self.problem, self.column_names, inputs))
        )
        population = Population.of([self._program(program, number) for number, program in enumerate(programs, 1)])
        cases = evaluator.problem.training_cases
        errors = evaluator.errors(population, cases)
        return Results(
            self.language.sizes(population).tolist(),
            [evaluator.outputs(population[row], cases) for row in range(len(population))],
            [[as_number(error) for error in row] for row in errors.tolist()],
            [as_number(total) for total in totals(errors)],
        )

    def predict(self, program: str | Ints, inputs: Any) -> list[Any]:
        """Its output for each row of `inputs`, or None for none. They are rows, an array, a DataFrame or a file."""
        codes, new = self._program(program, 1), new_inputs(self.problem, self.column_names, inputs)
        for note in new.notes:
            logging.getLogger(__name__).warning(note)
        return outputs_for(self.evaluator, codes, new.blocks)

    def simplify(self, program: str | Ints, steps: int | None = None) -> Simplification:
        """The program's simplified form: after `steps` random steps, or by default as `simplification` says."""
        steps = self.settings.simplification.final_steps if steps is None else as_whole("steps", steps)
        guard = self.settings.stop.solution == "validation"
        key, tolerance = keys(self.settings.seed, 0).display, self.settings.simplification.tolerance or 0.0
        return simplify(self.evaluator, self._program(program, 1), key, steps, guard, tolerance)

    def explain(self, program: str | Ints) -> Explanation:
        """What the program computes, as Python source where that can be made, and which of its code is idle."""
        names = self.column_names[: self.problem.input_count]
        return Explanation(self.evaluator, self.settings, names, self._program(program, 1))

    def _program(self, program: str | Ints, number: int) -> Ints:
        with within(f"program {number}"):
            return self.language.parse(program) if isinstance(program, str) else program
