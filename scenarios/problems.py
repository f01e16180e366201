"""Makes the problem that a `[problem]` table describes."""

from pathlib import Path

from ..engine.errors import InputError
from ..engine.problems.papers import RECIPES
from ..engine.problems.problem import Problem
from .schema.common import ProblemSection


def build_problem(section: ProblemSection, folder: Path) -> Problem:
    if section.name is None:
        raise InputError(f"problem.name: this key is needed; choose from {', '.join(RECIPES)}")
    recipe = RECIPES[section.name]
    missing_error = section.missing_error or 1000
    return Problem(*recipe.cases(), recipe.kind, recipe.metric, recipe.labels, missing_error, recipe.answer)
