"""A scenario that needs none of the user's files, for a record or a study to keep."""

import json
from collections.abc import Callable
from typing import Any

from ...engine.problems.problem import Cases
from ..overrides import assigned
from ..scenario import Scenario
from .sources import SETS


def self_contained(scenario: Scenario, path_of: Callable[[str, str], str]) -> tuple[dict[str, Any], dict[str, str]]:
    """Its settings, and a copy of each set of cases that is not built in, under `path_of(set, text)`."""
    section, problem = scenario.settings.problem, scenario.problem
    own = [key for key in SETS if getattr(section, key) or (section.name is None and len(getattr(problem, key)))]
    texts = {key: _json_lines(getattr(problem, key)) for key in own}
    keys: dict[str, Any] = {key: path_of(key, text) for key, text in texts.items()}
    copies = {keys[key]: text for key, text in texts.items()}
    if section.name is None:
        keys |= {"output": problem.kind, "labels": list(problem.labels) or None}
        keys |= {"missing_error": float(problem.missing_error), "holdout": 0.0}
    return assigned(scenario.document(), {"problem": keys}), copies


def _json_lines(cases: Cases) -> str:
    return "".join(
        json.dumps({f"input{number}": value for number, value in enumerate(inputs, 1)} | {"output1": answer}) + "\n"
        for inputs, answer in zip(cases.inputs.tolist(), cases.answers, strict=True)
    )
