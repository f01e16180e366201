"""The `[program]` and `[variation]` keys of Push."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from ...engine.errors import InputError
from ...engine.fitting.features import features_of
from ...engine.language import Language
from ...engine.problems.problem import Problem
from ...engine.problems.values import ELEMENTS, TYPES
from ...engine.push.instructions import FAMILIES, instruction_set
from ...engine.push.language import Push
from ...engine.push.literals import Literals
from ...engine.push.outcomes import slot_instructions
from ...engine.push.plushy import Plushy
from ...engine.push.random_code import Generator
from ...engine.push.state import MAX_STEPS, check_preloaded
from ...engine.push.text import parse_word
from ...engine.user_instructions import UserInstruction
from ...engine.variation.operators import OPERATORS, Operator, operators_for
from .. import plugins
from ..arguments import tidy_name
from ..formats.files import within
from .base import Listed, Number, Share, Whole, one_of
from .common import ProgramSection, Settings, VariationSection
from .constants import checked_constant, constant_generator

MAX_POINTS = 10_000
GENOMES = {genome: [name for name in OPERATORS[genome] if name != "reproduction"] for genome in ("tree", "plushy")}
WEIGHTS = (*GENOMES["tree"], *GENOMES["plushy"], "reproduction")
_STACKS = ("exec", *TYPES, "print")
_TAG_GENERATORS = 2
"""Clojush has these too, and counts them when it shares out inputs and constants."""
_TYPED_DEFAULTS = {"input_share": 0.15, "constant_share": 0.05, "step_limit": 1000, "initial_genes": 100}
_FUNCTIONS = [
    f"float_{name}"
    for name in (*["add", "sub", "mult", "mult"] * 2, "pdiv", "square", "sqrt", "sin", "cos", "exp", "ln", "min", "max")
]
_USUAL_CONSTANTS = {"float": ["0.0", "1.0", "-10.0..10.0"], "char": ["random printable char"], "string": ['""']}


class PushProgram(ProgramSection):
    genome: Annotated[str, one_of("genome", lambda: GENOMES)] = Field(
        description="`plushy`, varied by UMAD and alternation, or `tree`, varied by ULTRA and the subtree operators."
    )
    initial_genes: Whole = Field(50, ge=1, le=MAX_POINTS, description="Plushy: the longest genome of generation 0.")
    max_genes: Whole | None = Field(
        None, ge=1, le=MAX_POINTS, description="Plushy: the longest child. By default, `max_size`."
    )
    max_size: Whole = Field(500, ge=1, le=MAX_POINTS, description="The most points in a program.")
    step_limit: Whole = Field(200, ge=1, le=MAX_STEPS, description="A run stops after this many steps.")
    preloaded: Whole = Field(0, ge=0, description="How many inputs start on the integer stack.")
    types: Annotated[tuple[Annotated[str, one_of("type", lambda: _STACKS)], ...], Listed] | None = Field(
        None, description="Stacks, and perhaps `print`: every instruction that needs no others joins `instructions`."
    )
    instructions: Annotated[tuple[str, ...], Listed] = Field(
        description="Instruction names, or the families integer, boolean, exec, print and inputs. "
        "Each instruction and each entry of `constants` is equally likely in random code."
    )
    constants: Annotated[tuple[Annotated[Any, BeforeValidator(checked_constant)], ...], Listed] = Field(
        (), description='Each is a literal, a list to choose from, a range such as "-50..50", or "random NAME".'
    )
    input_share: Share | None = Field(
        None, le=0.45, description="Repeat the inputs until they have about this share of random code."
    )
    constant_share: Share | None = Field(None, le=0.45, description="The same for the constants.")

    def generators(self, problem: Problem, literals: Literals) -> list[Generator]:
        count = len(features_of(problem)) if problem.is_fitted else problem.input_count
        inputs = [f"in{number + 1}" for number in range(count)]
        names = [name for entry in self.instructions for name in (FAMILIES | {"inputs": inputs}).get(entry, [entry])]
        names += [it for it in (*instruction_set(self.types or ()), *slot_instructions(problem)) if it not in names]
        if "(" in names or ")" in names:
            raise InputError("a bracket is not an instruction")
        if not names and not self.constants:
            raise InputError("there must be at least one instruction or constant")
        constants = [constant_generator(constant, literals) for constant in self.constants]
        loads = [name for name in names if name in inputs]
        shares = self.input_share or 0, self.constant_share or 0
        total = (len(names) - len(loads) + _TAG_GENERATORS) / (1 - sum(shares))
        names += loads * (_repeats(len(loads), shares[0] * total) - 1)
        constants *= _repeats(len(constants), shares[1] * total)
        return [*([parse_word(name, len(inputs), literals)] for name in names), *constants]


def _repeats(length: int, wanted: float) -> int:
    """How often a whole list must stand to have `wanted` entries, rounded down."""
    return max(-(-int(wanted + 1e-9) // max(length, 1)), 1)


def _types_of(problem: Problem) -> list[str]:
    """The stacks that hold a problem's inputs and outputs, their elements, and what loops and branches need."""
    names: set[str] = {"exec", "integer", "boolean", *problem.input_types, *problem.kinds}
    names |= {"print"} if names & {"printed", "list"} else set()
    names |= {"string"} if names & {"printed", "vector_string"} else set()
    return [name for name in _STACKS if name in names | {ELEMENTS.get(it) for it in names}]


def _fitted_defaults(problem: Problem) -> dict[str, Any]:
    """Formulas: only functions of floats, with about as many inputs and constants as they take."""
    steps = 1000 + 80 * len(problem.labels)
    shares = {"input_share": 0.4, "constant_share": 0.1}
    sizes = {"terms": 12, "initial_genes": 60, "max_size": 100, "step_limit": steps}
    return {"instructions": [*_FUNCTIONS, "inputs"], "constants": ["1.0", "-3.0..3.0"], **shares, **sizes}


class PushVariation(VariationSection):
    ultra: Share = Field(0.0, description="The weight of ULTRA among the children that are not simplified.")
    mutation: Share = Field(0.0, description="The weight of subtree mutation.")
    crossover: Share = Field(0.0, description="The weight of subtree crossover.")
    umad: Share = Field(0.0, description="The weight of uniform mutation by addition and deletion.")
    alternation: Share = Field(0.0, description="The weight of alternation, a crossover of Plushy genomes.")
    reproduction: Share = Field(0.0, description="The weight of plain copying.")
    umad_rate: Share = Field(0.1, le=0.99, description="UMAD: the chance that a gene gains a new neighbour.")
    alternation_rate: Share = Field(
        0.1, le=0.99, description="ULTRA and alternation: the chance of switching parent at each token or gene."
    )
    alignment_deviation: Number = Field(
        1.0, ge=0, le=10_000, description="ULTRA and alternation: how far a switch moves the cursor."
    )
    mutation_rate: Share = Field(0.1, description="ULTRA: the chance that a token is replaced.")
    padding: Annotated[str, one_of("padding", lambda: ("elements", "tokens"))] = Field(
        "elements", description="ULTRA: pad parents to equal top-level `elements`, as Clojush did, or equal `tokens`."
    )

    @model_validator(mode="after")
    def _has_an_operator(self) -> Self:
        if not (any(getattr(self, name) for name in WEIGHTS) or self.functions()):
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
        weighed = [name for name in (*WEIGHTS[:-1], *plugins.names("operator")) if name in written]
        implied = "tree" if any(written.get(name) for name in GENOMES["tree"]) else "plushy"
        genome = str(tidy_name(given["program"].get("genome", implied)))
        program: dict[str, Any] = {"genome": genome, "instructions": families, "constants": [0, 1, "-10..10"]}
        if problem.is_fitted:
            program |= _fitted_defaults(problem)
        elif types := given["program"].get("types", None if problem.is_plain else _types_of(problem)):
            usual = [each for name, own in _USUAL_CONSTANTS.items() if name in _types_of(problem) for each in own]
            program |= {"types": types, "instructions": ["inputs"], "constants": [*program["constants"], *usual]}
            if problem.answer is None or problem.is_plain:  # the suites' problems have their own settings
                program |= _TYPED_DEFAULTS
        return {"program": program, "variation": {} if weighed else {GENOMES.get(genome, WEIGHTS)[0]: 1.0}}

    def build_language(
        self, problem: Problem, users: Sequence[UserInstruction]
    ) -> tuple[Language, dict[Operator, float]]:
        program, rates = self.program, self.variation
        literals = Literals(users)
        with within("program.preloaded"):
            check_preloaded(problem.input_types[: program.preloaded])
        with within("program.instructions"):
            generators = program.generators(problem, literals)
        for name in WEIGHTS[:-1]:
            if getattr(rates, name) and name not in GENOMES[program.genome]:
                raise InputError(
                    f"variation.{name}: this operator needs another program.genome than {program.genome!r}"
                )
        arguments = problem, generators, literals, program.max_size, program.step_limit, program.preloaded
        push = (
            Plushy(*arguments, initial_genes=program.initial_genes, max_genes=program.max_genes)
            if program.genome == "plushy"
            else Push(*arguments)
        )
        return push, operators_for(push, program.genome, {name: getattr(rates, name) for name in WEIGHTS}, rates)
