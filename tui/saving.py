"""Saves text in the current folder, never over a file that is there."""

from itertools import count
from pathlib import Path
from typing import Any

from textual.app import App

from .text import explain, printable


def save_new(app: App[Any], stem: str, suffix: str, text: str, what: str) -> None:
    for number in count(1):
        path = Path(f"{stem}{suffix}" if number == 1 else f"{stem}-{number}{suffix}")
        try:
            with path.open("x", encoding="utf-8") as file:
                file.write(text)
        except FileExistsError:
            continue
        except OSError as error:
            app.notify(f"Not saved: {path}: {explain(error)}", severity="error", markup=False)
        else:
            app.notify(printable(f"Saved {what} in {path.resolve()}"), markup=False)
        return
