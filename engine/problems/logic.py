"""The boolean problems of Koza (1992). Each trains on its whole truth table, so nothing is left for validation."""

from collections.abc import Callable
from itertools import product

from .problem import Metric
from .recipe import Recipe
from .values import ValueType

_BIT: tuple[ValueType] = ("boolean",)


def multiplexer(*bits: bool) -> bool:
    """The first bits are an address, highest first, which picks one of the others."""
    width = len(bits).bit_length() - 1
    address = sum(bit << place for place, bit in enumerate(reversed(bits[:width])))
    return bool(bits[width + address])


def even_parity(*bits: bool) -> bool:
    return sum(bits) % 2 == 0


def _truth_table(rule: Callable[..., bool], inputs: int) -> Recipe:
    rows = list(product((False, True), repeat=inputs))
    return Recipe(rule, "boolean", Metric.MATCH, fixed=rows, types=_BIT * inputs)


RECIPES = {
    "multiplexer": _truth_table(multiplexer, 6),
    "multiplexer-11": _truth_table(multiplexer, 11),
    "parity": _truth_table(even_parity, 5),
}
