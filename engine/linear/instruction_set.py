"""A problem's instruction set: the general instructions, and loads and submits derived from the problem."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import numpy as np

from ..errors import InputError, unknown
from ..kernels.arrays import record
from ..problems.problem import Problem
from .instructions import FAMILIES, FIRST_OWN, FIXED, GENERAL, GUARDS, SUBMISSION, Instruction, Op, users_instruction
from .tags import REGISTERS

if TYPE_CHECKING:  # a change there need not recompile the kernels
    from ..user_instructions import UserInstruction

NEW_NUMBER, NEW_VECTOR, MOVED = 0, 3, 4


class Encoding:
    """All that the machine needs to run a plain instruction without asking which one it is."""

    typed: Annotated[int, np.uint16]
    """The working registers whose types can matter to it: all or none."""
    source: Annotated[int, np.uint16]
    op: Annotated[int, np.uint8]
    place: Annotated[int, np.uint8]
    numbers: Annotated[int, np.uint8]
    """A bit for each tag that selects among numbers."""
    vectors: Annotated[int, np.uint8]
    source_mask: Annotated[int, np.uint8]
    target: Annotated[int, np.uint8]
    target_shift: Annotated[int, np.uint8]
    target_mask: Annotated[int, np.uint8]
    result: Annotated[int, np.uint8]
    plain: Annotated[bool, np.bool_]
    guarded: Annotated[bool, np.bool_]
    """Whether it may do nothing, depending on its operands' values."""


class InstructionSet:
    def __init__(
        self,
        problem: Problem,
        chosen: Sequence[str],
        loads: Sequence[str],
        constants: Sequence[float],
        users: Sequence[UserInstruction] = (),
    ) -> None:
        labels = ("false", "true") if problem.kind == "boolean" else problem.labels
        fit_lines, labels = (_fit_lines(len(loads), labels), ()) if problem.is_fitted else ([], labels)
        self.is_fitted = problem.is_fitted
        self.fixed_values = np.array([*constants, *range(len(labels))], np.float64)
        """The numbers that follow the inputs among the fixed registers."""
        word = "in" if problem.is_fitted else "input "
        values = [f"{word}{number + 1}" for number in range(len(loads))] + [str(value) for value in constants]
        own = [
            Instruction(name, Op.MOVE, "*", f"{{a}} = {value}", "a", source=FIXED + index)
            for index, (name, value) in enumerate(zip([*loads, *(f"Load_{c}" for c in constants)], values, strict=True))
        ]
        own += [
            Instruction(name, Op.MOVE, "", f"submit {_braces(label)}", source=FIXED + index, target=SUBMISSION)
            for index, (name, label) in enumerate(zip(_names("Submit", labels), labels, strict=True), len(own))
        ]
        if not labels:
            op = Op.SUBMIT_ITEM if problem.kind == "list" or problem.is_fitted else Op.MOVE
            own.append(Instruction("SubmitNum", op, "N", "submit {a}", target=SUBMISSION))
        self.users = tuple(users)
        added = [users_instruction(each.name, len(each.takes), place) for place, each in enumerate(users)]
        self.instructions = (*GENERAL[:FIRST_OWN], *own, *fit_lines, *added, *GENERAL[FIRST_OWN:])

        named = {each.name: (each,) for each in (*GENERAL, *own, *added)} | FAMILIES
        for name in chosen:
            if name not in named:
                raise InputError(unknown("instruction", name, named))
        general = [self.instructions.index(each) for name in chosen for each in named[name]]
        self.drawn = np.array([*general, *range(FIRST_OWN, FIRST_OWN + len(own))])
        """The instructions of random lines, which with any fit lines are the only ones that parse."""
        parsed = [*self.drawn.tolist(), *(number for number, each in enumerate(self.instructions) if each.is_fit)]
        self.numbers = {self.instructions[number].name: number for number in parsed}
        if len({each.name for each in self.instructions}) < len(self.instructions):
            raise InputError("two instructions have one name; check program.loads and program.constants")
        self.encodings = np.array([_encoding(each) for each in self.instructions], record(Encoding))


def _braces(label: str) -> str:
    return label.replace("{", "{{").replace("}", "}}")


def _fit_lines(inputs: int, labels: Sequence[str]) -> list[Instruction]:
    """The first label scores 0, and so has no weights."""
    lines = [
        Instruction(f"{name}{place + 1}", op, "", effect.format(place + 1), source=place)
        for name, op, effect in (
            ("Power", Op.POWER, "multiply in{} by 10^{{a}}"),
            ("Centre", Op.CENTRE, "take {{a}} from in{}"),
        )
        for place in range(inputs)
    ]
    for name, op, effect in (("Weight", Op.WEIGHT, "add {a} × that to "), ("Offset", Op.OFFSET, "add {a} to ")):
        scores = [(own, f"score {_braces(label)}") for own, label in zip(_names(name, labels), labels, strict=True)]
        lines += [
            Instruction(own, op, "", effect + score, source=place)
            for place, (own, score) in enumerate(scores[1:] or [(name, "the output")])
        ]
    return (
        lines if labels else [*lines, Instruction("OutputPower", Op.OUTPUT_POWER, "", "multiply the output by 10^{a}")]
    )


def _names(word: str, labels: Sequence[str]) -> list[str]:
    names = [f"{word}_" + re.sub(r"\s+", "_", label) for label in labels]
    return [name if names.count(name) == 1 else f"{name}_{index}" for index, name in enumerate(names)]


def _encoding(instruction: Instruction) -> tuple[int, ...]:
    op, tags = instruction.op, instruction.tags
    makes_vector = Op.MAKE_VECTOR <= op <= Op.SWAP_IF_LESS and op != Op.POP
    fields = {
        "typed": 2**REGISTERS - 1 if "N" in tags or "V" in tags else 0,
        "op": op,
        "place": instruction.place,
        "numbers": sum(1 << position for position, kind in enumerate(tags) if kind == "N"),
        "vectors": sum(1 << position for position, kind in enumerate(tags) if kind == "V"),
        "source": instruction.source,
        "source_mask": 15 if instruction.source < FIXED else 0,
        "target": instruction.target,
        "target_shift": 4 * "abc".index(instruction.writes),
        "target_mask": 15 if instruction.writes else 0,
        "result": MOVED if op == Op.MOVE else NEW_VECTOR if makes_vector else NEW_NUMBER,
        "plain": op <= Op.MOVE and op not in (Op.MAKE_VECTOR, Op.POP),
        "guarded": GUARDS[op] > 0,
    }
    return tuple(fields[name] for name in Encoding.__annotations__)
