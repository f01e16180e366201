"""Registers as people write them in place of tags: `r3`, or `r3/r9` for r3 or else r9, where the type decides."""

import re
from functools import lru_cache

import numpy as np

from .tags import REGISTER_TAGS, REGISTERS, preferences

REGISTER_NAMES = tuple(f"r{register}" for register in range(REGISTERS))
_REGISTER = "r(?:1[0-5]|[0-9])"
REGISTER_OPERAND = re.compile(f"{_REGISTER}(?:/{_REGISTER}){{0,{REGISTERS - 1}}}")


def tag_for(operand: str) -> int | None:
    """A tag that is nearest to these registers, in this order. Not every order has one."""
    return _tag_preferring(tuple(map(REGISTER_NAMES.index, operand.split("/"))))


@lru_cache(4096)
def _tag_preferring(registers: tuple[int, ...]) -> int | None:
    if len(registers) == 1:
        return REGISTER_TAGS[registers[0]]
    tags = np.flatnonzero(preferences()[0] == registers[0])
    for rank, register in enumerate(registers):
        tags = tags[preferences()[rank, tags] == register]
    return int(tags[0]) if len(tags) else None


def operand_for(tag: int, kind: str, vectors: set[int]) -> str:
    """The shortest name that always selects what the tag does, if only `vectors` can hold vectors. Else the tag."""
    choices = _choices(tag, kind, vectors)
    ranked = choices or preferences()[:1, tag].tolist()
    for count in range(1, len(ranked) + 1):
        other = _tag_preferring(tuple(ranked[:count]))
        if other is not None and _choices(other, kind, vectors) == choices:
            return "/".join(REGISTER_NAMES[register] for register in ranked[:count])
    return f"{tag:016b}"


def _choices(tag: int, kind: str, vectors: set[int]) -> list[int]:
    """The registers that a tag might select, from the nearest on."""
    ranked: list[int] = preferences()[:, tag].tolist()
    if kind == "V":
        return [register for register in ranked if register in vectors]
    last = next((rank for rank, register in enumerate(ranked) if kind != "N" or register not in vectors), REGISTERS)
    return ranked[: last + 1]
