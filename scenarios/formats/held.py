"""Windows lets nobody change a file that a spreadsheet has open. That must not stop hours of work."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ...engine.errors import InputError


@contextmanager
def unless_held(path: Path, stale: set[Path]) -> Iterator[None]:
    """Around a write that can wait. The file is in `stale` for as long as its last write was refused."""
    try:
        yield
    except PermissionError:
        if not path.is_file():
            raise
        stale.add(path)
    else:
        stale.discard(path)


def refuse_if_held(path: Path) -> None:
    """Before writing files that belong together."""
    stale = set[Path]()
    with unless_held(path, stale), suppress(FileNotFoundError):
        path.open("r+b").close()
    if stale:
        raise InputError(stale_note(path, "run this again"))


def stale_note(path: Path, remedy: str) -> str:
    return f"{path} is out of date: it is read-only, or open in another program. Once it is free, {remedy}."
