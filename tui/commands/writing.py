"""Writes where the user said, without losing what is there, and names the place if that fails."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from ...engine.errors import InputError
from ...scenarios.formats.files import write_text
from ..text import explain


@contextmanager
def writing_to(place: Path, remedy: str = "") -> Iterator[None]:
    """The system names no file when a disk is full."""
    try:
        yield
    except BrokenPipeError:
        raise  # a reader that has seen enough is no fault, and Typer leaves quietly
    except OSError as error:
        advice = f"; once that is mended: {remedy}" if remedy else ""
        raise InputError(f"{place}: cannot write: {explain(error)}{advice}") from error


def write_all(texts: Mapping[Path, str], overwrite: bool) -> None:
    """Nothing is written if any file holds something else, unless `overwrite`."""
    for path, text in texts.items():
        if not overwrite and _holds_data(path) and not _holds(path, text.encode()):
            raise InputError(f"{path}: this file exists, with other content; choose another name, or add --overwrite")
    for path, text in texts.items():
        with writing_to(path):
            if path.exists() and not _holds_data(path):
                path.write_bytes(text.encode())  # it may be a pipe or a device, which must not be replaced
            else:
                write_text(path.resolve(), text)


def _holds_data(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0


def _holds(path: Path, data: bytes) -> bool:
    return path.stat().st_size == len(data) and path.read_bytes() == data
