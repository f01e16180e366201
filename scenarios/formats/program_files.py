"""Files of programs, in which blank lines separate one from the next. Comments start with `;` or `#`."""

import re
from collections.abc import Iterable
from pathlib import Path

from ...engine.errors import InputError, TextError
from ...engine.kernels.arrays import Ints
from ...engine.language import Language
from ...engine.linear.text import MAX_LINES
from ...engine.push.literals import STRING
from ...engine.push.text import MAX_TOKENS
from .files import read_text


def _programs(line: str, most_lines: int) -> re.Pattern[str]:
    """Lines of code, with any comment lines among them. Too many are cut off, so that refusing them takes no time."""
    comments = r"(?:[^\S\n]*+[;#].*\n?)*+"
    return re.compile(rf"(?:^[^\S\n]*+(?=[^\s;#]){line}\n?{comments}){{1,{most_lines + 1}}}", re.MULTILINE)


# Inside a char or a string, a line break ends nothing and a semicolon starts no comment.
_PROGRAMS = {
    "push": _programs(rf'(?:[^\n;#"\\]++|[;#].*|(?s:\\.|{STRING})|.)++', MAX_TOKENS),
    "linear": _programs(".*", MAX_LINES),
}


def read_programs(path: Path, language: Language) -> list[Ints]:
    text, programs = read_text(path), []
    for program in _PROGRAMS[language.name].finditer(text):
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
