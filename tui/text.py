"""Errors, cases and users' text, made fit for a terminal."""

import json
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..engine.errors import InputError

if TYPE_CHECKING:
    from ..engine.problems.problem import Output, Problem

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_DIGITS, _FEWEST_KEPT = 7, 5


def printable(text: str) -> str:
    """Text in which no escape sequence can act on the terminal."""
    return _CONTROL.sub("\N{REPLACEMENT CHARACTER}", text)


def single_line(text: str) -> str:
    """Printable, with each stretch of white space as one space."""
    return " ".join(printable(text).split())


def short_path(path: Path) -> str:
    """From the current folder, if it lies there."""
    return printable(str(path.relative_to(here) if path.is_relative_to(here := Path.cwd()) else path))


def typed_path(text: str) -> Path:
    """Without the quotes in which Windows copies a path."""
    return Path(os.path.expanduser(text.strip().strip("'\"")))  # noqa: PTH111 - this never raises


def explain(error: BaseException) -> str:
    if isinstance(error, OSError):
        return error.strerror or str(error)
    return str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"


def explain_in(file: Path, error: BaseException) -> str:
    """Where the file's folder is plain to see already."""
    return explain(error).replace(str(file), file.name)


def no_source(why: str | Exception | None) -> str:
    return f"No source, as making it failed: {explain(why)}" if isinstance(why, Exception) else f"No source: {why}."


def shown(value: Any, kind: str = "label") -> str:
    """On one line. Any text but a label is quoted, so that its spaces and newlines can be seen."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return repr(float(f"{value:.{_DIGITS}g}"))
    if isinstance(value, list):
        return f"[{', '.join(shown(item, 'string') for item in value)}]"
    if isinstance(value, str) and kind != "label":
        return ascii(value) if kind == "char" else json.dumps(value).replace("\x7f", r"\u007f")
    return "nothing" if value is None else single_line(str(value))


def _sharing(texts: Iterable[str], between: str, width: int | None) -> str:
    """Joined, with the longest cut to fit, so that one long value hides no other."""
    parts = list(texts)
    if width is not None:
        room = width - len(between) * (len(parts) - 1)
        for done, place in enumerate(sorted(range(len(parts)), key=lambda place: len(parts[place]))):
            share = max(room // (len(parts) - done), _FEWEST_KEPT)
            parts[place] = parts[place] if len(parts[place]) <= share else parts[place][: share - 1] + "…"
            room -= len(parts[place])
    return between.join(parts)


def shown_output(problem: Problem, output: Output, width: int | None = None) -> str:
    """All of a case's outputs, or of its right answers. Among several, a missing one is a dash."""
    if not isinstance(output, tuple):
        return _sharing([shown(output, problem.kind)], "", width)
    outputs = zip(output, problem.kinds, strict=True)
    return _sharing(("–" if value is None else shown(value, kind) for value, kind in outputs), ", ", width)


def case_name(problem: Problem, case: int) -> str:
    return str(case) if case < len(problem.training) else f"v{case - len(problem.training)}"


def case_inputs(problem: Problem, case: int, width: int | None = None, between: str = " ") -> str:
    return _sharing(map(shown, problem.inputs_of(case), problem.input_types, strict=False), between, width)


def case_answer(problem: Problem, case: int, width: int | None = None) -> str:
    return shown_output(problem, problem.cases.answers[case], width)


def case_text(problem: Problem, case: int, width: int) -> str:
    """Long inputs leave room for the answer."""
    room = width - len(" → ")
    inputs = case_inputs(problem, case, max(room - len(case_answer(problem, case)), room // 2))
    return f"{inputs} → {case_answer(problem, case, room - len(inputs))}"
