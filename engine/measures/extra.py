"""Users' own measures. Each sees every generation, and gives a number or a dictionary of them."""

import math
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from ..context import Context, copied, read_only
from ..errors import excerpt
from ..evaluation import as_number
from ..functions import Function, as_float
from ..generation import Generation
from .figures import Figures

MOST_COLUMNS = 100
COLUMN_NAME = re.compile(r"[^\W\d_][\w-]{0,59}")


def plain_name(column: str) -> str:
    """Reports take names that differ only in case and punctuation for the same."""
    return re.sub(r"[_-]", "", column.casefold())


@dataclass(frozen=True)
class ExtraMeasures:
    functions: Sequence[Function] = ()
    taken: Collection[str] = ()
    """The plain names of the columns that records and studies already have."""

    @property
    def has_context(self) -> bool:
        return any(function.has_context for function in self.functions)

    def take(self, generation: Generation, context: Context | None) -> tuple[Figures, dict[str, Any]]:
        """Also gives what they left in `state`. They see a copy of the run's own entries, which is then dropped."""
        figures: Figures = {}
        seen, history = read_only(generation.without_history()), generation.next.history
        searched = history.state if history else {}
        if context:
            context.state.update(copied(searched))
        names: set[str] = set()
        for function in self.functions:
            given = function(seen, context=context)
            for name, value in given.items() if isinstance(given, Mapping) else [(function.name, given)]:
                self._check(function, name, value, names)
                names.add(plain_name(name))
                if value is not None and math.isfinite(as_float(value)):
                    figures[name] = as_number(float(value))
        left = context.state if context else {}
        return figures, copied({name: value for name, value in left.items() if name not in searched})

    def _check(self, function: Function, name: object, value: object, earlier: Collection[str]) -> None:
        if not (isinstance(name, str) and COLUMN_NAME.fullmatch(name)):
            raise function.fault(
                f"gave the column {excerpt(name)}; a name is a letter and then letters, digits, _ or -"
            )
        if plain_name(name) in self.taken or plain_name(name) in earlier:
            raise function.fault(f"gave the column {name!r}, but there is one of that name already; rename it")
        if len(earlier) == MOST_COLUMNS:
            raise function.fault(f"passed the limit of {MOST_COLUMNS} columns")
        if not (value is None or isinstance(value, Real | np.bool_)):
            raise function.fault(f"must return a number or a dictionary of numbers, and gave {excerpt(value)}")
