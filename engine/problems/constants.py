"""Random constants that a scenario names as `random NAME`, where a range or a list would not do."""

from collections.abc import Callable

from .recipe import CaseRng
from .values import Value, ValueType

RANDOM_CONSTANTS: dict[str, tuple[ValueType, Callable[[CaseRng], Value]]] = {
    "printable char": ("char", lambda rng: chr(rng.between(32, 126))),
}
