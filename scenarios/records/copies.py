"""A scenario that needs none of the user's files, for a record or a study to keep."""

import json
from collections.abc import Callable
from typing import Any

from ...engine.errors import InputError
from ...engine.problems.problem import Problem
from ..arguments import assigned
from ..cases.sources import SETS
from ..formats.files import MAX_FILE_BYTES
from ..formats.tables import MAX_CELLS
from ..scenario import Scenario


def self_contained(scenario: Scenario, path_of: Callable[[str, str], str]) -> tuple[dict[str, Any], dict[str, str]]:
    """Its settings, and a copy of each set of cases that is not built in, under `path_of(set, text)`."""
    section, problem = scenario.settings.problem, scenario.problem
    own = [key for key in SETS if getattr(section, key) or (section.name is None and len(getattr(problem, key)))]
    texts = {key: _json_lines(key, problem) for key in own}
    keys: dict[str, Any] = {key: path_of(key, text) for key, text in texts.items()}
    copies = {keys[key]: text for key, text in texts.items()}
    keys |= {"input_columns": None, "output_columns": None}
    if section.name is None:
        keys |= {"output": problem.kind, "labels": list(problem.labels) or None}
        keys |= {"missing_error": float(problem.missing_error), "holdout": 0.0}
    return assigned(scenario.document(), {"problem": keys}), copies


def _json_lines(key: str, problem: Problem) -> str:
    """Refuses a copy that could not be read back, as it is longer than the files or the table that it came from."""
    lines, size, cells, cases = [], 0, 0, getattr(problem, f"{key}_cases").tolist()
    names = [*(f"input{number + 1}" for number in range(problem.input_count)), "output1"]
    for case in cases:
        values = [*problem.inputs_of(case), problem.cases.answers[case]]
        lines.append(line := json.dumps(dict(zip(names, values, strict=True))) + "\n")
        size, cells = size + len(line), cells + line.count(":")
        if size > MAX_FILE_BYTES or cells > MAX_CELLS:
            raise InputError(
                f"problem.{key}: a stored copy of its {len(cases):,} cases would be over the limit of "
                f"{MAX_FILE_BYTES // 1_000_000} MB or {MAX_CELLS:,} cells; the first {len(lines) - 1:,} would fit"
            )
    return "".join(lines)
