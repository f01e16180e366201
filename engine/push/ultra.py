"""ULTRA: uniform linear transformation with repair and alternation (Spector and Helmuth, 2014)."""

from typing import NamedTuple

import numpy as np

from ..kernels.arrays import Array, Ints, Mask
from ..kernels.jit import inline, kernel
from ..kernels.rng import below, coin, gap, gap_scale, new_stream, start
from ..population import copy_span, with_room
from .alternation import alternate
from .instructions import CLOSE, OPEN, PADDING
from .points import count_points
from .random_code import Atoms, generate


class Ultra(NamedTuple):
    alternation_rate: float
    alignment_deviation: float
    mutation_rate: float
    pad_tokens: bool
    """Pad to equal numbers of tokens. Clojush pads to equal numbers of top-level elements."""
    max_points: int


@kernel
def ultra(
    settings: Ultra, atoms: Atoms, codes: Ints, offsets: Ints, parents: Ints, key: int, first_child: int
) -> tuple[Ints, Ints, Mask]:
    count, longest = len(parents), 2 * settings.max_points
    for program in range(len(offsets) - 1):
        longest = max(longest, offsets[program + 1] - offsets[program])
    stream, padded, tokens = new_stream(), np.empty(4 * longest, np.int64), np.empty(2 * longest + 8, np.int64)
    children = np.empty(len(codes) * count // (len(offsets) - 1) * 5 // 4 + len(tokens), np.int64)
    ends, oversize = np.zeros(count + 1, np.int64), np.zeros(count, np.bool_)
    scales = gap_scale(settings.alternation_rate), gap_scale(settings.mutation_rate)
    for child in range(count):
        start(stream, key, first_child + child)
        if ends[child] + len(tokens) > len(children):
            children = with_room(children, ends[child], len(tokens))
        ends[child + 1], oversize[child] = _make_child(
            settings, scales, atoms, codes, offsets, parents[child], stream, padded, tokens, children, ends[child]
        )
    return children[: ends[count]], ends, oversize


@inline
def _make_child(
    settings: Ultra,
    scales: tuple[float, float],
    atoms: Atoms,
    codes: Ints,
    offsets: Ints,
    parents: Ints,
    stream: Array,
    padded: Ints,
    tokens: Ints,
    children: Ints,
    at: int,
) -> tuple[int, bool]:
    first = codes[offsets[parents[0]] : offsets[parents[0] + 1]]
    second = codes[offsets[parents[1]] : offsets[parents[1] + 1]]
    if len(first) == 1 or len(second) == 1:
        return copy_span(first, 0, len(first), children, at), False
    surplus = len(first) - len(second) if settings.pad_tokens else _count_at(first, 1) - _count_at(second, 1)
    middle = _pad(first, -surplus, padded, 0)
    lengths = middle, _pad(second, surplus, padded, middle) - middle
    deviation, most = settings.alignment_deviation, 2 * settings.max_points
    length = alternate(padded, (0, middle), lengths, scales[0], deviation, most, stream, tokens)
    _mutate(tokens[:length], scales[1], atoms, stream)
    end = _rebuild(tokens[: _repair(tokens, length, stream)], children, at)
    if end - at > settings.max_points and count_points(children[at:end]) > settings.max_points:
        return copy_span(first, 0, len(first), children, at), True
    return end, False


@inline
def _count_at(tokens: Ints, level: int) -> int:
    """How many programs lie inside exactly `level` lists."""
    count = depth = 0
    for code in tokens:
        count += (depth == level) & (code != CLOSE)
        depth += (code == OPEN) - np.int64(code == CLOSE)
    return count


@inline
def _pad(parent: Ints, placeholders: int, padded: Ints, at: int) -> int:
    end = copy_span(parent, 0, len(parent) - 1, padded, at)
    for _ in range(placeholders):
        padded[end], end = PADDING, end + 1
    padded[end] = CLOSE
    return end + 1


@inline
def _mutate(tokens: Ints, scale: float, atoms: Atoms, stream: Array) -> None:
    position = gap(stream, scale)
    while position < len(tokens):
        option = below(stream, len(atoms.starts) + 2)
        tokens[position] = generate(atoms, option - 2, stream) if option >= 2 else OPEN if option else CLOSE
        position += 1 + gap(stream, scale)


@inline
def _repair(tokens: Ints, length: int, stream: Array) -> int:
    """Mend unmatched closing brackets from the left; then the same again on the mirror image."""
    opener, closer = OPEN, CLOSE
    for _ in range(2):
        position = depth = 0
        while position < length:
            depth += (tokens[position] == opener) - np.int64(tokens[position] == closer)
            position += 1
            if depth < 0:
                change = _mend(tokens, length, position, opener, closer, stream)
                length, position, depth = length + change, position + change, 0
        if opener == OPEN and depth == 0:
            break
        for left in range(length // 2):
            tokens[left], tokens[length - 1 - left] = tokens[length - 1 - left], tokens[left]
        opener, closer = closer, opener
    return length


@inline
def _mend(tokens: Ints, length: int, reach: int, opener: int, closer: int, stream: Array) -> int:
    """Insert an opener or delete a closer among the first `reach` tokens. Returns the change in length."""
    place = below(stream, reach)
    if coin(stream):
        for index in range(length, place, -1):
            tokens[np.uint64(index)] = tokens[np.uint64(index - 1)]
        tokens[place] = opener
        return 1
    while tokens[place] != closer:
        place = below(stream, reach)
    for index in range(place, length - 1):
        tokens[np.uint64(index)] = tokens[np.uint64(index + 1)]
    return -1


@inline
def _rebuild(tokens: Ints, children: Ints, end: int) -> int:
    """Write the tokens as one program, without placeholders."""
    wrap = _count_at(tokens, 0) != 1 or tokens[0] == PADDING
    children[end] = OPEN
    end += wrap
    for code in tokens:
        children[np.uint64(end)] = code
        end += code != PADDING
    children[end] = CLOSE
    return int(end + wrap)
