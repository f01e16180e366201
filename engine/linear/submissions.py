"""Scores what a path submitted. The errors are kept as a value, so each output is scored once on each case."""

from typing import Any

import numpy as np

from ..kernels.arrays import Floats, Ints
from ..kernels.bits import ONE, count_bits, lowest_bit, unsigned_range
from ..kernels.jit import called, inline, pasted
from ..problems.scoring import Answers, Outputs, lane_error
from ..problems.values import LARGEST_INTEGER
from .effects import whole
from .instructions import SUBMISSION, Op
from .memory import UNSET, WORDS, Memory, pack
from .tags import tag_of
from .values import add_value, slot_of


@pasted
def score_path(
    memory: Memory, numbers: Floats, outputs: Outputs, answers: Answers, cases: Ints, errors: Floats
) -> None:
    node = memory.registers[SUBMISSION]
    output = 0 if node == UNSET else np.int64(memory.known[node])
    key = pack(Op.ERRORS, output, 0, 0)
    slot = slot_of(memory, key)
    if not memory.slots[slot]:
        memory.slots[slot] = add_value(memory, key, 1)
    value = memory.slots[slot]
    kept, scored = numbers[memory.rows[value]], memory.truths[value]
    for word in range(WORDS):
        lanes = memory.lanes[word]
        unscored = lanes & ~scored[word]
        scored[word] |= lanes
        if unscored:
            _score(memory, numbers, outputs, answers, cases, output, kept, word, unscored)
        while lanes:
            lane = np.uint64(64 * word + lowest_bit(lanes))
            errors[lane] = kept[lane]
            lanes &= lanes - ONE


@called
def _score(
    memory: Memory,
    numbers: Floats,
    outputs: Outputs,
    answers: Answers,
    cases: Ints,
    output: Any,
    kept: Floats,
    word: int,
    lanes: Any,
) -> None:
    count, bound = _list_items(memory, output) if answers.is_list else 0, memory.integer_bound
    while lanes:
        lane = 64 * word + lowest_bit(lanes)
        for index in range(count):
            outputs.items[lane, index] = whole(numbers[memory.rows[memory.wanted[count - 1 - index]], lane], bound)
        if answers.is_list:
            outputs.values[lane] = count
        else:
            outputs.values[lane] = whole(numbers[memory.rows[output], lane], bound) if output else np.nan
        kept[lane] = lane_error(outputs, answers, lane, cases[lane])
        lanes &= lanes - ONE


@called
def add_terms(memory: Memory, numbers: Floats, terms: Floats, first: int) -> None:
    """For a fitted problem: add each of the path's submissions to the term of the line that made it."""
    node, count = np.int64(memory.registers[SUBMISSION]), 0
    for word in range(WORDS):
        count += count_bits(memory.lanes[word])
    while node != UNSET:
        submission = memory.nodes[node]
        values, node = numbers[memory.rows[memory.known[tag_of(submission, 0)]]], tag_of(submission, 1)
        if tag_of(submission, 2) >= len(terms):
            continue
        term = terms[tag_of(submission, 2), first:]
        if count == len(values):
            for lane in unsigned_range(0, count):
                term[lane] += _bounded(values[lane])
            continue
        for word in range(WORDS):
            lanes = memory.lanes[word]
            while lanes:
                lane = 64 * word + lowest_bit(lanes)
                term[lane] += _bounded(values[lane])
                lanes &= lanes - ONE


@inline
def _bounded(value: Any) -> Any:
    return min(max(value, -float(LARGEST_INTEGER)), float(LARGEST_INTEGER)) if value == value else 0.0


@inline
def _list_items(memory: Memory, output: int) -> int:
    """A list is its last item and the list before that. Write its items to `wanted`, last first, and count them."""
    count = 0
    while output and memory.keys[output] & 255 == Op.SUBMIT_ITEM:
        memory.wanted[count], output = tag_of(memory.keys[output], 0), tag_of(memory.keys[output], 1)
        count += 1
    return count
