"""The problems that `problem.name` names."""

from ...engine.errors import InputError
from ...engine.problems import RECIPES
from ...engine.problems.error_functions import OWN_TERMS
from ...engine.problems.problem import Problem
from ..schema.common import ProblemSection


def built_in(section: ProblemSection, name: str, seed: int | None) -> Problem:
    recipe = RECIPES[name]
    if section.output not in (None, recipe.kind) or section.labels not in (None, recipe.labels):
        raise InputError(f"problem.output: {name} has its own kind of output; leave out problem.name to change it")
    if section.task not in (None, recipe.task):
        raise InputError(f"problem.task: the task of {name} is {recipe.task}, and cannot be {section.task}")
    return Problem(
        *recipe.cases(seed),
        recipe.kind,
        OWN_TERMS[recipe.error] if isinstance(recipe.error, str) else recipe.error,
        recipe.labels,
        answer=recipe.answer,
        stated_types=recipe.types,
        further_kinds=recipe.further_kinds,
        task=recipe.task,
    )
