"""From a program to source that has been checked against the kernel."""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from ...evaluation import Evaluator
from ...kernels.arrays import Ints
from .carried import without_idle_variables
from .checking import agreements
from .expressions import Expression
from .fresh import corner_inputs, fresh_inputs
from .guards import Domain, domains
from .linear_tracer import linear_tracer
from .paths import Declined, Paths, Tracer
from .printing import printed
from .protections import without_idle_limits
from .push.tracer import push_tracers
from .tidying import tidied

FOLLOWED, CORNERS, CHECKED = 1000, 1000, 1000
"""How many fresh inputs are followed, how many odd ones, and on how many others the source is checked."""
_MOST_RAISING = 0.05
Rows = Sequence[Sequence[Any]]

TRACERS: dict[str, Callable[[Evaluator, Ints], Iterable[Tracer]]] = {
    "linear": lambda *them: [linear_tracer(*them)],
    "push": push_tracers,
}
"""By the language's name. They are tried in turn."""


class Source(NamedTuple):
    text: str | None
    reason: str | None = None
    """Why there is no text."""
    checked: int = 0
    """On how many inputs it gave what the kernel gives."""
    expression: Expression | None = None
    """What `solve` returns."""
    arguments: tuple[str, ...] = ()
    """The names that `solve` gives to the inputs."""


def source_of(evaluator: Evaluator, program: Ints, names: Sequence[str]) -> Source:
    """`names` are those of the input columns."""
    if used := evaluator.language.users_in(program):
        return Source(None, f"it uses {used[0]}, an instruction from a plugin")
    reasons = []
    try:
        for tracer in TRACERS[evaluator.language.name](evaluator, program):
            try:
                return _checked_source(evaluator, program, tracer, names)
            except Declined as reason:
                reasons.append(str(reason))
            except RecursionError:
                reasons.append("its expressions are nested too deeply")
    except Declined as reason:
        reasons.append(str(reason))
    return Source(None, reasons[0])


def _checked_source(evaluator: Evaluator, program: Ints, tracer: Tracer, names: Sequence[str]) -> Source:
    problem = evaluator.problem
    cases = [problem.inputs_of(case) for case in range(len(problem.cases))]
    rows = cases + fresh_inputs(problem, FOLLOWED, 1)
    corners = corner_inputs(problem, rows, CORNERS, 2)
    others = fresh_inputs(problem, CHECKED, 3)
    odd = corner_inputs(problem, others, CORNERS // 2, 4)
    choices, polish = domains(problem, rows), _tidy
    if problem.is_fitted:
        # The narrowest guard rules out the most limits, and so leaves the plainest formula.
        choices = [it for it in choices if not it.is_natural][-1:]
        polish = partial(_tidy_formula, [*rows, *others, *odd])
    source = _shortest(choices, lambda domain: _draft(tracer, domain, rows, corners, names, polish))
    assert source.text
    agreed = agreements(source.text, evaluator, program, cases + others + odd)
    if not all(agreed[: len(cases)]):
        raise Declined("its source raised on one of the cases")
    if (share := agreed[len(cases) :][:CHECKED].count(False) / CHECKED) > _MOST_RAISING:
        raise Declined(f"{share:.0%} of fresh inputs take paths that no earlier input took")
    return source._replace(checked=sum(agreed))


def _tidy(tree: Expression) -> Expression:
    return without_idle_variables(tidied(without_idle_variables(tree)))


def _tidy_formula(rows: Rows, tree: Expression) -> Expression:
    return without_idle_limits(_tidy(tree), rows)


def _shortest(choices: Sequence[Domain], draft: Callable[[Domain], Source]) -> Source:
    """With the widest of the domains that make it as short as the narrowest does, unless no guard is shorter."""
    best = draft(choices[-1])
    for domain in choices[:-1]:
        with suppress(Declined):
            if _length(wider := draft(domain)) <= _length(best):
                return wider
    return best


def _length(source: Source) -> int:
    """In tokens, more or less, so that the digits of a guard do not count."""
    return len(re.findall(r"\w+", source.text or ""))


def _draft(
    tracer: Tracer,
    domain: Domain,
    rows: Rows,
    corners: Rows,
    names: Sequence[str],
    polish: Callable[[Expression], Expression],
) -> Source:
    """Odd inputs may show that a condition does not matter, or may only add branches that nobody needs."""
    paths = Paths(tracer, domain.inputs)
    paths.follow(rows)
    trees = [paths.tree()]
    with suppress(Declined):
        paths.follow(filter(domain.holds, corners))
    drafts, refusals = list[Source](), list[Declined]()
    for tree in map(polish, dict.fromkeys([paths.tree(), *trees])):
        try:
            text, arguments = printed(tree, domain.inputs, names, domain.guarded)
            drafts.append(Source(text, None, 0, tree, arguments))
        except Declined as refusal:
            refusals.append(refusal)
    if not drafts:
        raise refusals[0]
    return min(drafts, key=_length)
