"""The files of PSB1 and PSB2, which do not say their types: those come from the problem that they are named after."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from ...engine.problems import RECIPES
from ..formats.columns import Column
from ..schema.common import ProblemSection
from .built_in import built_in
from .kinds import Kinds
from .roles import Roles, numbered_names
from .sources import suite_half
from .values import TEXTS

_SUITES = ("psb1-", "psb2-")
_NOT_TEXT = {"digits", "even-squares", "for-loop-index", "grade", "median", "number-io", "smallest"}
"""Those that print a number, a list or a label, which a file's own cells show."""


def is_in_suite(name: str | None) -> bool:
    return name is not None and name.startswith(_SUITES)


def problem_named_by(files: Sequence[str]) -> str | None:
    """The built-in problem whose NAME-edge and NAME-random these all are."""
    stems = {suite_half(file)[0] for file in files}
    return next(
        (suite + stem for stem in stems for suite in _SUITES if suite + stem in RECIPES and len(stems) == 1), None
    )


@cache
def file_kinds(name: str) -> Kinds:
    """The types of a problem's columns, where its files are used without it. An empty one is left open."""
    problem = built_in(ProblemSection(), name, None)
    printed = "" if name.partition("-")[2] in _NOT_TEXT else "string"
    outputs = (printed if kind == "printed" else kind for kind in problem.kinds)
    return Kinds(problem.input_types, tuple(outputs))


def has_suite_header(sheet: Roles, kinds: Kinds) -> bool:
    return [column.heading for column in sheet.used] == numbered_names(*map(len, kinds))


def unescaped(column: Column, kind: str, name: str | None) -> Column:
    """PSB1's CSV files write a newline as a backslash and n. They do not escape a backslash."""
    if kind not in TEXTS or column.stated or not (name or "").startswith(_SUITES[0]):
        return column
    return replace(column, untrimmed=column.untrimmed.replace("\\n", "\n"))
