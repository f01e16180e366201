"""Compiles the kernels that a run needs before it starts, in several processes, as Numba uses only one core.

A *unit* is a little real work that needs some kernels and none of another unit's. Any process that does it leaves
those kernels in the cache. Whatever no unit covers is compiled when it is first called.
"""

import re
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from functools import partial
from itertools import product
from typing import NamedTuple, Protocol

import numpy as np

from ..engine.evaluation import Evaluator
from ..engine.fitting.weights import Fit, fitted
from ..engine.generation import Origin
from ..engine.kernels import cache
from ..engine.kernels.bits import classes
from ..engine.kernels.progress import announce
from ..engine.language import Language
from ..engine.linear.language import Linear
from ..engine.linear.state import state_after
from ..engine.measures.phylogeny import Tree
from ..engine.population import Population
from ..engine.problems.error_functions import METRICS, Expected, float_text, hash_outcomes, score_outcomes
from ..engine.problems.problem import Cases, Metric, Problem, Term
from ..engine.problems.scoring import Answers, Outputs
from ..engine.problems.values import Outcomes
from ..engine.push.language import Push
from ..engine.push.outcomes import score_plainly
from ..engine.selection.methods import METHODS, Method
from ..engine.selection.probabilities.chances import chances
from ..engine.selection.sampling import Sampling
from ..engine.taxa import Taxa
from ..engine.variation.operators import Operator, Variation
from .processes import process_pool

_FIRST = np.zeros(1, np.int64)


class Runnable(Protocol):
    """The parts of a scenario that hold kernels."""

    language: Language
    evaluator: Evaluator
    sampling: Sampling
    method: Method
    variation: Variation


class Unit(NamedTuple):
    name: str
    """Units of one name need the same kernels."""
    work: Callable[[Runnable], object]
    scenario: Runnable


def _interpreter(scenario: Runnable) -> None:
    language, problem = scenario.language, scenario.evaluator.problem
    answers, errors = Answers.of(problem, Metric.OUTPUT), np.empty((1, 1))
    language.run(Population.of([language.example]), _FIRST, problem.input_rows, _FIRST, answers, errors)


def _typed_interpreter(scenario: Runnable) -> None:
    language = scenario.language
    next(language.outcomes(Population.of([language.example]), _FIRST, scenario.evaluator.problem, _FIRST))


def _expected(metric: str) -> Expected:
    cases = Cases.of([[0]], [""], 1)
    return Expected.of(Problem(cases, cases, "string", (Term(metric),)))


def _error_functions(scenario: Runnable) -> None:
    nothing = Outcomes(np.full((1, 1, 1), np.nan), np.empty(0))
    score_outcomes(nothing, _expected("lev"), _FIRST)
    hash_outcomes(nothing, ["vector_string"])
    float_text(0.0)


def _readings(scenario: Runnable) -> None:
    _expected("newlines")


def _plain_errors(scenario: Runnable) -> None:
    nothing, answers = Outcomes(np.empty((0, 1, 1)), np.empty(0)), Answers.of(scenario.evaluator.problem, Metric.OUTPUT)
    score_plainly(nothing, Outputs.empty(1, 0), answers, _FIRST, np.empty((0, 1)), 0)


def _fit(scenario: Runnable) -> None:
    fitted(np.zeros((1, 1, 1)), None, np.zeros(1), 0)


def _formulas(scenario: Runnable) -> None:
    language, weights = scenario.language, np.zeros((1, 1, 1), np.int64)
    programs = language.with_fit(Population.of([language.example]), Fit(weights, weights[0], np.zeros(1)))
    if isinstance(language, Linear) and (formulas := language.formulas):
        formulas.scaled(np.empty((0, 0)), next(formulas.by_scaling(programs))[0][:0])
        formulas.term_sizes(formulas.for_machine(programs)[0], 1)
        formulas.outputs(programs, np.zeros((1, 1, 1)))


_ESTIMATES = "estimates from ancestors"
_PLAIN_ERRORS = "plain errors of typed programs"


def _evaluation(scenario: Runnable) -> dict[str, Callable[[Runnable], object]]:
    language, problem = scenario.language, scenario.evaluator.problem
    is_typed = isinstance(language, Push) and not language.is_plain
    works: dict[str, Callable[[Runnable], object]] = (
        {"the typed push interpreter": _typed_interpreter}
        if is_typed
        else {f"the {language.name} interpreter": _interpreter}
    )
    if problem.is_plain:
        return works | {_PLAIN_ERRORS: _plain_errors} if is_typed else works
    if problem.is_fitted:
        works |= {"the fit": _fit, f"{language.name} formulas": _formulas}
    works["error functions"] = _error_functions
    if isinstance(problem.error, tuple) and any(METRICS[term.metric].reading is not None for term in problem.error):
        works["numbers in printed text"] = _readings
    return works


def _built_in_operators(scenario: Runnable) -> list[Operator]:
    return [operator for operator in scenario.variation.operators if operator.function is None]


def _operators(scenario: Runnable) -> None:
    for operator in _built_in_operators(scenario):
        operator.vary(Population.of([scenario.language.example]), np.zeros((1, 2), np.int64), 0, 0)


def _selection(scenario: Runnable) -> None:
    (scenario.method if scenario.method.is_compiled else Method()).select(np.eye(2), 1, 0)


def _programs(scenario: Runnable) -> None:
    language = scenario.language
    programs = language.express(genomes := language.random(2, 0))
    language.sizes(programs.take(_FIRST).keep(language.random_cuts(programs.take(_FIRST), 0)))
    language.random_genome_cuts(genomes, 0)


def _measures(scenario: Runnable) -> None:
    Tree.founded(1).grown(0, _FIRST, np.ones(1, np.bool_)).figures(0)


def _bookkeeping(scenario: Runnable) -> None:
    scenario.variation.plan([1], 1, 0)
    classes(_FIRST)
    Sampling("informed", 0.5).sample(2, 2, 0, 0, None, np.eye(2, dtype=bool).__getitem__)


def _estimates(scenario: Runnable) -> None:
    taxa = Taxa.founded(1)
    taxa.remembering(taxa.stalest(1, 1, 1, 0), np.eye(1)).inherited(_FIRST, np.ones(1, np.bool_), 1).estimates(1, 1)


def units_of(scenario: Runnable) -> list[Unit]:
    """The slowest first."""
    language, operators = scenario.language, (Origin(it.origin).name.lower() for it in _built_in_operators(scenario))
    works = {
        **_evaluation(scenario),
        f"{scenario.method.name if scenario.method.is_compiled else 'lexicase'} selection": _selection,
        f"{language.name} operators ({', '.join(operators)})": _operators,
        f"random {type(language).__name__} programs": _programs,
        "the family tree": _measures,
        "sampling": _bookkeeping,
    }
    if scenario.sampling.is_estimating:
        works[_ESTIMATES] = _estimates
    return [Unit(name, work, scenario) for name, work in works.items()]


def _probabilities(scenario: Runnable) -> None:
    for errors, name in product((np.eye(3), np.eye(3, dtype=np.int64)), METHODS):
        chances(errors, Method(name))
        Method(name).select(errors, 1, 0)


def _debugger(scenario: Runnable) -> None:
    problem, language = scenario.evaluator.problem, scenario.language
    assert isinstance(language, Linear)
    state_after(language, problem, language.example, problem.inputs_of(0), 0)


def other_units(linear: Runnable) -> list[Unit]:
    """What no built-in scenario's run needs."""
    works = {"selection probabilities": _probabilities, "the linear debugger": _debugger, _PLAIN_ERRORS: _plain_errors}
    works[_ESTIMATES] = _estimates
    return [Unit(name, work, linear) for name, work in works.items()]


def compile_units(units: Sequence[Unit], processes: int) -> None:
    """Those that the cache lacks. This process starts with the first, and then takes what is left from the end."""
    wanted = [unit for unit in {unit.name: unit for unit in units}.values() if not cache.has_unit(unit.name)]
    if not wanted or not cache.is_writable():
        return
    compiled = {unit.name: False for unit in wanted}

    def status() -> str:
        waiting = [name for name, done in compiled.items() if not done]
        return f"{len(wanted) - len(waiting)} of {len(wanted)} parts done" + "".join(f"; {it}" for it in waiting[:1])

    def note(name: str, future: Future[object]) -> None:
        compiled[name] = not future.cancelled()
        if compiled[name] and not all(compiled.values()):
            report()  # this process may be deep in one kernel, and say nothing for long

    with process_pool(max(processes - 1, 1)) as submit, announce(status) as report:
        futures = {unit.name: submit(_compile, unit) for unit in wanted[1:] if processes > 1}
        for name, future in futures.items():
            future.add_done_callback(partial(note, name))
        for unit in (wanted[0], *wanted[:0:-1]):
            if unit.name not in futures or futures[unit.name].cancel():
                _compile(unit)
                compiled[unit.name] = True
        while wait([future for future in futures.values() if not future.cancelled()], 0.2).not_done:
            report()


def share_compiled(status: str) -> float | None:
    """From a line of progress. None for a kernel that no unit covers."""
    return int(parts[1]) / int(parts[2]) if (parts := re.match(r"(\d+) of (\d+) parts", status)) else None


def _compile(unit: Unit) -> None:
    unit.work(unit.scenario)
    cache.note_unit(unit.name)
