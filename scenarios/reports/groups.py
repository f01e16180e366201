"""Sorts runs into experiments, problems and conditions, finds the controls, and counts what passed validation."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from ...engine.errors import InputError, excerpt, unknown
from ...engine.kernels.arrays import Floats
from ..arguments import tidy_name
from ..records.study_table import SCORES

_WHAT_DIFFERS = ["condition", "method", "sampling", "rate"]
_DOTTED_KEY = re.compile(r"(?<!\S)((?:[a-z_]+\.)+)(\w+=)")


@dataclass(frozen=True, eq=False)
class ConditionRuns:
    """The runs of one condition on one problem."""

    experiment: str
    problem: str
    condition: str
    label: str
    """What figures and a paper's tables call it."""
    method: str
    sampling: str
    rate: float
    runs: pd.DataFrame
    split: str
    """The end of its name: its values in the columns of `--by`."""

    @property
    def name(self) -> str:
        """The condition's, without its problem."""
        return self.condition.removeprefix(f"{self.problem}/")

    @property
    def family(self) -> str:
        """The name that it shares with the other parts of a split condition."""
        return self.name.removesuffix(self.split).rstrip()

    @property
    def solved(self) -> int:
        return int(self.runs["solved"].sum())

    @property
    def key(self) -> dict[str, Any]:
        return {"experiment": self.experiment, "problem": self.problem, "condition": self.condition}

    def values(self, column: str, solved_only: bool = False) -> Floats:
        runs = self.runs[self.runs["solved"] == 1] if solved_only else self.runs
        return runs[column].dropna().to_numpy(float)


Panel = list[ConditionRuns]
"""The conditions of one experiment and problem, which are compared with each other. The control is first."""


def labels_of(panels: Sequence[Panel]) -> list[str]:
    return list(dict.fromkeys(group.label for panel in panels for group in panel))


def experiments(runs: pd.DataFrame, control: str | None = None) -> dict[str, list[Panel]]:
    """The control is the condition named; by default standard lexicase, or failing that the first."""
    found = {
        str(experiment): [_panel(rows) for _, rows in its_runs.groupby("problem", sort=False)]
        for experiment, its_runs in runs.groupby("experiment", sort=False)
    }
    panels = [panel for its_panels in found.values() for panel in its_panels]
    if control is not None and not any(_is_named(group, control) for panel in panels for group in panel):
        raise InputError(f"--control: {unknown('condition', control, [g.label for panel in panels for g in panel])}")
    for panel in panels:
        chosen = [group for group in panel if _is_named(group, control or "")] or [*filter(_is_standard, panel), *panel]
        panel.insert(0, panel.pop(panel.index(chosen[0])))
    return found


def labelled(found: dict[str, list[Panel]], renamings: Sequence[str]) -> dict[str, list[Panel]]:
    """With `bias=1` for `selection.bias=1` where that confuses nothing, and then with each OLD=NEW."""
    names = labels_of([panel for panels in found.values() for panel in panels])
    keys = {key for name in names for key in _DOTTED_KEY.findall(name)}
    short = {name: _DOTTED_KEY.sub(r"\2", name) for name in names}
    if len({last for _, last in keys}) < len(keys) or len(set(short.values())) < len(names):
        short = {name: name for name in names}
    labels, known = dict(short), {label: name for name, label in short.items()} | {name: name for name in names}
    for renaming in renamings:
        # Either side may have an equals sign of its own.
        old = max((it for it in known if renaming.startswith(f"{it}=")), key=len, default=None)
        if old is None or not (new := renaming[len(old) + 1 :].strip()):
            cause = unknown("condition", renaming.rpartition("=")[0], names)
            raise InputError(f"--label: {cause if old is None and '=' in renaming else 'write it as OLD=NEW'}")
        labels[known[old]] = new
    if twice := [label for label in labels.values() if list(labels.values()).count(label) > 1]:
        raise InputError(f"--label: two conditions would be called {excerpt(twice[0])}")
    return {
        experiment: [[replace(group, label=labels[group.name]) for group in panel] for panel in panels]
        for experiment, panels in found.items()
    }


def _panel(runs: pd.DataFrame) -> Panel:
    experiment, problem = runs.iloc[0][["experiment", "problem"]]
    runs = runs.assign(rate=runs["rate"].mask(runs["sampling"] == "all", 1.0))
    parts = [rows for _, rows in runs.groupby(_WHAT_DIFFERS, sort=False, dropna=False)]
    given = [rows["condition"].iloc[0] for rows in parts]
    groups = []
    for rows in parts:
        condition, method, sampling, rate = rows.iloc[0][_WHAT_DIFFERS]
        if not condition or given.count(condition) > 1:
            condition = f"{condition} {_described(method, sampling, rate)}".strip()
        for split, its_rows in rows.groupby("split", sort=False):
            name = f"{condition} {split}".strip()
            label = name.removeprefix(f"{problem}/")
            groups.append(ConditionRuns(experiment, problem, name, label, method, sampling, rate, its_rows, str(split)))
    if not any(given):
        families = list(dict.fromkeys((group.method, group.sampling) for group in groups))
        groups.sort(key=lambda group: (families.index((group.method, group.sampling)), -group.rate))
    return groups


def _described(method: str, sampling: str, rate: float) -> str:
    words = [
        "" if method == "lexicase" else method,
        "" if sampling == "all" else sampling,
        "" if sampling == "all" or np.isnan(rate) else f"{rate * 100:.6g}%",
    ]
    return " ".join(filter(None, words)) or "standard"


def _is_named(group: ConditionRuns, name: str) -> bool:
    names = group.condition, group.label, group.condition.removesuffix(group.split), group.family
    return tidy_name(name) in map(tidy_name, names)


def _is_standard(group: ConditionRuns) -> bool:
    if not group.method and not group.sampling:
        return group.family.casefold() in ("standard", "control", "baseline")
    return group.method in ("", "lexicase") and group.sampling in ("", "all")


def are_fitted(runs: pd.DataFrame) -> bool:
    """Whether they are all regressions or classifications."""
    return bool(runs[list(SCORES)].notna().any(axis=1).all())


class Validation(NamedTuple):
    passed: int
    failed: int
    unchecked: int
    held_out: bool
    """Whether a run could count as solved without passing them."""

    @classmethod
    def of(cls, runs: pd.DataFrame) -> Self:
        results = runs["generalised"][runs["solved"] == 1]
        passed, failed = int(results.eq(1).sum()), int(results.eq(0).sum())
        return cls(passed, failed, len(results) - passed - failed, bool(failed or runs["held_out"].any()))

    @property
    def verdict(self) -> str:
        checked = self.passed + self.failed
        if not checked:
            unknown = "Whether solutions generalise is not known: the runs have no results on validation cases."
            return unknown if self.unchecked else "No run found a solution, so none generalises."
        if self.held_out:
            words = f"{self.passed:,} of {checked:,} solutions generalise to the held-out validation cases"
            words += f"; {self.failed:,} fit only the training cases." if self.failed else "."
        else:
            words = f"{'The checked' if self.unchecked else 'All'} solutions passed the validation cases."
        return f"{words} {self.unchecked:,} more were not checked on validation cases." if self.unchecked else words

    @property
    def solution(self) -> str:
        """What counted as a solution, for a figure's axis."""
        if self.held_out:
            return "a solution of the training cases, whether or not it generalises"
        if self.unchecked:
            return f"a solution ({'not all' if self.passed else 'not'} known to generalise)"
        return "a solution that passed the validation cases" if self.passed else "a solution"


def validation_of(panels: Sequence[Panel]) -> Validation:
    return Validation.of(pd.concat(group.runs for panel in panels for group in panel))
