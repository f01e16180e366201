"""How some runs' solutions fared on the validation cases, in figures and in words."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import pandas as pd

from .groups import Panel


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
