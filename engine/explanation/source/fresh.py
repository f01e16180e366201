"""Fresh inputs: from the problem's generator, or else from the range of each column."""

from collections.abc import Callable, Sequence
from typing import Any

from ...problems import RECIPES
from ...problems.draws import CaseRng
from ...problems.problem import Problem
from ...problems.values import ELEMENTS


def fresh_inputs(problem: Problem, count: int, seed: int) -> list[list[Any]]:
    rng = CaseRng(seed)
    recipes = (it for it in RECIPES.values() if it.answer is problem.answer)
    strata = [it for recipe in recipes for it in recipe.drawn for _ in range(it.training + it.validation)]
    if strata and len(strata[0].draw(rng)) == problem.input_count:
        return [list(it.draw(rng)) for it in rng.choices(strata, count)]
    columns = zip(problem.cases.inputs.T.tolist(), problem.input_types, strict=True)
    draws = [_like(column, "category" if problem.is_fitted and kind == "string" else kind) for column, kind in columns]
    return [[draw(rng) for draw in draws] for _ in range(count)]


def _like(values: Sequence[Any], kind: str) -> Callable[[CaseRng], Any]:
    if kind in ELEMENTS:
        elements = [element for value in values for element in value]
        if not elements:
            return lambda _: values[0]
        length, element = _like([len(it) for it in values], "integer"), _like(elements, ELEMENTS[kind])
        join = "".join if kind == "string" else list
        return lambda rng: join([element(rng) for _ in range(length(rng))])
    if kind == "boolean":
        return lambda rng: rng.chance(0.5)
    if kind not in ("integer", "float"):
        return lambda rng: rng.choice(values)
    low, high = min(values), max(values)
    if kind == "integer":
        return lambda rng: rng.between(low, high)
    # In halves, as the whole range may be too wide for a float.
    return lambda rng: min(2 * rng.real(low / 2, high / 2), high)


def corner_inputs(problem: Problem, rows: Sequence[Sequence[Any]], count: int, seed: int) -> list[list[Any]]:
    """Rows with some integers made small, or made like another. They take the paths that chance seldom does."""
    rng, corners = CaseRng(seed), []
    places = [place for place, kind in enumerate(problem.input_types) if kind == "integer"]
    for row in map(list, rng.choices(rows, count if places else 0)):
        for place in rng.choices(places, rng.between(1, 2 * min(len(places), 5))):
            other = row[rng.choice(places)]
            row[place] = rng.choice([0, 0, 1, rng.between(-2, 4), other, other, other + rng.between(-2, 2), -other])
        corners.append(row)
    return corners
