"""Our selectors against the `lexicase` package, DEAP and plain NumPy, on evolved errors; and exact probabilities."""

import random
from functools import cache, partial
from types import SimpleNamespace

import lexicase as peer
import numpy as np
from deap import base, tools

from lexiscope.engine import selection
from lexiscope.engine.selection.probabilities.chances import chances
from lexiscope.scenarios import load

from .timing import SEEDS, cpu_seconds, table

_DEAP_PARENTS = 5


@cache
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


def numpy_dalex(errors, count, rng, pressure):
    """On the distinct vectors, as one product of matrices."""
    firsts = np.array(list({row.tobytes(): index for index, row in enumerate(errors)}.values()))
    scores = np.random.default_rng(rng).normal(0, pressure, (count, errors.shape[1]))
    weights = np.exp(scores - scores.max(axis=1, keepdims=True))
    return firsts[(weights @ errors[firsts].T).argmin(axis=1)]


def numpy_plexicase(errors, count, rng):
    """Each vector that is still in puts out those that it dominates, the lowest totals first."""
    firsts = np.array(list({row.tobytes(): index for index, row in enumerate(errors)}.values()))
    rows = firsts[(errors[firsts] == errors.min(axis=0)).any(axis=1)]
    rows, kept = rows[errors[rows].sum(axis=1).argsort()], []
    while len(rows):
        kept.append(rows[0])
        rows = rows[(errors[rows] < errors[rows[0]]).any(axis=1)]
    elite = errors[kept] == errors.min(axis=0)
    claims = elite * elite.sum(axis=1, keepdims=True)
    return np.random.default_rng(rng).choice(kept, count, p=(claims / claims.sum(axis=0)).mean(axis=1))


def numpy_rows():
    contests = {f"DALex at {it}": (selection.dalex, numpy_dalex, {"pressure": it}) for it in (1, 20, 200)}
    contests["plexicase"] = selection.plexicase, numpy_plexicase, {}
    for generation in (10, 60):
        errors = evolved_errors(generation)
        for name, (*functions, keys) in contests.items():
            ours, plain = (cpu_seconds(partial(select, errors, 2000, 1, **keys), 5) for select in functions)
            yield f"{name}, generation {generation}", f"{1000 * ours:.1f} ms", f"{plain / ours:.1f}×"


def probability_rows():
    rng = np.random.default_rng(SEEDS[0])
    for shape, target in (((20, 10), "50 ms"), ((100, 20), "1 s"), ((1000, 200), "2 s")):
        matrices = [rng.random(shape) > rate for rate in (0.3, 0.5, 0.8, 0.9)] + [rng.integers(4, size=shape)]
        exact = all([chances(matrix).exact for matrix in matrices])  # noqa: C419 - this also loads the kernels
        slowest = max(cpu_seconds(lambda: chances(matrix)) for matrix in matrices)  # noqa: B023
        yield " × ".join(map(str, shape)), "exact" if exact else "estimated", f"{1000 * slowest:,.1f} ms", target


def main():
    table(("2000 parents from 2000 × 150", "Time", "Against `lexicase` 0.3.0", "Against DEAP"), selector_rows())
    table(("2000 parents from 2000 × 150", "Time", "Against plain NumPy"), numpy_rows())
    table(("Probabilities", "Kind", "Slowest of five matrices", "Target"), probability_rows())
