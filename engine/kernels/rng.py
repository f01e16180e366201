"""Random streams. A key comes from (seed, generation, purpose); in a kernel, each item draws from (key, its index).

Built-in methods never use NumPy's `Generator`, whose streams may change between its releases. Plugins are given one.
"""

import math
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from .arrays import Array, Ints
from .bits import GOLDEN, scramble
from .jit import inline, kernel

_WORD = 2**64 - 1
NEVER = 2**40


class Keys(NamedTuple):
    """One key for each purpose. New purposes go at the end, which leaves the others as they are."""

    founding: int
    sampling: int
    operators: int
    selection: int
    variation: int
    measurement: int
    display: int


@lru_cache(maxsize=16)
def keys(seed: int, generation: int) -> Keys:
    words = np.random.SeedSequence(seed, spawn_key=(generation,)).generate_state(len(Keys._fields), np.uint64)
    return Keys(*(words >> np.uint64(1)).tolist())


def subkey(key: int, index: int) -> int:
    """A key for one part of a purpose, such as a group or a step. Streams scramble it further."""
    return ((key ^ key >> 29) * 0xD1342543DE82EF95 + (index + 1) * 0x2545F4914F6CDD1D & _WORD) >> 1


def key_from(rng: np.random.Generator) -> int:
    return int(rng.integers(2**63))


@kernel
def new_stream() -> Array:
    return np.zeros(1, np.uint64)


@inline
def start(stream: Array, key: int, index: int) -> None:
    stream[0] = scramble(scramble(key) + np.uint64(index) * GOLDEN)


@inline
def word(stream: Array) -> Any:
    stream[0] += GOLDEN
    return scramble(stream[0])


@inline
def uniform(stream: Array) -> Any:
    """A draw from [0, 1)."""
    return np.int64(word(stream) >> np.uint64(11)) * 2.0**-53


@inline
def below(stream: Array, bound: Any) -> Any:
    """A draw from 0 .. bound - 1."""
    return np.int64(uniform(stream) * bound)


@inline
def coin(stream: Array) -> Any:
    return uniform(stream) < 0.5


@inline
def normal(stream: Array) -> float:
    return math.sqrt(-2 * math.log(1 - uniform(stream))) * math.cos(2 * math.pi * uniform(stream))


@inline
def gap_scale(rate: float) -> float:
    """Prepare a rate for `gap`."""
    return 1 / math.log1p(-rate) if rate > 0 else 1.0


@inline
def gap(stream: Array, scale: float) -> int:
    """How many trials fail before the next success: one draw in place of one a trial."""
    return NEVER if scale > 0 else int(min(math.log(1 - uniform(stream)) * scale, NEVER))


@inline
def draw_next(stream: Array, items: Array, position: int, stop: int) -> Any:
    """One step of a Fisher-Yates shuffle of items[position:stop]. Returns where the drawn item came from."""
    source = position + below(stream, stop - position)
    items[position], items[source] = items[source], items[position]
    return source


@kernel
def permutation(key: int, index: int, count: int) -> Ints:
    """The order of `count` items that the stream (key, index) draws."""
    stream = new_stream()
    start(stream, key, index)
    items = np.empty(count, np.int64)
    for position in range(count):
        items[position] = position
    for position in range(count):
        draw_next(stream, items, position, count)
    return items
