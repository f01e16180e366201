"""The problems that `problem.name` names."""

from ...engine.errors import InputError
from ...engine.problems import RECIPES
from ...engine.problems.problem import Problem
from ..schema.common import ProblemSection


def built_in(section: ProblemSection, name: str, seed: int | None) -> Problem:
    recipe = RECIPES[name]
    if section.output not in (None, recipe.kind) or section.labels not in (None, recipe.labels):
        raise InputError(f"problem.output: {name} has its own kind of output; leave out problem.name to change it")
    return Problem(*recipe.cases(), recipe.kind, recipe.metric, recipe.labels, answer=recipe.answer)
