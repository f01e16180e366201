"""Reads a column of cases whose type is settled: all of it as an array, and the rows that are used as plain values."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any, cast
from weakref import WeakKeyDictionary

import numpy as np

from ...engine.kernels.arrays import Array, Ints
from ...engine.problems.answers import printed_float
from ...engine.problems.problem import Cases, Problem
from ..formats.columns import PLAIN_INTEGER, Column
from ..formats.rows import END
from .labels import label_of
from .numbers import boolean_from, float_from, integer_from, real_from
from .sequences import list_from, lists_of, strings_of, vector_from, vectors_of

TEXTS = ("string", "char", "printed")
"""The types whose cells are taken as they are written."""

_NOT_GROUPED = r"(?![1-9][0-9]{0,2}\.[0-9]{3}\b)"
_FLOATS = {
    "float": (r"[0-9]{1,12}+(?:\.[0-9]{1,30}+)?+(?:[eE]-[0-9]{1,3}+)?+", float_from),
    "real": (r"[0-9]{1,30}+(?:\.[0-9]{1,30}+)?+(?:[eE](?:-[0-9]{1,3}+|\+?+[0-9]{1,2}+))?+", real_from),
}
"""The spellings that need no second look, and what reads the others. A `real` is a float of any size."""
_integers: WeakKeyDictionary[Column, Ints] = WeakKeyDictionary()
"""Settling a column's type may take reading it, which is then not done again."""


def array_of(column: Column, kind: str, labels: Sequence[str] = (), stated: bool = False) -> Array:
    """Numbers, booleans as 0 and 1, labels by their place, or checked text. `stated`: the settings gave the kind."""
    if kind == "integer":
        if column not in _integers:
            plain = column.respelled(PLAIN_INTEGER, partial(integer_from, column.table, whole=stated))
            _integers[column] = cast(Ints, plain.plain_integers)
        return _integers[column]
    if kind in _FLOATS:
        spelling, parse_float = _FLOATS[kind]
        # Beside semicolons or tabs, 1.234 could have thousands.
        pattern = "-?" + _NOT_GROUPED * (column.table.separator not in ", ") + spelling
        if not column.all_match(pattern) and column.all_match("-?" + spelling) and column.table.decimal_mark == ".":
            pattern = "-?" + spelling
        text = column.respelled(pattern, partial(parse_float, column.table)).text
        return np.fromstring(text.replace(END, " "), np.float64, sep=" ") + 0.0
    if kind in ("boolean", "label"):
        parse = partial(boolean_from, stated=stated) if kind == "boolean" else partial(label_of, labels)
        return np.array(column.read(parse), np.int64)
    if kind == "category":
        return np.array(strings_of(replace(column, untrimmed=""), "string"), object)
    if kind == "list":
        return np.array(lists_of(column), object)
    return np.array((strings_of if kind in TEXTS else vectors_of)(column, kind), object)


def kind_to_read(problem: Problem, kind: str, columns: Sequence[Column]) -> str:
    """A fitted problem's floats have no limit, and its strings are trimmed.

    A printed float is read as a number, since its text is the one that Push prints, with at most ten decimals.
    """
    if problem.is_fitted:
        return {"float": "real", "string": "category"}.get(kind, kind)
    is_scored_as_number = isinstance(problem.error, tuple) and any(term.metric == "number" for term in problem.error)
    is_float = is_scored_as_number or all(column.stated == {float} for column in columns)
    return "float" if kind == "printed" and is_float else kind


def values_of(array: Array, kind: str, labels: Sequence[str] = ()) -> list[Any]:
    if kind.startswith("vector"):
        return [vector_from(kind, text) for text in array.tolist()]
    if kind == "printed" and array.dtype == np.float64:
        return list(map(printed_float, array.tolist()))
    convert = {"boolean": bool, "label": labels.__getitem__, "list": list_from}.get(kind)
    return list(map(cast(Any, convert), array.tolist())) if convert else list(array.tolist())


def cases_of(problem: Problem, inputs: Sequence[Array], answers: Sequence[Array]) -> Cases:
    """From the arrays of the columns. With no `answers`, the cases have none."""
    outputs = [values_of(array, kind, problem.labels) for array, kind in zip(answers, problem.kinds, strict=False)]
    joined = outputs[0] if len(outputs) == 1 else list(zip(*outputs, strict=True))
    if all(array.dtype == np.int64 for array in inputs):
        return Cases(np.column_stack(inputs), joined)
    columns = map(values_of, inputs, problem.input_types, strict=False)
    return Cases(np.column_stack([np.fromiter(values, object) for values in columns]), joined)
