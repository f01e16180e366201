"""Where a problem's cases come from: paths, the benchmark suite's pairs of files, and tables in memory."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ..arguments import assigned, flattened
from ..formats.files import read_text
from ..formats.objects import is_in_memory
from ..formats.workbooks import SUFFIXES as WORKBOOK_SUFFIXES

SETS = ("training", "validation")
_SUFFIXES = {".csv", ".tsv", ".tab", ".txt", ".json", ".jsonl", ".ndjson", *WORKBOOK_SUFFIXES}
_TOML_START = re.compile(r"""(?:\s*#.*\n)*\s*(?:\[\[?[\w. "'-]+\]|[\w. "'-]+=|\Z)""")
_SUITE_FILE = re.compile(r"(.+)-(edge|random)(\.[a-z]+(?:\.gz)?)")
_COPY = re.compile(r"(run-(training|validation)|[0-9a-f]{16})\.jsonl")


def is_copy(path: Path) -> bool:
    """Whether it is named as a record or a study names its copies of cases."""
    return _COPY.fullmatch(path.name) is not None


def is_stored(problem: Mapping[str, Any]) -> bool:
    """Whether a `[problem]` table is that of a record or a study, which name only their own copies of cases."""
    return any(isinstance(problem.get(key), str) and is_copy(Path(problem[key])) for key in SETS)


def names_copies(files: Sequence[str]) -> bool:
    """Whether they are a record's or a study's, which keeps a whole file in a folder that is named as a copy is."""
    return any(is_copy(Path(file)) or is_copy(Path(f"{Path(file).parent}.jsonl")) for file in files)


def _suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def has_case_suffix(path: Path) -> bool:
    return _suffix(path) in _SUFFIXES


def is_case_file(path: Path) -> bool:
    """Whether it is a table and not TOML: by its name's ending if that is a usual one, and else by its first line."""
    suffix = _suffix(path)
    if suffix in _SUFFIXES or suffix == ".toml" or not os.path.isfile(path):  # noqa: PTH113 - this never raises
        return suffix in _SUFFIXES
    return not _TOML_START.match(read_text(path)[:100_000])


def suite_half(file: str) -> tuple[str, str]:
    """The problem and `edge` or `random`, if it is named as the suites name their files, and else two empty strings."""
    match = _SUITE_FILE.fullmatch(Path(file).name)
    return (match[1], match[2]) if match else ("", "")


def with_partner(path: Path) -> tuple[str, list[str]]:
    """A problem's name and files. The suite keeps each problem in NAME-edge and NAME-random, which go together."""
    if (match := _SUITE_FILE.fullmatch(path.name)) and path.exists():
        pair = [f"{match[1]}-{half}{match[3]}" for half in ("edge", "random")]
        return match[1], [name for name in pair if path.with_name(name).exists()]
    return Path(path.name.removesuffix(".gz")).stem, [path.name]


def for_training(files: list[str], path: Path, overrides: Mapping[str, Any]) -> list[str]:
    """Those of `with_partner`, but for a partner that the overrides name as validation."""
    named = flattened(anchored(assigned({}, overrides), Path())).get("problem.validation")
    held_out = {os.path.realpath(it) for it in (named if isinstance(named, list) else [named]) if isinstance(it, str)}
    return [name for name in files if name == path.name or os.path.realpath(path.with_name(name)) not in held_out]


def anchored(document: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    """The document with the paths of its cases and its initial programs made absolute, from `folder`."""

    def absolute(source: Any) -> Any:
        if isinstance(source, list | tuple) and not is_in_memory(source):
            return [absolute(each) for each in source]
        if not isinstance(source, str | Path):
            return source
        return os.path.abspath(folder / os.path.expanduser(source))  # noqa: PTH100, PTH111 - these never raise

    problem, program = document.get("problem"), document.get("program")
    if isinstance(program, Mapping) and program.get("initial"):
        document = {**document, "program": {**program, "initial": absolute(program["initial"])}}
    if not isinstance(problem, Mapping):
        return dict(document)
    return {**document, "problem": {key: absolute(value) if key in SETS else value for key, value in problem.items()}}
