"""Hypothesis strategies for Push programs, in the reference interpreter's form."""

from hypothesis import strategies as st

from lexiscope.engine.push.instructions import FAMILIES
from tests.reference.push_values import LARGEST

integers = st.integers(-3, 6) | st.integers(-3, 6) | st.sampled_from([LARGEST, -LARGEST, LARGEST - 1, 10**6 + 3, -77])
ARITHMETIC = [f"integer_{name}" for name in ("add", "sub", "mult", "div", "mod", "min", "max", "dup", "swap", "rot")]
INDEXED = ["integer_yank", "integer_yankdup", "integer_shove"]
INPUTS = ["in1", "in2", "in3"]

# Runs of words on which cases part ways. Single random words seldom find their arguments.
PHRASES = [
    *((name, "integer_div") for name in INPUTS),
    *((name, "exec_do*count") for name in INPUTS),
    *(("in2", name) for name in INDEXED),
    *(("in1", "in3", "integer_lt", name) for name in ("exec_if", "exec_when", "exec_while")),
    ("in3", "integer_mod"),
    ("in2", "exec_do*times"),
    ("in1", "in2", "exec_do*range"),
    ("in2", "boolean_frominteger"),
    ("integer_dup", "print_integer"),
]


def programs_of(words, phrases):
    runs = words.map(lambda word: (word,)) | phrases

    def lists(elements):
        return st.lists(elements, max_size=9).map(lambda runs: sum(runs, ()))

    def nested(inner):
        return lists(runs | runs | inner.map(lambda program: (program,)))

    programs = nested(nested(lists(runs)))
    return st.tuples(programs, programs).map(lambda halves: halves[0] + halves[1]) | programs | words


general_programs = programs_of(
    st.one_of(
        integers,
        st.sampled_from([*INPUTS, "true", "false"]),
        st.sampled_from([*FAMILIES["integer"], *FAMILIES["boolean"], *FAMILIES["print"]]),
        st.sampled_from(FAMILIES["exec"]),
    ),
    st.sampled_from(PHRASES),
)
change_programs = programs_of(
    integers | st.sampled_from([*ARITHMETIC, *INDEXED, "in"]),
    st.sampled_from([("in", 3, "integer_mod"), ("in", 25, "integer_div"), ("in", 2, "integer_mod", "integer_div")]),
)
