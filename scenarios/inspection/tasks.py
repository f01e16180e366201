"""What a scenario asks of a program, and how well one does it, in a few words."""

from .. import library
from ..formats.files import read_toml
from ..scenario import Scenario
from ..scores import scores_text
from .numbers import figure
from .programs import Inspection

_NAMED_INPUTS = 4
_VERBS = {"exact": "Give", "regression": "Predict", "classification": "Predict the class"}


def task_of(scenario: Scenario) -> str:
    """A built-in problem's description, or else the columns that are a file's inputs and its answer."""
    problem = scenario.problem
    if name := scenario.settings.problem.name:
        own = read_toml(library.FOLDER / "tasks.toml").get(name)
        return str(own or "Fit " * problem.is_fitted + _described(name, problem.is_fitted))
    inputs, outputs = scenario.column_names[: problem.input_count], scenario.column_names[problem.input_count :]
    if len(inputs) > _NAMED_INPUTS:
        inputs = [*inputs[: _NAMED_INPUTS - 1], f"{len(inputs) - _NAMED_INPUTS + 1:,} more"]
    return f"{_VERBS[problem.task]} {_listed(outputs)}{f' from {_listed(inputs)}' if inputs else ''}."


def _described(name: str, goes_on: bool) -> str:
    text = str(library.document("scenarios", name)["description"])
    return text[0].lower() + text[1:] if goes_on else text


def _listed(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def standing_of(best: Inspection) -> str:
    """Its training and validation errors or scores, and why a program with no training error is not a solution."""
    program = best.simplification.original
    if program.score:
        return scores_text(best.task, *program.score)
    training = f"error {figure(program.total_error)}"
    if program.validation_error is None:
        return training
    if program.solves and not program.generalises:
        outcome = "does not generalise" if best.generation.solution else "not solved"
        return f"{training}, but validation error {figure(program.validation_error)}: {outcome}"
    return f"{training}, validation error {figure(program.validation_error)}"
