"""Linear programs to and from their exact text: a line is a name and three tags of 16 binary digits.

A fit line is a name and a number.
"""

import re

import numpy as np

from ..errors import TextError, excerpt, unknown
from ..kernels.arrays import Ints
from ..problems.decimals import DIGITS, decimal_of, decimal_value
from .instruction_set import InstructionSet
from .instructions import Instruction, Op
from .tags import TAG_BITS, split_line

MAX_LINES = 10_000
_TAG = re.compile("[01]{16}")
_NUMBER = re.compile(r"[-+]?[0-9]+(\.[0-9]*)?([eE][-+]?[0-9]{1,2})?")
_LARGEST_POWER = 308
_COMMENT = re.compile("[;#].*")


def _words(line: str, instructions: InstructionSet) -> list[str]:
    """Without any comment. A name that comes from a label, such as `Submit_C#`, starts none."""
    words = line.split(maxsplit=1)
    name = [words.pop(0)] if words and words[0] in instructions.numbers else []
    return name + _COMMENT.sub("", " ".join(words)).split(maxsplit=4)


def _tags(instruction: Instruction, tags: list[str], line: int) -> int:
    if len(tags) != 3:
        count = "more" if len(tags) > 3 else len(tags)
        raise TextError(line, f"{instruction.name} needs three tags, used or not, and has {count}")
    for tag in tags:
        if not _TAG.fullmatch(tag):
            raise TextError(line, f"the tag {excerpt(tag)} should be 16 binary digits")
    return int("".join(reversed(tags)), 2)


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
    lines: list[int] = []
    for number, content in enumerate(text.split("\n"), 1):
        if not (words := _words(content, instructions)):
            continue
        name, *tags = words
        if name not in instructions.numbers:
            raise TextError(number, unknown("instruction for this scenario:", name, instructions.numbers))
        instruction = instructions.instructions[instructions.numbers[name]]
        held = (_decimal if instruction.is_fit else _tags)(instruction, tags, number)
        if len(lines) == MAX_LINES:
            raise TextError(number, f"the program has more than the limit of {MAX_LINES:,} lines")
        lines.append((held << TAG_BITS | instructions.numbers[name]) % 2**64)
    if not lines:
        raise TextError(1, "there is no program")
    return np.array(lines, np.uint64).view(np.int64)


def text(program: Ints, instructions: InstructionSet) -> str:
    return "\n".join(_line_text(line, instructions) for line in program.tolist())


def _line_text(line: int, instructions: InstructionSet) -> str:
    number, tags = split_line(line)
    instruction = instructions.instructions[number]
    return " ".join([instruction.name, *([number_in(line)] if instruction.is_fit else (f"{tag:016b}" for tag in tags))])
