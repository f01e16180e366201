"""Expands a study file into named conditions, and picks among them."""

import json
import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from itertools import product
from pathlib import PurePath
from typing import Any

from ...engine.errors import InputError, excerpt, unknown
from .. import plugins
from ..arguments import tidy_name
from ..schema.study import ConditionEntry, StudyFile

MAX_CONDITIONS = 2000


@dataclass(frozen=True, eq=False)
class Cell:
    """A condition whose scenario is not loaded yet."""

    entry: ConditionEntry
    problem: str | None
    label: str
    varied: dict[str, Any]

    @property
    def name(self) -> str:
        return self.label if self.problem is None else f"{self.problem}/{self.label}"


def expand(file: StudyFile, overrides: Mapping[str, Any]) -> list[Cell]:
    """Every condition, problem by problem. An override of a varied key replaces its list of values."""
    count = sum(math.prod(map(len, (file.vary | entry.vary).values())) for entry in file.conditions)
    if count * max(len(file.problems), 1) > MAX_CONDITIONS:
        raise InputError(f"vary: the grid is over the limit of {MAX_CONDITIONS:,} conditions")
    cells = [
        Cell(entry, problem, _label(entry, file, varied), varied)
        for problem in [*map(tidy_name, file.problems)] or [None]
        for entry in file.conditions
        for varied in _combinations(file.vary | entry.vary, overrides)
    ]
    name, times = Counter(cell.name for cell in cells).most_common(1)[0]
    if times > 1:
        raise InputError(f"conditions: {times} are named {excerpt(name)}; give each its own name")
    return cells


def _combinations(axes: Mapping[str, Sequence[Any]], overrides: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    replaced = {key: value if isinstance(value, list) else [value] for key, value in overrides.items() if key in axes}
    for key, values in replaced.items():
        if not values:
            raise InputError(f"{key}: a varied key needs at least one value")
    lists = [[plugins.named({key: it}).get(key, it) for it in values] for key, values in {**axes, **replaced}.items()]
    return (dict(zip(axes, values, strict=True)) for values in product(*lists))


def _label(entry: ConditionEntry, file: StudyFile, varied: Mapping[str, Any]) -> str:
    words = [
        value if isinstance(value, str) else f"{key}={json.dumps(value, default=str)}" for key, value in varied.items()
    ]
    scenario = entry.scenario or (None if words else file.scenario)
    name = entry.name or (scenario and PurePath(scenario).name.removesuffix(".toml"))
    return " ".join(" ".join([name or "", *words]).split()) or "default"


def picked(cells: Sequence[Cell], patterns: Sequence[str]) -> list[Cell]:
    """The conditions that match a pattern by their whole name, without their problem, or without their values."""

    def matches(cell: Cell, pattern: str) -> bool:
        names = [tidy_name(name) for name in (cell.name, cell.label, cell.entry.name) if name]
        return any(name == tidy_name(pattern) or fnmatchcase(name, tidy_name(pattern)) for name in names)

    for pattern in patterns:
        if not any(matches(cell, pattern) for cell in cells):
            raise InputError(unknown("condition", pattern, [cell.label for cell in cells]))
    return [cell for cell in cells if not patterns or any(matches(cell, pattern) for pattern in patterns)]
