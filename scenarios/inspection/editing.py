"""A text of programs that somebody is editing: the one at the cursor, how it does, and the words that fit there."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ...engine.assessment import Assessed, assess
from ...engine.errors import InputError
from ...engine.explanation.vocabulary import Entry, vocabulary
from ...engine.kernels.arrays import Floats, Ints, Mask
from ...engine.language import Language
from ...engine.linear.language import Linear
from ...engine.problems.problem import Output
from ...engine.push.instructions import PLAIN_ROWS, ROW_MASK
from ...engine.push.language import Push
from ...engine.push.literals import STRING
from ..formats.files import read_text, write_text
from ..formats.program_files import parse_span, program_spans
from ..records.places import home, new_folder
from ..scenario import Scenario

_MOST_BYTES = 2_000_000
_LAST_COMMENTS = re.compile(r"(?:\n[^\S\n]*[;#].*)*\n?\Z")
_WORDS = re.compile(rf'\\.[A-Za-z]*|{STRING}|".*|[;#].*|(?P<name>[^\s()";#\[\]]+)')


class Place(NamedTuple):
    """One of a text's programs."""

    number: int
    among: int
    span: tuple[int, int]
    program: Ints


def program_at(text: str, offset: int, language: Language) -> Place:
    """The last that starts by the cursor's line, or else the first. Raises `InputError` for a mistake in that one."""
    if not (spans := list(program_spans(text, language))):
        raise InputError("there is no program yet")
    number = max(sum(start <= offset for start, _ in spans), 1)
    start, end = spans[number - 1]
    program, comments = parse_span(text, (start, end), language), _LAST_COMMENTS.search(text, start, end)
    # A last line may only look like a comment, inside a string.
    end = comments.start() if comments and '"' not in comments[0] else end
    return Place(number, len(spans), (start, end), program)


@dataclass(frozen=True, eq=False)
class Trial:
    """What a program does on the training cases, and on into the validation cases."""

    form: Assessed
    outputs: list[Output]
    errors: Floats
    passes: Mask

    @classmethod
    def of(cls, scenario: Scenario, program: Ints) -> Trial:
        form = assess(scenario.evaluator, program)
        outputs = scenario.evaluator.outputs(program, scenario.problem.all_cases)
        return cls(form, outputs, form.errors, scenario.problem.passes(form.errors))


def stays_plain(scenario: Scenario, *programs: Ints) -> bool:
    """Whether a Push run needs only integers and booleans, with the programs written into it and with these."""
    language = scenario.language
    assert isinstance(language, Push)
    written = [*programs, *map(language.parse, scenario.written.forked)]
    written += [scenario.initial.codes] if scenario.initial else []
    return language.is_plain and all((codes & ROW_MASK < PLAIN_ROWS).all() for codes in written)


class Hint(NamedTuple):
    typed: str
    """The unfinished word that ends at the cursor, if there is one."""
    entries: list[Entry]
    """What could complete it, or else the instruction at the cursor."""


class Completer:
    def __init__(self, language: Language) -> None:
        entries, self._is_linear = vocabulary(language), isinstance(language, Linear)
        own = {language.word(code) for code in language.atoms.tokens.tolist()} if isinstance(language, Push) else ()
        self._entries = {name: entries[name] for name in sorted(entries, key=lambda name: name not in own)}
        """The scenario's own instructions come first."""

    def hint(self, line: str, column: int) -> Hint:
        words = [word for word in _WORDS.finditer(line) if word["name"] and word.start() <= column]
        if not words:
            return Hint("", [])
        word = words[0 if self._is_linear else -1]  # a linear line has one instruction, and then its operands
        if entry := self._entries.get(word[0]):
            return Hint("", [entry])
        if word.end() != column or not word[0][0].isalpha():
            return Hint("", [])
        typed = word[0].casefold()
        names = [name for name in self._entries if typed in name.casefold()]
        names.sort(key=lambda name: not name.casefold().startswith(typed))
        return Hint(word[0] * bool(names), [self._entries[name] for name in names])


@dataclass
class Draft:
    """The file behind a text, if it has one."""

    saved: str = ""
    """The text as it was opened or last saved."""
    path: Path | None = None

    @classmethod
    def of(cls, path: Path) -> Draft:
        return cls(read_text(path, _MOST_BYTES), path)

    def would_replace(self, path: Path) -> bool:
        """Whether saving there would lose something: another file, or a change that was made to this one elsewhere."""
        if not path.exists():
            return False
        try:
            return not (self.path and path.samefile(self.path) and read_text(path, _MOST_BYTES) == self.saved)
        except InputError, OSError:
            return True

    def save(self, text: str, path: Path) -> None:
        write_text(path.resolve(), text)
        self.saved, self.path = text, path

    def is_unsaved(self, text: str) -> bool:
        return text != self.saved and bool(text.strip())

    def put_aside(self, text: str) -> Path:
        """Keep a text that nobody has named a file for, where it replaces nothing."""
        name = self.path.stem if self.path else "program"
        write_text(path := new_folder(home() / "drafts", name) / "unsaved.txt", text)
        return path
