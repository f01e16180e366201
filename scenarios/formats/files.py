"""Reading users' files and writing ours."""

import gzip
import io
import math
import os
import re
import tomllib
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

from charset_normalizer import from_bytes

from ...engine.errors import InputError

MAX_FILE_BYTES = 200_000_000
MAX_TOML_BYTES = 1_000_000

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_READABLE = "Lexiscope reads tables as CSV, TSV, JSON Lines or workbooks, and scenarios as TOML"
_FOREIGN = {
    rb"version https://git-lfs": "a Git LFS pointer, which stands for a file that `git lfs pull` fetches",
    rb"(?:\.\./)*\.git/annex/|/annex/objects/": "a git-annex pointer, and not the file that it stands for",
    rb"\s*[\[(]?\s*\{\s*:\w": "Clojure's EDN",
    rb"(?i)\s*(?:%.*\s+)*@relation": "Weka's ARFF",
    rb"(?i)\s*<(?:!doctype|html|\?xml)": "a web page or XML",
    rb"PK\x03\x04|\xd0\xcf\x11\xe0": "a ZIP archive or an Office file (a workbook's name must end as in .xlsx)",
    rb"BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd": "compressed by something other than gzip",
    rb"PAR1\x15|ARROW1\0": "Parquet or Arrow",
    rb"\x93NUMPY|\x80[\x02-\x05]": "a NumPy file or a pickle",
    rb"%PDF-": "a PDF",
}
"""How files start that people bring, but that we do not read."""


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    """Unpacked, if the file is gzipped."""
    try:
        with path.open("rb") as file:
            data = (gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file).read(limit + 1)
    except (OSError, EOFError, zlib.error, ValueError) as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', None) or error}") from None
    if len(data) > limit:
        raise InputError(f"{path}: the file is over the limit of {limit // 1_000_000} MB")
    return data


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    """With its line ends made `\\n`."""
    data = read_bytes(path, limit)
    if what := next((what for start, what in _FOREIGN.items() if re.match(start, data[:4096])), None):
        raise InputError(f"{path}: this file is {what}; {_READABLE}")
    # The library would rank encodings by how much the text looks like prose. A sample of one letter turns that off.
    text = from_bytes(
        data, steps=1, chunk_size=1, threshold=math.inf, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    ).best()
    if text is None:
        raise InputError(f"{path}: this is not text in UTF-8, UTF-16 or Windows-1252; {_READABLE}")
    return str(text).replace("\r\n", "\n").replace("\r", "\n")


def stem_of(path: Path) -> str:
    return Path(path.name.removesuffix(".gz")).stem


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
