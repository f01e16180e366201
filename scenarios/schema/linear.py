"""The `[program]` and `[variation]` keys of linear GP."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, PlainSerializer, model_validator

from ...engine.errors import InputError
from ...engine.language import Language
from ...engine.linear.instruction_set import InstructionSet
from ...engine.linear.language import Linear
from ...engine.linear.memory import MAX_STEPS, NARROW
from ...engine.linear.mutation import Rates
from ...engine.linear.tags import REGISTERS
from ...engine.linear.text import MAX_LINES
from ...engine.problems.problem import LARGEST_INTEGER, PLAIN_INPUTS, PLAIN_OUTPUTS, Problem
from ...engine.problems.values import NUMERIC
from ...engine.user_instructions import UserInstruction
from ...engine.variation.operators import Operator, operators_for
from ..formats.files import within
from .base import Listed, Number, Share, Whole
from .common import ProgramSection, Settings, VariationSection

Constant = Annotated[
    Number,
    Field(ge=-LARGEST_INTEGER, le=LARGEST_INTEGER),
    AfterValidator(lambda number: int(number) if number.is_integer() else number),
    PlainSerializer(lambda number: number),
]
_FUNCTIONS = [*["Add", "Sub", "Mult"] * 2, "Mult", "Div", "real", *["SubmitNum"] * 4]
_FITTED_RATES = {"slip": 0.1, "deletion": 0.02, "insertion": 0.025, "substitution": 0.015, "bit_flip": 0.002}


class LinearProgram(ProgramSection):
    max_size: Whole = Field(64, ge=1, le=MAX_LINES, description="The most lines in a program.")
    step_limit: Whole = Field(64, ge=1, le=MAX_STEPS, description="A run stops after this many steps.")
    preloaded: Whole = Field(ge=0, le=REGISTERS, description="How many inputs start in the working registers.")
    instructions: Annotated[tuple[str, ...], Listed] = Field(
        ("core", "vector"),
        description="Instruction names, or the families core, vector and real. Loads and submits are added.",
    )
    loads: Annotated[tuple[Annotated[str, Field(pattern=r"^\w+$")], ...], Listed] = Field(
        description="The name of the instruction that loads each input."
    )
    constants: Annotated[tuple[Constant, ...], Listed] = Field(
        (), max_length=256, description="Numbers, each with an instruction such as `Load_25`."
    )
    wide_integers: bool | None = Field(
        None,
        description="Whether `Mod` and submissions take integers up to ±2⁴⁰, and not the original's ±2³¹. "
        "By default, only if a case holds a number that needs it.",
    )


class LinearVariation(VariationSection):
    mutation: Share | None = Field(
        None, description="The weight of the changes below, beside plugins' operators; 1 if unset."
    )
    module_deletion: Share = Field(0.05, description="The chance that a module is deleted.")
    module_duplication: Share = Field(0.05, description="The chance that a module not deleted is duplicated.")
    slip: Share = Field(0.05, description="The chance that a program has a run of lines repeated or removed.")
    deletion: Share = Field(0.005, description="The chance that a line is deleted.")
    insertion: Share = Field(0.005, description="The chance that a random line is inserted after a line.")
    substitution: Share = Field(0.005, description="The chance that a line's instruction is redrawn.")
    bit_flip: Share = Field(0.001, description="The chance that a tag bit flips.")

    @property
    def rates(self) -> Rates:
        return Rates(**self.model_dump(include=set(Rates._fields)))

    @model_validator(mode="after")
    def _has_an_operator(self) -> Self:
        if self.mutation == 0 and not self.functions():
            raise ValueError("mutation, or a plugin's operator, needs a weight above 0")
        return self


def _refuse_typed(problem: Problem) -> None:
    """Linear programs hold only numbers, and submit one output, which gets one error."""
    inputs, kinds = enumerate(problem.input_types, 1), problem.kinds
    faults = [f"input {number} is of the type {kind}" for number, kind in inputs if kind not in PLAIN_INPUTS]
    if len(kinds) > 1:
        faults.append(f"it has {len(kinds)} outputs ({', '.join(kinds)})")
    elif problem.kind not in PLAIN_OUTPUTS:
        faults.append("its output is " + ("printed text" if problem.kind == "printed" else f"of the type {kinds[0]}"))
    if problem.width > len(kinds):
        faults.append(f"a case has {problem.width} error columns")
    if not faults and isinstance(problem.error, tuple):
        faults.append(f"its error is {problem.error[0].metric}")
    if faults:
        raise InputError(
            f"program.language: linear GP cannot hold this problem: {'; '.join(faults[:4])}. It takes integer and "
            'boolean inputs, and gives one integer, boolean, label or list with one error; use "push"'
        )


def _fitted_defaults(problem: Problem) -> dict[str, Any]:
    """Formulas, with no branches or loops. However many inputs there are, their loads stay a small share."""
    for number, kind in enumerate(problem.input_types, 1):
        if kind not in NUMERIC:
            raise InputError(
                f"program.language: linear GP cannot hold this problem: input {number} is of the type {kind}. "
                'It fits only numbers and booleans; use "push"'
            )
    instructions = _FUNCTIONS * (1 + problem.input_count // 8)
    sizes = {"terms": 12, "max_size": 64, "step_limit": 256}
    return {"instructions": instructions, "constants": [0.5, 1, 3], **sizes}


class LinearSettings(Settings):
    program: LinearProgram
    variation: LinearVariation

    @classmethod
    def defaults(cls, problem: Problem, given: dict[str, Any], written: Mapping[str, Any]) -> dict[str, Any]:
        loads = [f"LoadNum{number + 1}" for number in range(problem.input_count)]
        program = {"loads": loads, "preloaded": min(len(loads), REGISTERS)}
        if problem.is_fitted:
            return {"program": program | _fitted_defaults(problem), "variation": dict(_FITTED_RATES)}
        _refuse_typed(problem)
        if problem.largest_number >= NARROW:
            program["wide_integers"] = True
        return {"program": program, "variation": {}}

    def build_language(
        self, problem: Problem, users: Sequence[UserInstruction]
    ) -> tuple[Language, dict[Operator, float]]:
        program = self.program
        if len(program.loads) != problem.input_count:
            raise InputError(f"program.loads: the problem has {problem.input_count} input(s), and each needs one name")
        with within("program.instructions"):
            instructions = InstructionSet(problem, program.instructions, program.loads, program.constants, users)
        wide = bool(program.wide_integers)
        linear = Linear(problem, instructions, program.max_size, program.step_limit, program.preloaded, wide)
        weight = 1.0 if self.variation.mutation is None else self.variation.mutation
        return linear, operators_for(linear, "linear", {"mutation": weight}, self.variation)
