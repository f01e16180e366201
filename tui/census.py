"""A generation as a table that can be sorted and filtered."""

import operator
import re
from dataclasses import dataclass

import numpy as np

from ..engine.arrays import Array, Ints, Mask
from ..engine.generation import Generation
from ..engine.language import Language
from .inspection import operator_name

_COMPARISONS = {"<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt, "=": operator.eq}
_CONDITION = re.compile(r"\b(program|size|error|children)\s*(<=|>=|<|>|=)\s*(\d+\.?\d*|\.\d+)?")


def columns_of(generation: Generation) -> dict[str, Array]:
    """What programs can be sorted by. Under sampling, the error is the mean on the cases that were run."""
    return {
        "error": generation.sample_errors if generation.errors is None else generation.groups[0].totals,
        "size": generation.sizes,
        "children": generation.children,
        "operator": generation.brood.origins,
        "program": np.arange(len(generation.programs)),
    }


def matching(generation: Generation, language: Language, query: str) -> Mask:
    """The programs that meet each condition, such as `size<20`, and have each other word in their operator or text."""
    query, columns = query.casefold(), columns_of(generation)
    found = np.ones(len(generation.programs), np.bool_)
    for name, sign, number in _CONDITION.findall(query):
        if number:
            found &= _COMPARISONS[sign](columns[name], float(number))
    if words := _CONDITION.sub(" ", query).split():
        for index in np.flatnonzero(found).tolist():
            text = f"{operator_name(columns['operator'][index])} {language.text(generation.programs[index])}".casefold()
            found[index] = all(word in text for word in words)
    return found


@dataclass(frozen=True, eq=False)
class Census:
    generation: Generation
    columns: dict[str, Array]
    order: Ints
    """The programs to show, from the top."""

    @classmethod
    def of(cls, generation: Generation, found: Mask | None, sort: str, descending: bool) -> "Census":
        columns = columns_of(generation)
        order = np.argsort(-columns[sort] if descending else columns[sort], kind="stable")
        return cls(generation, columns, order if found is None else order[found[order]])
