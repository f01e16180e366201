"""Linear programs to and from their exact text: a line is a name and three tags of 16 binary digits.

A typed line may instead name the registers or the module that it uses. A fit line is a name and a number.
"""

import re

import numpy as np

from ..errors import TextError, excerpt, unknown
from ..kernels.arrays import Ints
from ..language import check_length
from ..problems.decimals import DIGITS, decimal_of, decimal_value
from ..user_instructions import not_chosen
from .instruction_set import InstructionSet
from .instructions import Instruction, Op
from .operands import REGISTER_OPERAND, tag_for
from .tags import TAG_BITS, TAG_MASK, split_line

MAX_LINES = 10_000
MAIN = "main"
_MODULE = re.compile(r"[A-Za-z_]\w*")
_SPREAD = 40503
"""Odd, so that its multiples differ; and they differ in many bits, so that a mutation seldom changes what is called."""
_REGISTER_COUNTS = ("no register", "one register", "two registers", "three registers")
_TAG = re.compile("[01]{16}")
_NUMBER = re.compile(r"[-+]?[0-9]+(\.[0-9]*)?([eE][-+]?[0-9]{1,2})?")
_LARGEST_POWER = 308
_COMMENT = re.compile("[;#].*")


def _words(line: str, instructions: InstructionSet) -> list[str]:
    """Without any comment. A name that comes from a label, such as `Submit_C#`, starts none."""
    words = line.split(maxsplit=1)
    name = [words.pop(0)] if words and words[0] in instructions.numbers else []
    return name + _COMMENT.sub("", " ".join(words)).split(maxsplit=4)


class _Modules:
    """Gives each module's name a tag of its own. A run starts in the module that is nearest to 0."""

    def __init__(self) -> None:
        self._tags = {MAIN: 0}
        self._defined: dict[str, int] = {}
        self._called: dict[str, int] = {}
        self.has_unnamed = False

    def tag(self, name: str, line: int, defines: bool) -> int:
        if not _MODULE.fullmatch(name) or REGISTER_OPERAND.fullmatch(name):
            raise TextError(line, f"{excerpt(name)} should be a module's name, such as main or m2")
        if defines and name in self._defined:
            raise TextError(line, f"the module {excerpt(name)} already starts higher up")
        (self._defined if defines else self._called).setdefault(name, line)
        return self._tags.setdefault(name, len(self._tags) * _SPREAD & TAG_MASK)

    def check(self) -> None:
        for name, line in self._called.items():
            if name != MAIN and name not in self._defined:
                raise TextError(line, unknown("module", name, [MAIN, *self._defined]))
        if self._defined and MAIN not in self._defined and not self.has_unnamed:
            raise TextError(
                min(self._defined.values()), "a program with modules needs `ModuleDef main`, where it starts"
            )


def _tags(instruction: Instruction, words: list[str], line: int, modules: _Modules) -> int:
    is_exact = len(words) == 3 and all(word.isdigit() for word in words)
    if not is_exact and len(words) != len(instruction.tags):
        wanted = "a module" if instruction.tags == "M" else _REGISTER_COUNTS[len(instruction.tags)]
        count = "more" if len(words) > 3 else len(words)
        raise TextError(line, f"{instruction.name} takes {wanted}, and has {count}; or give all three tags")
    tags = []
    for place, word in enumerate(words):
        defines = instruction.op == Op.MODULE
        if _TAG.fullmatch(word):
            tags.append(int(word, 2))
            modules.has_unnamed |= defines
        elif word.isdigit() and (len(word) > 2 or place >= len(instruction.tags)):
            raise TextError(line, f"the tag {excerpt(word)} should be 16 binary digits")
        else:
            tags.append(modules.tag(word, line, defines) if instruction.tags == "M" else _register(word, line))
    return sum(tag << TAG_BITS * place for place, tag in enumerate(tags))


def _register(word: str, line: int) -> int:
    if not REGISTER_OPERAND.fullmatch(word):
        raise TextError(line, f"{excerpt(word)} should be a register, from r0 to r15")
    if (tag := tag_for(word)) is None:
        raise TextError(line, f"no tag prefers the registers {excerpt(word)} in that order")
    return tag


def _decimal(instruction: Instruction, words: list[str], line: int) -> int:
    word = " ".join(words)
    decimal = decimal_of(float(word)) if _NUMBER.fullmatch(word) else None
    if instruction.op in (Op.POWER, Op.OUTPUT_POWER):
        if decimal is None or float(word) % 1 or abs(float(word)) > _LARGEST_POWER:
            raise TextError(
                line, f"{instruction.name} needs a whole number within ±{_LARGEST_POWER}, not {excerpt(word)}"
            )
    elif decimal is None:
        wanted = f"one number of up to {DIGITS} digits, which end within 22 places of the point"
        raise TextError(line, f"{instruction.name} needs {wanted}, not {excerpt(word)}")
    return decimal


def number_in(line: int) -> str:
    """What a fit line holds."""
    return repr(float(decimal_value(line >> TAG_BITS))).removesuffix(".0")


def parse(text: str, instructions: InstructionSet) -> Ints:
    check_length(text)
    lines: list[int] = []
    modules = _Modules()
    for number, content in enumerate(text.split("\n"), 1):
        if not (words := _words(content, instructions)):
            continue
        name, *tags = words
        if name not in instructions.numbers:
            cause = not_chosen(name) or unknown("instruction for this scenario:", name, instructions.numbers)
            raise TextError(number, cause)
        instruction = instructions.instructions[instructions.numbers[name]]
        held = _decimal(instruction, tags, number) if instruction.is_fit else _tags(instruction, tags, number, modules)
        if len(lines) == MAX_LINES:
            raise TextError(number, f"the program has more than the limit of {MAX_LINES:,} lines")
        lines.append((held << TAG_BITS | instructions.numbers[name]) % 2**64)
    if not lines:
        raise TextError(1, "there is no program")
    modules.check()
    return np.array(lines, np.uint64).view(np.int64)


def text(program: Ints, instructions: InstructionSet) -> str:
    return "\n".join(_line_text(line, instructions) for line in program.tolist())


def _line_text(line: int, instructions: InstructionSet) -> str:
    number, tags = split_line(line)
    instruction = instructions.instructions[number]
    return " ".join([instruction.name, *([number_in(line)] if instruction.is_fit else (f"{tag:016b}" for tag in tags))])
