"""A machine's memory. Most of it is never touched, and so costs nothing."""

from typing import Annotated, Any, NamedTuple

import numpy as np

from ..kernels.arrays import Array, Floats, Ints, record
from ..kernels.calls import MOST_INSTRUCTIONS
from ..kernels.jit import inline
from ..problems.scoring import Outputs
from .instruction_set import InstructionSet
from .instructions import FIXED, GLOBAL, SUBMISSION
from .structure import Layout
from .tags import REGISTERS, TAG_MASK, packed_preferences

MAX_STEPS = 3000
NARROW, WIDE = 2.0**31, 2.0**40
"""Bounds on what `Mod` and a submission take as an integer: the original's, and one above any case's numbers."""
WORDS = 4
"""A set of lanes has a bit for each, in this many words."""
MOST_LANES = 64 * WORDS
KEPT_VALUES, KEPT_NUMBERS, KEPT_ELEMENTS = 2**14, 2**20, 2**18
"""Past any of these, the values are forgotten before the next path."""
SLOTS = 2**16

_NODES, _STEPS, _VALUES = 2**16, 2**14, 2**16
_MOST_ELEMENTS = 25_000_000


def _elements_of_a_path(steps: int) -> int:
    """A vector starts with at most 16 elements and gains at most one a step."""
    return steps * (REGISTERS + 2) + steps * steps // 2


class Memory:
    """One record of fixed size, which a kernel reaches through one pointer rather than a dozen."""

    registers: Annotated[Array, np.uint16, FIXED + _STEPS]
    """The node that each holds."""
    lanes: Annotated[Array, np.uint64, WORDS]
    """The cases that are on the running path."""
    nearest: Annotated[Array, np.uint8, TAG_MASK + 1]
    """[tag]: the register that it selects among all."""

    flows: Annotated[Ints, np.int64, _STEPS, 8]
    """[step]: the flow to go back to when the block or activation that the step opened ends."""
    saved: Annotated[Array, np.uint16, _STEPS, GLOBAL]
    """[step]: the registers that a Call set aside, or the parts of a MakeVector followed by their count."""
    path_flows: Annotated[Ints, np.int64, MOST_LANES, 8]
    """Each waiting path's step, and then its flow."""
    path_lanes: Annotated[Array, np.uint64, MOST_LANES, WORDS]
    path_registers: Annotated[Array, np.uint16, MOST_LANES, FIXED]

    nodes: Annotated[Ints, np.int64, _NODES]
    """Laid out as lines are, with the operands in place of the tags."""
    known: Annotated[Array, np.uint16, _NODES]
    """[node]: its value, or 0 until that is needed."""
    wanted: Annotated[Array, np.uint16, _NODES]

    integer_bound: Annotated[float, np.float64]
    values_used: Annotated[int, np.int64]
    rows_used: Annotated[int, np.int64]
    elements_used: Annotated[int, np.int64]
    slots: Annotated[Array, np.uint16, SLOTS]
    """A hash table of the values, by their keys."""
    keys: Annotated[Ints, np.int64, _VALUES]
    """[value]: like a node, but with values as operands."""
    equals: Annotated[Array, np.uint16, _VALUES]
    """[value]: the value that stands for it: itself, or an earlier one that came out the same."""
    rows: Annotated[Array, np.uint32, _VALUES]
    """[value]: its row of `Machine.numbers`. A vector has its lengths there."""
    spans: Annotated[Array, np.uint32, _VALUES, 2]
    """[value]: where its part of `elements` starts and stops. A number's is empty."""
    truths: Annotated[Array, np.uint64, _VALUES, WORDS]
    """[value]: the lanes in which it is not 0."""
    loops: Annotated[Ints, np.int64, MOST_INSTRUCTIONS]
    """The address of each of the users' instructions."""
    elements: Annotated[Array, np.uint32, KEPT_ELEMENTS + _elements_of_a_path(MAX_STEPS)]
    """The vectors, as lists of rows."""


class Machine(NamedTuple):
    """All that one thread needs to run programs."""

    memory: Array
    """One `Memory`."""
    numbers: Floats
    """[row, lane]"""
    encodings: Array
    ranked: Array
    layout: Layout
    outputs: Outputs

    def with_lanes(self, lanes: int) -> Machine:
        """The same memory for fewer cases, with the rows packed closely."""
        return self._replace(numbers=self.numbers.ravel()[: self.numbers.size // lanes * lanes].reshape(-1, lanes))


class Rules(NamedTuple):
    first_step: int
    """Steps are numbered on from the nodes of the inputs and constants."""
    last_step: int
    preloaded: int
    filled: int
    """The preloaded inputs are repeated until they fill this many registers."""
    first_shown: int
    """The registers from here to the submission are computed at the end: all of them, for the debugger."""
    integer_bound: float


def rules_for(
    instructions: InstructionSet, inputs: int, step_limit: int, preloaded: int, filled: int, wide: bool
) -> Rules:
    first_step = 1 + inputs + len(instructions.fixed_values)
    return Rules(first_step, first_step + step_limit, preloaded, filled, SUBMISSION, WIDE if wide else NARROW)


def _numbers_a_lane(instructions: InstructionSet, rules: Rules) -> int:
    """The most that one path can need."""
    steps = rules.last_step - rules.first_step if "MakeVector" in instructions.numbers else 0
    return 4 * (rules.last_step + 1) + _elements_of_a_path(steps)


def lanes_for(instructions: InstructionSet, rules: Rules) -> int:
    return max(1, min(MOST_LANES, _MOST_ELEMENTS // _numbers_a_lane(instructions, rules)))


def new_machine(instructions: InstructionSet, rules: Rules, lanes: int, longest_program: int) -> Machine:
    memory, ranked = np.zeros(1, record(Memory)), packed_preferences()
    memory["nearest"], memory["integer_bound"] = ranked & 15, rules.integer_bound
    memory["loops"][0, : len(instructions.users)] = [each.address() for each in instructions.users]
    return Machine(
        memory=memory,
        numbers=np.empty((KEPT_NUMBERS // lanes + _numbers_a_lane(instructions, rules), lanes)),
        encodings=instructions.encodings,
        ranked=ranked,
        layout=Layout.empty(longest_program),
        outputs=Outputs.empty(lanes, rules.last_step),
    )


ZERO, UNSET = 0, 1


@inline
def is_vector(node: Any) -> Any:
    return node & 3 == 3


@inline
def pack(op: Any, a: Any, b: Any, c: Any) -> Any:
    return np.int64(op) | np.int64(a) << 16 | np.int64(b) << 32 | np.int64(c) << 48


@inline
def define(memory: Memory, node: Any, op: Any, a: Any, b: Any, c: Any) -> Any:
    memory.nodes[np.uint64(node)] = pack(op, a, b, c)
    memory.known[np.uint64(node)] = 0
    return node
