"""What the app remembers from one day to the next. None of it is worth an error."""

import json
from contextlib import suppress
from typing import Any

from ..engine.errors import InputError
from ..scenarios.formats.files import read_text, write_text
from ..scenarios.records.places import home

_FILE = "preferences.json"


def remembered() -> dict[str, Any]:
    with suppress(InputError, OSError, ValueError, RecursionError):
        if isinstance(found := json.loads(read_text(home() / _FILE)), dict):
            return found
    return {}


def remember(key: str, value: Any) -> None:
    with suppress(InputError, OSError):
        home().mkdir(parents=True, exist_ok=True)
        write_text(home() / _FILE, json.dumps(remembered() | {key: value}, indent=2) + "\n")


def finished_lessons() -> list[str]:
    """The latest last."""
    names = remembered().get("lessons")
    return [name for name in names if isinstance(name, str)] if isinstance(names, list) else []


def note_finished(lesson: str) -> None:
    remember("lessons", [*(name for name in finished_lessons() if name != lesson), lesson])
