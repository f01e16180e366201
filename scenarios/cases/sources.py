"""Where a problem's cases come from: paths, the benchmark suite's pairs of files, and tables in memory."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

SETS = ("training", "validation")
Sources = Mapping[str, Sequence[str]]
"""Each source's name, and the columns that were taken as its inputs and then as its output."""

_SUFFIXES = {".csv", ".tsv", ".txt", ".json", ".jsonl", ".ndjson"}
_SUITE_FILE = re.compile(r"(.+)-(edge|random)(\.[a-z]+(?:\.gz)?)")
_COPY = re.compile(r"(run-(training|validation)|[0-9a-f]{16})\.jsonl")


def is_copy(path: Path) -> bool:
    """Whether it is named as a record or a study names its copies of cases."""
    return _COPY.fullmatch(path.name) is not None


def is_case_file(path: Path) -> bool:
    return Path(path.name.lower().removesuffix(".gz")).suffix in _SUFFIXES


def is_edge_file(name: str) -> bool:
    match = _SUITE_FILE.fullmatch(Path(name).name)
    return match is not None and match[2] == "edge"


def with_partner(path: Path) -> tuple[str, list[str]]:
    """A problem's name and files. The suite keeps each problem in NAME-edge and NAME-random, which go together."""
    if (match := _SUITE_FILE.fullmatch(path.name)) and path.exists():
        pair = [f"{match[1]}-{half}{match[3]}" for half in ("edge", "random")]
        return match[1], [name for name in pair if path.with_name(name).exists()]
    return Path(path.name.removesuffix(".gz")).stem, [path.name]


def anchored(document: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    """The document with its case files' paths made absolute, from `folder`."""

    def absolute(source: Any) -> Any:
        if isinstance(source, list | tuple):
            return [absolute(each) for each in source]
        if not isinstance(source, str | Path):
            return source
        return os.path.abspath(folder / os.path.expanduser(source))  # noqa: PTH100, PTH111 - these never raise

    problem = document.get("problem")
    if not isinstance(problem, Mapping):
        return dict(document)
    return {**document, "problem": {key: absolute(value) if key in SETS else value for key, value in problem.items()}}
