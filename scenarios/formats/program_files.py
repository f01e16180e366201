"""Files of programs, in which blank lines separate one from the next."""

import re
from collections.abc import Iterable
from pathlib import Path

from ...engine.errors import InputError, TextError
from ...engine.kernels.arrays import Ints
from ...engine.language import Language
from ...engine.linear.text import MAX_LINES
from ...engine.push.text import MAX_TOKENS
from .files import read_text

# A program is cut off where it is too long for either language, so that refusing it takes no time.
_PROGRAM = re.compile(rf"(?:^[^\S\n]*+\S.*\n?){{1,{max(MAX_LINES, MAX_TOKENS) + 1}}}", re.MULTILINE)


def read_programs(path: Path, language: Language) -> list[Ints]:
    text, programs = read_text(path), []
    for program in _PROGRAM.finditer(text):
        try:
            programs.append(language.parse(program[0]))
        except TextError as error:
            line = text.count("\n", 0, program.start()) + error.line
            raise InputError(f"{path}: line {line}: {error.cause}") from None
    if not programs:
        raise InputError(f"{path}: there is no program in this file")
    return programs


def programs_text(programs: Iterable[Ints], language: Language) -> str:
    return "\n\n".join(map(language.text, programs)) + "\n"
