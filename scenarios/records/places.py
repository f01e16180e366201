"""Where runs are recorded when nobody says."""

import os
import re
from itertools import count
from pathlib import Path

from platformdirs import user_data_path


def home() -> Path:
    return Path(os.environ.get("LEXISCOPE_HOME") or user_data_path("lexiscope"))


def app_runs_folder() -> Path:
    return home() / "runs"


def new_folder(parent: Path, name: str) -> Path:
    """Make a folder that did not exist before, numbered if the name is taken."""
    parent.mkdir(parents=True, exist_ok=True)
    name = re.sub(r"[^\w.-]+", "-", name)[:80]
    for number in count(1):
        folder = parent / (name if number == 1 else f"{name}-{number}")
        try:
            folder.mkdir()
        except FileExistsError:
            continue
        break
    return folder
