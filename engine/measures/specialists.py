"""Specialists (Helmuth, Pantridge and Spector, 2020): who they are, whether they survive, and what is lost."""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from ..context import Context
from ..errors import InputError
from ..evaluation import totals
from ..generation import Generation
from ..kernels.arrays import Floats, Ints, Mask
from ..kernels.rng import NEVER, subkey
from ..kernels.threads import Threads
from ..language import Language
from ..selection.methods import Method
from ..selection.probabilities.simulation import drawn_groups, mean_and_error, simulate
from ..selection.sampling import Sampling
from .figures import Figures

COMPARED_SCHEMES = ("all", "down-sampled", "cohort", "informed")
"""Reduced lexicase expects what down-sampling does, until its one sample is known."""

SPECIALIST_COLUMNS = (
    *("specialists", "specialist_parents", "observed_survival", "expected_survival", "expected_survival_error"),
    *(f"expected_survival_{scheme.replace('-', '_')}" for scheme in COMPARED_SCHEMES),
    "lost_cases",
)

Cause = Literal["unsampled", "unselected", "broken"]
EXPLANATIONS: dict[Cause, str] = {
    "unsampled": "no program that passed it was run on it, and none was selected",
    "unselected": "a program that passed it was run on it, but none was selected",
    "broken": "a program that passed it was selected, but no child kept the pass",
}


class Estimate(NamedTuple):
    value: float
    standard_error: float


class Loss(NamedTuple):
    """A case that somebody passed in the generation before, and that nobody passes in this one."""

    generation: int
    case: int
    cause: Cause

    @property
    def explanation(self) -> str:
        return EXPLANATIONS[self.cause]


@dataclass(frozen=True, eq=False)
class Specialists:
    """Programs that are elite on a rare case, with a total error worse than the median."""

    generation: int
    programs: Ints
    elite: Mask
    """[specialist, rare case]. Cases count as error columns, since those are what selection sees."""
    parents: Mask
    """Which of them were selected."""
    own: Estimate | None
    """Their mean survival under the run's scheme; None where there are no specialists."""
    expected: dict[str, Estimate]
    """The same under each scheme, at the run's rate and without estimates."""

    @property
    def observed(self) -> float | None:
        return float(self.parents.mean()) if len(self.programs) else None

    def figures(self) -> Figures:
        figures: Figures = {"specialists": len(self.programs), "specialist_parents": int(self.parents.sum())}
        if self.own is not None and self.observed is not None:
            figures["observed_survival"] = self.observed
            figures["expected_survival"], figures["expected_survival_error"] = self.own
        return figures | {f"expected_survival_{name.replace('-', '_')}": it.value for name, it in self.expected.items()}


def find_specialists(errors: Floats, rare_share: float) -> tuple[Ints, Ints, Mask]:
    """The specialists, the rare cases, and which is elite on which."""
    elite = errors == errors.min(axis=0)
    rare_cases = np.flatnonzero(elite.sum(axis=0) <= rare_share * len(errors) + 1e-9)
    elite, sums, middle = elite[:, rare_cases], totals(errors), (len(errors) - 1) // 2
    programs = np.flatnonzero(elite.any(axis=1) & (sums > np.partition(sums, middle)[middle]))
    return programs, rare_cases, elite[programs]


def survey_specialists(
    generation: Generation,
    errors: Floats,
    passes: Mask,
    method: Method,
    sampling: Sampling,
    rare_share: float,
    repeats: int,
    key: int,
    threads: Threads | None = None,
    language: Language | None = None,
) -> Specialists:
    """Expected survival comes from making the generation's selections `repeats` times afresh."""
    programs, _, elite = find_specialists(errors, rare_share)
    found = Specialists(generation.number, programs, elite, generation.children[programs] > 0, None, {})
    if not len(programs):
        return found

    def children_under(scheme: Sampling, method: Method, repeats: int, own_key: int) -> Ints:
        seen = errors
        if scheme.scheme == "reduced" or scheme.is_estimating:
            seen = errors.copy()
            for group in generation.groups:
                seen[group.programs[:, None], group.columns] = group.errors
            samples = [[(group.programs, group.columns) for group in generation.groups]] * repeats
        elif scheme is sampling and scheme.scheme == "informed":
            unprobed = replace(scheme, probe_every=NEVER)
            samples = drawn_groups(passes, unprobed, repeats, own_key, 1, generation.next.probe, generation.width)
        else:
            samples = drawn_groups(passes, scheme, repeats, own_key, generation.number, width=generation.width)
        return simulate(seen, method, samples, len(generation.selections), own_key, threads)

    def estimate(scheme: Sampling, index: int) -> Estimate | None:
        own_key, history = subkey(key, index), generation.history
        if not (history and language and (method.has_context or scheme.has_context)):
            children = children_under(scheme, method, repeats, own_key)
        else:
            contexts = enumerate(Context.again(generation, history, language) for _ in range(repeats))
            try:
                rows = [
                    children_under(scheme.within(it), method.within(it), 1, subkey(own_key, n)) for n, it in contexts
                ]
            except InputError:  # its state may suit only the run's own groups, and a measure must not end a run
                return None
            children = np.concatenate(rows)
        value, error = mean_and_error((children[:, programs] > 0).mean(axis=1), 1 / len(programs))
        return Estimate(float(value), float(error))

    own = estimate(sampling, 0)
    expected = {sampling.scheme: own} if sampling.scheme in COMPARED_SCHEMES and not sampling.is_estimating else {}
    for index, name in enumerate(COMPARED_SCHEMES, 1):
        other = replace(sampling, scheme=name, function=None, estimate="none")
        if name not in expected and other.cohorts <= min(passes.shape):
            expected[name] = estimate(other, index)
    return replace(found, own=own, expected={name: it for name in COMPARED_SCHEMES if (it := expected.get(name))})


def lost_cases(previous: Generation, before: Mask, now: Mask) -> tuple[Loss, ...]:
    """`before` and `now` say which of all the training cases each program of the two generations passes."""
    losses = []
    for case in np.flatnonzero(before.any(axis=0) & ~now.any(axis=0)).tolist():
        passers = before[:, case]
        sampled = any(case in group.cases_of(passers[group.programs]) for group in previous.groups)
        cause: Cause = "broken" if previous.children[passers].any() else "unselected" if sampled else "unsampled"
        losses.append(Loss(previous.number + 1, case, cause))
    return tuple(losses)
