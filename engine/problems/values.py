"""The types of inputs and outputs, and how kernels hold their values.

Every value is one double. A boolean is 0 or 1, and a char is its code. A string or a vector is a *handle*: where its
elements start in an array of items, and how many there are.
"""

import sys
from collections.abc import Sized
from typing import Any, Literal, NamedTuple, get_args

import numpy as np

from ..errors import InputError, excerpt
from ..kernels.arrays import Floats

LARGEST_INTEGER = 10**12
LONGEST = 5000
"""The most elements in a string, a vector or the printed text."""
HANDLE_BITS = 13
"""A handle's low bits are its length."""

ValueType = Literal[
    "integer", "boolean", "float", "char", "string", "vector_integer", "vector_boolean", "vector_float", "vector_string"
]
TYPES: tuple[ValueType, ...] = get_args(ValueType)
NUMERIC = TYPES[:3]
ELEMENTS: dict[str, ValueType] = {
    **{"string": "char", "printed": "char", "list": "integer"},
    **{f"vector_{name}": name for name in TYPES if f"vector_{name}" in TYPES},
}
"""The type of the elements of each kind of sequence."""

Value = int | bool | float | str | list[Any]


class Outcomes(NamedTuple):
    """What some programs gave on some cases."""

    values: Floats
    """[program, case, output], with NaN where there is no output. A label is its place among the labels."""
    items: Floats
    """What their handles point into."""


class Packer:
    """Turns plain values into doubles, and gathers the elements of sequences."""

    def __init__(self) -> None:
        self.items: list[float] = []

    def pack(self, value: Any, kind: str) -> float:
        if kind not in ELEMENTS:
            return float(ord(value) if kind == "char" else value) + 0.0
        elements = list(value.encode()) if ELEMENTS[kind] == "char" else [self.pack(it, ELEMENTS[kind]) for it in value]
        self.items += elements
        return float(len(self.items) - len(elements) << HANDLE_BITS | len(elements))


def unpack(number: float, kind: str, items: Floats) -> Any:
    if kind not in ELEMENTS:
        return chr(int(number)) if kind == "char" else {"float": float, "boolean": bool}.get(kind, int)(number)
    start, length = divmod(int(number), 2**HANDLE_BITS)
    elements = [unpack(element, ELEMENTS[kind], items) for element in items[start : start + length].tolist()]
    return "".join(elements) if ELEMENTS[kind] == "char" else elements


def too_long(sequence: Sized) -> InputError:
    what, unit = ("string", "characters") if isinstance(sequence, str) else ("vector", "elements")
    return InputError(f"a {what} of {len(sequence):,} {unit} is over the limit of {LONGEST:,}")


def checked(value: Any, kind: str, fitted: bool = False) -> Any:
    """The value as plain Python, if of that type and within Push's limits. A `fitted` problem's floats have none."""
    value = value.tolist() if isinstance(value, np.ndarray | np.generic) else value
    if kind in ELEMENTS and isinstance(value, str | list | tuple) and len(value) > LONGEST:
        raise too_long(value)
    if ELEMENTS.get(kind) == "char" or kind == "char":
        fits = isinstance(value, str) and value.isascii() and (kind != "char" or len(value) == 1)
    elif kind in ELEMENTS:
        if fits := isinstance(value, list | tuple):
            value = [checked(element, ELEMENTS[kind]) for element in value]
    elif kind == "boolean":
        fits = isinstance(value, int) and value in (0, 1)
        value = bool(value) if fits else value
    else:
        largest = sys.float_info.max if fitted else LARGEST_INTEGER
        number = int | float if kind == "float" else int
        fits = isinstance(value, number) and abs(value) <= largest
        value = (float(value) + 0.0 if kind == "float" else int(value)) if fits else value
    if not fits:
        limit = "ASCII" if "char" in (kind, ELEMENTS.get(kind)) else "finite" if fitted else "within ±10^12"
        raise InputError(
            f"{excerpt(value)} should be of the type {kind}"
            + f" ({limit})" * (kind != "boolean" and "vector" not in kind)
        )
    return value


def type_of(value: Any) -> ValueType:
    """The type that a plain value suggests. An empty list is a vector of integers."""
    if isinstance(value, list | tuple | np.ndarray):
        elements = {type_of(element) for element in value}
        return next(
            (it for it in TYPES[5:] if {ELEMENTS[it]} == elements),
            "vector_float" if "float" in elements else "vector_integer",
        )
    if isinstance(value, bool | np.bool_):
        return "boolean"
    return "string" if isinstance(value, str) else "float" if isinstance(value, float | np.floating) else "integer"
