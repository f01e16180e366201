"""Our selectors against the `lexicase` package and DEAP, on evolved error matrices; and exact probabilities."""

import random
from types import SimpleNamespace

import lexicase as peer
import numpy as np
from deap import base, tools

from lexiscope.engine import selection
from lexiscope.engine.selection.probabilities.chances import chances
from lexiscope.scenarios import load

from .timing import SEEDS, cpu_seconds, table

_DEAP_PARENTS = 5


def evolved_errors(generation):
    *_, last = load("change-no-simp", {"seed": SEEDS[0], "stop.generations": generation}).run()
    return last.errors


def deap_seconds(select, errors):
    """For as many parents as programs, from the time for a few."""
    fitness = type("Errors", (base.Fitness,), {"weights": (-1.0,) * errors.shape[1]})
    individuals = [SimpleNamespace(fitness=fitness(row)) for row in errors.tolist()]
    random.seed(SEEDS[0])
    return cpu_seconds(lambda: select(individuals, _DEAP_PARENTS)) * len(errors) / _DEAP_PARENTS


def selector_rows():
    contests = {
        "lexicase": (selection.lexicase, peer.lexicase_selection, tools.selLexicase),
        "epsilon": (selection.epsilon_lexicase, peer.epsilon_lexicase_selection, tools.selAutomaticEpsilonLexicase),
    }
    for generation in (10, 60):
        errors = evolved_errors(generation)
        for name, (ours, theirs, deap) in contests.items():
            seconds = cpu_seconds(lambda: ours(errors, 2000, 1), 10)  # noqa: B023
            package = cpu_seconds(lambda: theirs(-errors, 2000, seed=1), 2)  # noqa: B023
            ratios = (f"{other / seconds:,.0f}×" for other in (package, deap_seconds(deap, errors)))
            yield f"{name}, generation {generation}", f"{1000 * seconds:.1f} ms", *ratios


def probability_rows():
    rng = np.random.default_rng(SEEDS[0])
    for shape, target in (((20, 10), "50 ms"), ((100, 20), "1 s"), ((1000, 200), "2 s")):
        matrices = [rng.random(shape) > rate for rate in (0.3, 0.5, 0.8, 0.9)] + [rng.integers(4, size=shape)]
        exact = all([chances(matrix).exact for matrix in matrices])  # noqa: C419 - this also loads the kernels
        slowest = max(cpu_seconds(lambda: chances(matrix)) for matrix in matrices)  # noqa: B023
        yield " × ".join(map(str, shape)), "exact" if exact else "estimated", f"{1000 * slowest:,.1f} ms", target


def main():
    table(("2000 parents from 2000 × 150", "Time", "Against `lexicase` 0.3.0", "Against DEAP"), selector_rows())
    table(("Probabilities", "Kind", "Slowest of five matrices", "Target"), probability_rows())
