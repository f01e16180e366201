"""Linear programs to and from their exact text: a line is a name and three tags of 16 binary digits."""

import re

import numpy as np

from ..errors import TextError, excerpt, unknown
from ..kernels.arrays import Ints
from .instruction_set import InstructionSet
from .tags import TAG_BITS, split_line

MAX_LINES = 10_000
_TAG = re.compile("[01]{16}")
_COMMENT = re.compile("[;#].*")


def _words(line: str, instructions: InstructionSet) -> list[str]:
    """Without any comment. A name that comes from a label, such as `Submit_C#`, starts none."""
    words = line.split(maxsplit=1)
    name = [words.pop(0)] if words and words[0] in instructions.numbers else []
    return name + _COMMENT.sub("", " ".join(words)).split(maxsplit=4)


def parse(text: str, instructions: InstructionSet) -> Ints:
    lines: list[int] = []
    for number, content in enumerate(text.split("\n"), 1):
        if not (words := _words(content, instructions)):
            continue
        name, *tags = words
        if name not in instructions.numbers:
            raise TextError(number, unknown("instruction for this scenario:", name, instructions.numbers))
        if len(tags) != 3:
            count = "more" if len(tags) > 3 else len(tags)
            raise TextError(number, f"{name} needs three tags, used or not, and has {count}")
        for tag in tags:
            if not _TAG.fullmatch(tag):
                raise TextError(number, f"the tag {excerpt(tag)} should be 16 binary digits")
        if len(lines) == MAX_LINES:
            raise TextError(number, f"the program has more than the limit of {MAX_LINES:,} lines")
        lines.append(int("".join(reversed(tags)), 2) << TAG_BITS | instructions.numbers[name])
    if not lines:
        raise TextError(1, "there is no program")
    return np.array(lines, np.uint64).view(np.int64)


def text(program: Ints, instructions: InstructionSet) -> str:
    return "\n".join(
        " ".join([instructions.instructions[number].name, *(f"{tag:016b}" for tag in tags)])
        for number, tags in map(split_line, program.tolist())
    )
