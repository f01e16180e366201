"""Random programs, and the three stages of mutation: modules, slip and lines."""

from typing import Any, NamedTuple

import numpy as np

from ..kernels.arrays import Array, Ints
from ..kernels.bits import bit
from ..kernels.jit import inline, kernel
from ..kernels.rng import below, gap, gap_scale, new_stream, start, uniform, word
from ..population import copy_span, with_room
from .instructions import MODULE_LINE
from .tags import TAG_BITS, TAG_MASK

_BITS_A_LINE = 3 * TAG_BITS


class Rates(NamedTuple):
    module_deletion: float
    module_duplication: float
    slip: float
    deletion: float
    insertion: float
    substitution: float
    bit_flip: float


@inline
def _named(line: Any, drawn: Ints, stream: Array) -> Any:
    return line & ~TAG_MASK | drawn[below(stream, len(drawn))]


@inline
def _random_line(drawn: Ints, stream: Array) -> Any:
    return _named(np.int64(word(stream)), drawn, stream)


@kernel
def random_programs(drawn: Ints, count: int, max_size: int, key: int) -> tuple[Ints, Ints]:
    stream, codes, offsets = new_stream(), np.empty(count * max_size, np.int64), np.zeros(count + 1, np.int64)
    for program in range(count):
        start(stream, key, program)
        offsets[program + 1] = offsets[program] + 1 + below(stream, max_size)
        for index in range(offsets[program], offsets[program + 1]):
            codes[index] = _random_line(drawn, stream)
    return codes[: offsets[count]], offsets


@kernel
def mutate(
    rates: Rates, drawn: Ints, max_size: int, codes: Ints, offsets: Ints, parents: Ints, key: int, first_child: int
) -> tuple[Ints, Ints]:
    longest = max_size
    for program in range(len(offsets) - 1):
        longest = max(longest, offsets[program + 1] - offsets[program])
    stream, lines, modules = new_stream(), np.empty(longest, np.int64), np.empty((longest + 1, 2), np.int64)
    children = np.empty(min(len(parents) * longest, 2 * len(codes)), np.int64)
    ends = np.zeros(len(parents) + 1, np.int64)
    scales = gap_scale(rates.deletion), gap_scale(rates.insertion), gap_scale(rates.substitution)
    flip_scale = gap_scale(rates.bit_flip)
    for child in range(len(parents)):
        start(stream, key, first_child + child)
        if ends[child] + longest > len(children):
            children = with_room(children, ends[child], longest)
        parent = parents[child, 0]
        length = _mutate_modules(rates, max_size, codes, offsets[parent], offsets[parent + 1], stream, modules, lines)
        length, resting = _slip(rates.slip, max_size, lines, length, stream)
        ends[child + 1] = _mutate_lines(
            scales, flip_scale, drawn, max_size, lines, length, resting, stream, children, ends[child]
        )
    return children[: ends[-1]], ends


@inline
def _mutate_modules(
    rates: Rates, max_size: int, codes: Ints, first: int, last: int, stream: Array, modules: Ints, lines: Ints
) -> int:
    """Copy the parent to `lines`, with each module there once, twice or not at all. Returns the length."""
    parent, count = codes[first:last], 0
    heads, copies = modules[:, 0], modules[:, 1]
    for index in range(len(parent)):
        heads[count] = index
        count += parent[index] & TAG_MASK == MODULE_LINE
    heads[count] = length = len(parent)
    for module in range(count):
        size = heads[module + 1] - heads[module] + (heads[0] if module == count - 1 else 0)
        deleted, duplicated = uniform(stream) < rates.module_deletion, uniform(stream) < rates.module_duplication
        change = -1 if deleted else np.int64(duplicated)
        if length + change * size < 1 or (change > 0 and length + size > max_size):
            change = 0
        copies[module], length = 1 + change, length + change * size
    # The lines above the first ModuleDef are the end of the last module.
    end = copy_span(parent, 0, heads[0], lines, 0) if count == 0 or copies[count - 1] else 0
    for module in range(count):
        for copy in range(copies[module]):
            if copy and module == count - 1:
                end = copy_span(parent, 0, heads[0], lines, end)
            end = copy_span(parent, heads[module], heads[module + 1], lines, end)
    return end


@inline
def _slip(rate: float, max_size: int, lines: Ints, length: int, stream: Array) -> tuple[int, tuple[int, int]]:
    """Repeat or remove a run of lines. Returns the length, and the range that sits out the next stage."""
    if uniform(stream) >= rate:
        return length, (0, 0)
    p, q = below(stream, length), below(stream, length)
    run = abs(p - q) + 1
    if p < q and length + run <= max_size:
        for index in range(length - 1, p - 1, -1):
            lines[index + run] = lines[index]
        return length + run, (q, q + run + 1)
    if p > q and length > run:
        for index in range(q, length - run):
            lines[index] = lines[index + run]
        return length - run, (0, 0)
    return length, (0, 0)


@inline
def _mutate_lines(
    scales: tuple[float, float, float],
    flip_scale: float,
    drawn: Ints,
    max_size: int,
    lines: Ints,
    length: int,
    resting: tuple[int, int],
    stream: Array,
    children: Ints,
    end: int,
) -> int:
    """Each kind of change skips straight to the next line or bit that it strikes."""
    flip = gap(stream, flip_scale)
    while flip < length * _BITS_A_LINE:
        if not resting[0] <= flip // _BITS_A_LINE < resting[1]:
            lines[flip // _BITS_A_LINE] ^= np.int64(bit(TAG_BITS + flip % _BITS_A_LINE))
        flip += 1 + gap(stream, flip_scale)
    deletion, insertion, substitution = gap(stream, scales[0]), gap(stream, scales[1]), gap(stream, scales[2])
    copied, size = 0, length
    while min(deletion, insertion, substitution) < length:
        index = min(deletion, insertion, substitution)
        end, copied = copy_span(lines, copied, index + 1, children, end), index + 1
        if not resting[0] <= index < resting[1]:
            if index == deletion and size > 1:
                end, size = end - 1, size - 1
            else:
                if index == substitution:
                    children[end - 1] = _named(lines[index], drawn, stream)
                if index == insertion and size < max_size:
                    children[end], end, size = _random_line(drawn, stream), end + 1, size + 1
        deletion += 1 + gap(stream, scales[0]) if index == deletion else 0
        insertion += 1 + gap(stream, scales[1]) if index == insertion else 0
        substitution += 1 + gap(stream, scales[2]) if index == substitution else 0
    return copy_span(lines, copied, length, children, end)
