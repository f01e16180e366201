"""Files of programs, in which blank lines separate one from the next. Comments start with `;` or `#`."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from ...engine.errors import InputError, TextError
from ...engine.kernels.arrays import Ints
from ...engine.language import Language
from ...engine.linear.text import MAX_LINES
from ...engine.push.literals import STRING
from ...engine.push.text import MAX_TOKENS
from .files import read_text, within

MAX_PROGRAMS = 100_000


def _programs(line: str, most_lines: int) -> re.Pattern[str]:
    """Lines of code, with any comment lines among them. Too many are cut off, so that refusing them takes no time."""
    comments = r"(?:[^\S\n]*+[;#].*\n?)*+"
    return re.compile(rf"(?:^[^\S\n]*+(?=[^\s;#]){line}\n?{comments}){{1,{most_lines + 1}}}", re.MULTILINE)


# Inside a char or a string, a line break ends nothing and a semicolon starts no comment.
_PROGRAMS = {
    "push": _programs(rf'(?:[^\n;#"\\]++|[;#].*|(?s:\\.|{STRING})|.)++', MAX_TOKENS),
    "linear": _programs(".*", MAX_LINES),
}


def program_spans(text: str, language: Language) -> Iterator[tuple[int, int]]:
    return (program.span() for program in _PROGRAMS[language.name].finditer(text))


def parse_span(text: str, span: tuple[int, int], language: Language) -> Ints:
    """A mistake's line is counted in the whole text."""
    try:
        return language.parse(text[slice(*span)])
    except TextError as error:
        raise TextError(text.count("\n", 0, span[0]) + error.line, error.cause) from None


def parse_programs(text: str, language: Language) -> list[Ints]:
    if not (spans := list(islice(program_spans(text, language), MAX_PROGRAMS + 1))):
        raise InputError("there is no program in this file")
    if len(spans) > MAX_PROGRAMS:
        raise InputError(f"the file is over the limit of {MAX_PROGRAMS:,} programs")
    return [parse_span(text, span, language) for span in spans]


def read_programs(path: Path, language: Language) -> list[Ints]:
    text = read_text(path)
    with within(path):
        return parse_programs(text, language)


def programs_text(programs: Iterable[Ints], language: Language) -> str:
    return "\n\n".join(map(language.text, programs)) + "\n"
