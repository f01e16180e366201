"""The `[program]` and `[variation]` keys of Push."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from ...engine.errors import InputError, excerpt
from ...engine.language import Language
from ...engine.problems.problem import LARGEST_INTEGER, Problem
from ...engine.push.instructions import BOOLEAN, FAMILIES, INTEGER, token
from ...engine.push.language import Push
from ...engine.push.plushy import Plushy
from ...engine.push.random_code import Generator
from ...engine.push.state import MAX_STEPS
from ...engine.push.text import parse_word
from ...engine.variation.operators import OPERATORS, Operator, operators_for
from ..arguments import tidy_name
from ..formats.files import within
from .base import Listed, Number, Section, Share, Whole, one_of
from .common import ProgramSection, Settings

MAX_POINTS = 10_000
GENOMES = {genome: [name for name in OPERATORS[genome] if name != "reproduction"] for genome in ("tree", "plushy")}
WEIGHTS = (*GENOMES["tree"], *GENOMES["plushy"], "reproduction")


def _generator(constant: Any) -> Generator:
    if isinstance(constant, str) and (ends := re.fullmatch(r"\s*(-?\d{1,13})\s*\.\.\s*(-?\d{1,13})\s*", constant)):
        low, high = int(ends[1]), int(ends[2])
        if -LARGEST_INTEGER <= low <= high <= LARGEST_INTEGER:
            return range(low, high + 1)
    values = constant if isinstance(constant, list | tuple) else [constant]
    if not values or not all(isinstance(value, int) and abs(value) <= LARGEST_INTEGER for value in values):
        raise ValueError(
            f'{excerpt(constant)} should be an integer within ±10^12, a boolean, a list of them or a range like "-5..5"'
        )
    return [token(BOOLEAN if isinstance(value, bool) else INTEGER, value) for value in values]


def _checked_constant(constant: Any) -> Any:
    _generator(constant)
    return constant


class PushProgram(ProgramSection):
    genome: Annotated[str, one_of("genome", lambda: GENOMES)] = Field(
        description="`plushy`, varied by UMAD, or `tree`, varied by ULTRA and the subtree operators."
    )
    initial_genes: Whole = Field(50, ge=1, le=MAX_POINTS, description="Plushy: the longest genome of generation 0.")
    max_size: Whole = Field(500, ge=1, le=MAX_POINTS, description="The most points in a program.")
    step_limit: Whole = Field(200, ge=1, le=MAX_STEPS, description="A run stops after this many steps.")
    preloaded: Whole = Field(0, ge=0, description="How many inputs start on the integer stack.")
    instructions: Annotated[tuple[str, ...], Listed] = Field(
        description="Instruction names, or the families integer, boolean, exec, print and inputs. "
        "Each instruction and each entry of `constants` is equally likely in random code."
    )
    constants: Annotated[tuple[Annotated[Any, BeforeValidator(_checked_constant)], ...], Listed] = Field(
        (), description='Each is a literal, a list to choose from, or a range such as "-50..50".'
    )

    def generators(self, inputs: int) -> list[Generator]:
        families = FAMILIES | {"inputs": [f"in{number + 1}" for number in range(inputs)]}
        names = [name for entry in self.instructions for name in families.get(entry, [entry])]
        if "(" in names or ")" in names:
            raise InputError("a bracket is not an instruction")
        if not names and not self.constants:
            raise InputError("there must be at least one instruction or constant")
        return [*([parse_word(name, inputs)] for name in names), *map(_generator, self.constants)]


class PushVariation(Section):
    ultra: Share = Field(0.0, description="The weight of ULTRA among the children that are not simplified.")
    mutation: Share = Field(0.0, description="The weight of subtree mutation.")
    crossover: Share = Field(0.0, description="The weight of subtree crossover.")
    umad: Share = Field(0.0, description="The weight of uniform mutation by addition and deletion.")
    reproduction: Share = Field(0.0, description="The weight of plain copying.")
    umad_rate: Share = Field(0.1, le=0.99, description="UMAD: the chance that a gene gains a new neighbour.")
    alternation_rate: Share = Field(0.1, le=0.99, description="ULTRA: the chance of switching parent at each token.")
    alignment_deviation: Number = Field(1.0, ge=0, le=10_000, description="ULTRA: how far a switch moves the cursor.")
    mutation_rate: Share = Field(0.1, description="ULTRA: the chance that a token is replaced.")
    padding: Annotated[str, one_of("padding", lambda: ("elements", "tokens"))] = Field(
        "elements", description="ULTRA: pad parents to equal top-level `elements`, as Clojush did, or equal `tokens`."
    )

    @model_validator(mode="after")
    def _has_an_operator(self) -> Self:
        if not any(getattr(self, name) for name in WEIGHTS):
            raise ValueError(f"one of {', '.join(WEIGHTS)} needs a weight above 0")
        return self


class PushSettings(Settings):
    program: PushProgram
    variation: PushVariation

    @classmethod
    def defaults(cls, problem: Problem, given: dict[str, Any], written: Mapping[str, Any]) -> dict[str, Any]:
        # Inputs and printing are listed several times: once each, they would be lost among 49 other instructions.
        families = ["integer", "boolean", "exec", *["inputs"] * max(8 // problem.input_count, 1)]
        families += ["print"] * 3 * (problem.kind == "list")
        # A file that weighs operators gives the whole mix. Copying alone is no mix, and `--set` changes one weight.
        weighed = [name for name in WEIGHTS[:-1] if name in written]
        implied = "tree" if any(written.get(name) for name in GENOMES["tree"]) else "plushy"
        genome = str(tidy_name(given["program"].get("genome", implied)))
        program = {"genome": genome, "instructions": families, "constants": [0, 1, "-10..10"]}
        return {"program": program, "variation": {} if weighed else {GENOMES.get(genome, WEIGHTS)[0]: 1.0}}

    def build_language(self, problem: Problem) -> tuple[Language, dict[Operator, float]]:
        program, rates = self.program, self.variation
        with within("program.instructions"):
            generators = program.generators(problem.input_count)
        for name in WEIGHTS[:-1]:
            if getattr(rates, name) and name not in GENOMES[program.genome]:
                raise InputError(
                    f"variation.{name}: this operator needs another program.genome than {program.genome!r}"
                )
        arguments = problem, generators, program.max_size, program.step_limit, program.preloaded
        push = (
            Plushy(*arguments, initial_genes=program.initial_genes) if program.genome == "plushy" else Push(*arguments)
        )
        return push, operators_for(push, program.genome, {name: getattr(rates, name) for name in WEIGHTS}, rates)
