"""Cases with inputs of every type, and programs on which they part ways."""

import random
from functools import cache

import numpy as np
from hypothesis import strategies as st

from lexiscope.engine.evaluation import Evaluator
from lexiscope.engine.problems.problem import Cases, Problem
from lexiscope.engine.push.instructions import INTEGER
from lexiscope.engine.push.language import Push
from lexiscope.engine.push.literals import Literals
from tests.reference import push as reference
from tests.reference.push_data import DATA
from tests.reference.push_values import ELEMENTS, LARGEST, STACKS, literal

from .programs import programs_of

VALUES = {
    "integer": [0, 0, 1, 1, 2, 2, 3, 4, -1, -2, 41, 65, -77, LARGEST, -LARGEST],
    "boolean": [False, True],
    "float": [0.0, 1.0, -1.0, 0.1, 0.5, 2.0, -2.5, -3.0, 41.0, 42.0, -41.0, 1e-11, 9.99e-4, 123456.789, 1e12, -1e12],
    "char": list('aab Z\n\t\r\\"(5X/-\0'),
    "string": [
        "",
        "",
        "a",
        "a",
        "b",
        "ab",
        "aaa",
        "abab",
        "Za b",
        " a\tb\n\x1c",
        "5",
        "-12",
        " .5e1f",
        '"\\)',
        "9" * 19,
    ],
}
VALUES |= {
    vector: [[], [], *(VALUES[element][part] for part in np.s_[:1, 1:2, :2, :4, 6:1:-1, ::-1, 1::-1])]
    for vector, element in ELEMENTS.items()
}
INPUT_TYPES = (*STACKS, *STACKS, "integer", "string")
_random = random.Random(1)
CASES = [[_random.choice(VALUES[kind]) for kind in INPUT_TYPES] for _ in range(230)]


def inputs_for(stacks):
    """An input for each stack, and another one each time that a stack is named again."""
    names = {stack: [f"in{k}" for k, kind in enumerate(INPUT_TYPES, 1) if kind == stack] for stack in STACKS}
    return tuple(names[it][stacks[:at].count(it) % len(names[it])] for at, it in enumerate(stacks))


def phrase(name):
    """An instruction after inputs that give it its arguments."""
    if name in DATA:
        return (*inputs_for(DATA[name].takes), name)
    used = [stack for stack in STACKS if stack in reference.stacks_used(name)]
    return (*inputs_for(used * 2), name)


ascii_text = st.text(st.characters(max_codepoint=127), max_size=8)
any_value = {
    "integer": st.integers(-LARGEST, LARGEST),
    "boolean": st.booleans(),
    "float": st.floats(-LARGEST, LARGEST).map(lambda x: x + 0.0),
    "char": st.characters(max_codepoint=127),
    "string": ascii_text | st.text('\\"n ;#[]()\n', max_size=6),
}
any_value |= {vector: st.lists(any_value[element], max_size=4) for vector, element in ELEMENTS.items()}
any_literal = st.one_of([values.map(lambda value, it=it: literal(it, value)) for it, values in any_value.items()])


def typed_programs(stack):
    """Programs that mostly work on one stack."""
    names = [name for name in reference.NAMES if stack in reference.stacks_used(name)]
    control = [name for name in reference.NAMES if "exec" in name]
    literals = [
        literal(kind, value) for kind in (stack, ELEMENTS.get(stack, "integer")) for value in VALUES.get(kind, [])
    ]
    words = st.sampled_from(names) | st.sampled_from(literals) | st.sampled_from(reference.NAMES)
    return programs_of(words, st.sampled_from(list(map(phrase, names))) | st.sampled_from(list(map(phrase, control))))


def evaluator_for(cases, types, step_limit, max_points=500, kinds=(*STACKS, "printed")):
    """By default its outputs are the top of every stack, and the printed text."""
    training, none = Cases.of(cases, [None] * len(cases), types), Cases.of([], [], types)
    problem = Problem(training, none, kinds[0], (), stated_types=tuple(types), further_kinds=kinds[1:])
    return Evaluator(problem, Push(problem, [[INTEGER]], Literals(), max_points, step_limit, 0))


@cache
def on_all_types(step_limit, max_points=500):
    return evaluator_for(CASES, INPUT_TYPES, step_limit, max_points)


def plain(value):
    return list(value) if isinstance(value, tuple) else value


def outputs_of(state):
    """What `evaluator_for` reads by default, from a state of either interpreter."""
    return (*(plain(reference.top(state.stacks[stack])) for stack in STACKS), state.text)
