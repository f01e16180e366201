"""Reading users' files and writing ours."""

import gzip
import io
import os
import re
import tomllib
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

from ...engine.errors import InputError

MAX_FILE_BYTES = 200_000_000
MAX_TOML_BYTES = 1_000_000


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    """A UTF-8 file, gzipped if its name says so, with its line ends made `\\n`."""
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with opener(path, "rb") as file:
            data = file.read(limit + 1)
    except (OSError, EOFError, zlib.error, ValueError) as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', None) or error}") from None
    if len(data) > limit:
        raise InputError(f"{path}: the file is over the limit of {limit // 1_000_000} MB")
    try:
        return io.TextIOWrapper(io.BytesIO(data), encoding="utf-8-sig").read()
    except UnicodeDecodeError:
        raise InputError(f"{path}: this is not UTF-8 text; save it as UTF-8") from None


def lines_of(text: str) -> Iterator[str]:
    """With their ends, a stretch at a time, as all at once they can take many times the memory of the text."""
    return chain.from_iterable(io.StringIO(stretch[0]) for stretch in re.finditer(r"(?s:.{1,65536}).*\n?", text))


def read_toml(path: Path) -> dict[str, Any]:
    text = read_text(path, MAX_TOML_BYTES)
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not valid TOML: {error}") from None


@contextmanager
def within(place: object) -> Iterator[None]:
    """Put a file's name, or another place, in front of any complaint about input."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Write a file so that a kill or a full disk leaves either the old one or the new one, whole."""
    unfinished = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        with unfinished.open("wb") as file:
            yield file
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as file:
        file.write(text.encode())
