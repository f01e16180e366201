"""Sets aside a machine's memory. Most of it is never touched, and so costs nothing."""

import numpy as np

from ..problems.scoring import Outputs
from .activations import Flow
from .instruction_set import InstructionSet
from .instructions import FIXED, GLOBAL, SUBMISSION
from .machine import PATH_COLUMNS, Machine, Rules
from .structure import Layout
from .tags import REGISTERS, preferences
from .values import ALIKE, EVERYWHERE, UNSET, ZERO, Values

MAX_STEPS = 3000
_MOST_LANES = 200
_MOST_ELEMENTS = 10_000_000


def rules_for(instructions: InstructionSet, inputs: int, step_limit: int, preloaded: int) -> Rules:
    first_step = 1 + inputs + len(instructions.fixed_values)
    return Rules(first_step, first_step + step_limit, preloaded, SUBMISSION)


def _longest_vector(instructions: InstructionSet, rules: Rules) -> int:
    """A vector starts with at most 16 elements and gains at most one a step."""
    if "MakeVector" not in instructions.numbers:
        return 0
    return REGISTERS + rules.last_step - rules.first_step


def lanes_for(instructions: InstructionSet, rules: Rules) -> int:
    elements_a_lane = rules.last_step * (_longest_vector(instructions, rules) + 4)
    return max(1, min(_MOST_LANES, _MOST_ELEMENTS // elements_a_lane))


def new_machine(instructions: InstructionSet, rules: Rules, lanes: int, longest_program: int) -> Machine:
    steps, constants = rules.last_step, instructions.fixed_values
    values = Values(
        nodes=np.zeros(4 * steps, np.int64),
        known=np.zeros(4 * steps, np.int16),
        numbers=np.zeros((4 * steps, lanes)),
        elements=np.empty((steps, lanes, _longest_vector(instructions, rules) | 1)),
        saved=np.zeros((steps, GLOBAL), np.uint16),
        lanes=np.zeros(lanes + 1, np.uint16),
        wanted=np.empty(2 * REGISTERS * steps + 1, np.int64),
    )
    fixed = 4 * np.arange(1, rules.first_step)
    inputs = len(fixed) - len(constants)
    values.known[fixed[:inputs]] = EVERYWHERE
    values.known[[ZERO, UNSET, *fixed[inputs:]]] = ALIKE
    values.numbers[fixed[inputs:], 0] = constants
    return Machine(
        table=instructions.table,
        ranked=preferences(),
        layout=Layout.empty(longest_program),
        values=values,
        registers=np.concatenate([np.zeros(FIXED), fixed]).astype(np.uint16),
        flows=np.zeros((steps, len(Flow._fields)), np.int64),
        paths=np.empty((lanes, PATH_COLUMNS), np.int64),
        path_registers=np.empty((lanes, FIXED), np.uint16),
        outputs=Outputs.empty(lanes, steps),
    )
