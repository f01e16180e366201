"""Files of programs, in which blank lines separate one from the next."""

from collections.abc import Iterable
from itertools import groupby
from pathlib import Path

from ...engine.arrays import Ints
from ...engine.errors import InputError, TextError
from ...engine.language import Language
from .files import read_text


def read_programs(path: Path, language: Language) -> list[Ints]:
    programs, first_line = [], 1
    for has_text, group in groupby(read_text(path).split("\n"), lambda line: bool(line.strip())):
        lines = list(group)
        try:
            programs += [language.parse("\n".join(lines))] if has_text else []
        except TextError as error:
            raise InputError(f"{path}: line {first_line + error.line - 1}: {error.cause}") from None
        first_line += len(lines)
    if not programs:
        raise InputError(f"{path}: there is no program in this file")
    return programs


def programs_text(programs: Iterable[Ints], language: Language) -> str:
    return "\n\n".join(map(language.text, programs)) + "\n"
