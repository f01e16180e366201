"""A problem's instruction set: the general instructions, and loads and submits derived from the problem."""

import re
from collections.abc import Sequence

import numpy as np

from ..arrays import Array
from ..errors import InputError, unknown
from ..problems.problem import Problem
from .instructions import CORE, FIXED, GUARDS, SUBMISSION, VECTOR, Instruction, Op

FAMILIES = {"core": [each.name for each in CORE], "vector": [each.name for each in VECTOR]}

# The columns of the table that the machine reads.
OP, NUMBERS, VECTORS, FROM, FROM_MASK, TO, TO_SHIFT, TO_MASK, RESULT, PLAIN, GUARDED = range(11)
NEW_NUMBER, NEW_VECTOR, MOVED = 0, 3, 4


class InstructionSet:
    def __init__(self, problem: Problem, chosen: Sequence[str], loads: Sequence[str], constants: Sequence[int]) -> None:
        labels = ("false", "true") if problem.kind == "boolean" else problem.labels
        self.fixed_values = [*constants, *range(len(labels))]
        """The numbers that follow the inputs among the fixed registers."""
        values = [f"input {number + 1}" for number in range(len(loads))] + [str(value) for value in constants]
        own = [
            Instruction(name, Op.MOVE, "*", f"{{a}} = {value}", "a", source=FIXED + index)
            for index, (name, value) in enumerate(zip([*loads, *(f"Load_{c}" for c in constants)], values, strict=True))
        ]
        own += [
            Instruction(name, Op.MOVE, "", f"submit {_braces(label)}", source=FIXED + index, target=SUBMISSION)
            for index, (name, label) in enumerate(zip(_submit_names(labels), labels, strict=True), len(own))
        ]
        if not labels:
            op = Op.SUBMIT_ITEM if problem.kind == "list" else Op.MOVE
            own.append(Instruction("SubmitNum", op, "N", "submit {a}", target=SUBMISSION))
        self.instructions = (*CORE, *VECTOR, *own)

        general = {each.name: number for number, each in enumerate((*CORE, *VECTOR))}
        names = [name for entry in chosen for name in FAMILIES.get(entry, [entry])]
        for name in names:
            if name not in general:
                raise InputError(unknown("instruction", name, [*general, *FAMILIES]))
        self.drawn = np.array([*(general[name] for name in names), *range(len(general), len(self.instructions))])
        """The instructions of random lines, which are also the only ones that parse."""
        self.numbers = {self.instructions[number].name: int(number) for number in self.drawn}
        if len({each.name for each in self.instructions}) < len(self.instructions):
            raise InputError("two instructions have one name; check program.loads and program.constants")
        self.table: Array = np.array([_row(each) for each in self.instructions], np.uint16)


def _braces(label: str) -> str:
    return label.replace("{", "{{").replace("}", "}}")


def _submit_names(labels: Sequence[str]) -> list[str]:
    names = ["Submit_" + re.sub(r"\s+", "_", label) for label in labels]
    return [name if names.count(name) == 1 else f"{name}_{index}" for index, name in enumerate(names)]


def _row(instruction: Instruction) -> list[int]:
    """All that the machine needs to run a plain instruction without asking which one it is."""
    op, tags = instruction.op, instruction.tags
    makes_vector = Op.MAKE_VECTOR <= op <= Op.SWAP_IF_LESS and op != Op.POP
    return [
        op,
        sum(1 << position for position, kind in enumerate(tags) if kind == "N"),
        sum(1 << position for position, kind in enumerate(tags) if kind == "V"),
        instruction.source,
        15 if instruction.source < FIXED else 0,
        instruction.target,
        4 * "abc".index(instruction.writes),
        15 if instruction.writes else 0,
        MOVED if op == Op.MOVE else NEW_VECTOR if makes_vector else NEW_NUMBER,
        op <= Op.MOVE and op not in (Op.MAKE_VECTOR, Op.POP),
        3 if GUARDS[op] else 4,
    ]
