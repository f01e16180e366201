"""Linear programs in the reference machine's form: Hypothesis strategies, and a shorthand for writing them out."""

from functools import cache

from hypothesis import strategies as st

from lexiscope.scenarios import load
from tests.reference import linear as reference
from tests.reference.linear import REGISTER_TAGS, TASKS, Line

FLOW = [*reference.OPENERS, "Close", "Close", "Break", "Call", "Routine", "Return", "ModuleDef", "Input", "Output"]

problems = st.sampled_from(list(TASKS))
# Most tags name one of a few registers, so that one line's result reaches the next.
tags = st.sampled_from([*REGISTER_TAGS[:5], 0]) | st.sampled_from(REGISTER_TAGS[:4]) | st.integers(0, 2**16 - 1)
integers = st.integers(-2, 4) | st.integers(-2, 4) | st.sampled_from([2**31, -(2**31) - 1, 10**12, 77])


@cache
def scenario_of(problem):
    return load(f"{problem}-standard")


def programs(task, longest=40):
    """Programs that are richer in control flow, vectors and submissions than uniformly random ones."""
    vectors = [*reference.VECTOR, *["MakeVector"] * 8, "Foreach"] if task.has_vectors else task.names
    names = st.sampled_from([*task.names, *FLOW * 2, *vectors, *task.submits * (12 // len(task.submits))])
    lines = st.builds(Line, names, st.tuples(tags, tags, tags))
    return st.sampled_from([1, longest // 3, longest // 2]).flatmap(
        lambda shortest: st.lists(lines, min_size=shortest, max_size=longest)
    )


problems_and_programs = problems.flatmap(lambda name: st.tuples(st.just(name), programs(TASKS[name])))


def written(source):
    """`Add 0 1 2; SubmitNum 2` as a program's exact text. A number stands for that register's tag."""
    lines = [[*line.split(), "0", "0", "0"] for line in source.split(";")]
    return reference.text([Line(name, tuple(REGISTER_TAGS[int(n)] for n in numbers[:3])) for name, *numbers in lines])


def _swap_if_greater(first, second):
    return f"TestNumGreater {first} {second} 9; If 9; SwapMem {first} {second}; Close"


MEDIAN_SOLUTION = "; ".join([_swap_if_greater(0, 1), _swap_if_greater(1, 2), _swap_if_greater(0, 1), "SubmitNum 1"])
