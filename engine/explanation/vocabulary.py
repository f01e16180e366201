"""The words that a person can type in a program, each with a line of help."""

from typing import NamedTuple

from ..language import Language
from ..linear.instructions import Instruction as LinearInstruction
from ..linear.language import Linear
from ..push.instructions import ROWS, TABLE
from ..push.language import Push
from ..push.operations import Instruction as PushInstruction


class Entry(NamedTuple):
    name: str
    usage: str
    """An example of a linear line, or the types that a Push instruction takes and gives."""
    help: str

    def __str__(self) -> str:
        return f"{self.usage}: {self.help}"


def vocabulary(language: Language) -> dict[str, Entry]:
    """Every instruction that the language parses, by name."""
    if isinstance(language, Linear):
        known = language.instructions
        entries = [_linear_entry(known.instructions[number]) for number in known.numbers.values()]
        summaries = {each.name: f"; {each.summary}" for each in language.users}
        entries = [each._replace(help=each.help + summaries.get(each.name, "")) for each in entries]
    else:
        assert isinstance(language, Push)
        inputs = enumerate(language.input_types, 1)
        entries = [Entry(f"in{number}", f"in{number} (→ {kind})", f"pushes input {number}") for number, kind in inputs]
        entries += [_push_entry(language.literals.instruction(code)) for code in language.literals.user_tokens.values()]
        entries += [_push_entry(TABLE[row]) for row in ROWS.values()]
    return {entry.name: entry for entry in entries}


def _linear_entry(instruction: LinearInstruction) -> Entry:
    operands = ["main" if kind == "M" else f"r{place}" for place, kind in enumerate(instruction.tags, 1)]
    operands = ["2"] if instruction.is_fit else operands
    effect = instruction.effect.format_map(dict(zip("abc", operands, strict=False)))
    return Entry(instruction.name, " ".join([instruction.name, *operands]), effect)


def _push_entry(instruction: PushInstruction) -> Entry:
    takes, gives = ([stack.name.lower() for stack in stacks] for stacks in (instruction.takes, instruction.gives))
    types = " ".join([*takes, "→", *gives, *"…" * instruction.signature.endswith("*")])
    return Entry(instruction.name, instruction.name + f" ({types})" * bool(takes or gives), instruction.summary)
