"""From a program to source that has been checked against the kernel."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ...evaluation import Evaluator
from ...kernels.arrays import Ints
from .expressions import Expression
from .paths import Tracer

TRACERS: dict[str, Callable[[Evaluator, Ints], Tracer]] = {}
"""By the language's name."""


class Source(NamedTuple):
    text: str | None
    reason: str | None = None
    """Why there is no text."""
    checked: int = 0
    """On how many inputs it gave what the kernel gives."""
    expression: Expression | None = None
    """What `solve` returns."""
    arguments: tuple[str, ...] = ()
    """The names that `solve` gives to the inputs."""


def source_of(evaluator: Evaluator, program: Ints, names: Sequence[str]) -> Source:
    """`names` are those of the input columns."""
    return Source(None, f"{evaluator.language.name} programs cannot be traced")
