"""Whether a solution generalises, in the words that every summary uses. It must not import the engine."""

from collections.abc import Mapping
from typing import Any, NamedTuple


class Verdict(NamedTuple):
    mark: str
    brief: str
    reason: str
    """Follows "the solution"."""
    found: str
    """Follows "found"."""

    @property
    def label(self) -> str:
        return f"{self.mark} {self.brief}"

    @property
    def sentence(self) -> str:
        return f"{self.brief.capitalize()}: the solution {self.reason}."


GENERALISES = Verdict("✓", "generalises", "passes the validation cases", "a solution that generalises")
OVERFITS = Verdict(
    "✗",
    "does not generalise",
    "passes the training cases, but fails validation",
    "a solution that does not generalise",
)
UNTESTED = Verdict(
    "?", "untested", "passes the training cases, and there are no validation cases", "an untested solution"
)
UNCHECKED = Verdict(
    "?", "not checked", "passes the training cases, and its validation is not on record", "an unchecked solution"
)
EXACT = Verdict("✓", "exact fit", "passes the training and the held-out rows", "an exact fit")
EXACT_ON_TRAINING = Verdict(
    "■",
    "exact on training",
    "passes the training rows, but not every held-out row",
    "an exact fit of the training rows",
)
"""Usual for noisy labels, so it is no failure."""
EXACT_UNTESTED = Verdict(
    "?", "exact on training", "passes the training rows, and none were held out", "an exact fit of the training rows"
)
SIMPLIFIED_FAILS = "Its simplified form fails validation cases that the original passes."


def verdict_of(generalises: bool | None, task: str = "exact") -> Verdict:
    """For a program that passes the training cases. `generalises` is None where there are no validation cases."""
    if task != "exact":
        return EXACT_UNTESTED if generalises is None else EXACT if generalises else EXACT_ON_TRAINING
    return UNTESTED if generalises is None else GENERALISES if generalises else OVERFITS


def recorded_verdict(summary: Mapping[str, Any]) -> Verdict | None:
    """From a summary, or from a `run.json`, which lacks one until its run has closed. None if there is no solution."""
    if not summary.get("solved"):
        return None
    if "generalised" not in summary:
        return UNCHECKED
    return verdict_of(summary["generalised"], summary.get("task", "exact"))
