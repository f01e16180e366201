"""Draws the pictures in this folder from the real app: `uv run python docs/pictures/make.py [NAME...]`."""

import os
import sys
import tempfile
from pathlib import Path

FOLDER = Path(__file__).resolve().parent
sys.path.insert(0, str(FOLDER.parents[1]))

from lexiscope.tui.pictures import picture_of  # noqa: E402
from tests.tui.conftest import drive, press  # noqa: E402

SIZE = 110, 32
SCENES = {
    "dashboard": ("median-down-sampled", {}, ["g", *"600", "enter"], (110, 36)),
    "fit": ("nguyen-5", {"population": 50, "program.terms": 1}, ["g", "3", "enter"], (110, 30)),
    "program": ("change-simp-1", {"seed": 2}, ["space", "i"], SIZE),
    "selection": ("1-lexicase", {}, ["enter"] * 4, SIZE),
    "compare": ("median-standard", {}, ["c", *["down"] * 3, "enter", "space", "ctrl+t"], (110, 26)),
    "family-tree": ("median-cohort", {}, ["g", *"200", "enter", "t"], SIZE),
}


def draw(name: str) -> None:
    what, overrides, keys, size = SCENES[name]

    async def script(pilot):
        await press(pilot, *keys)
        return picture_of(pilot.app)

    with tempfile.TemporaryDirectory() as home:
        os.environ["LEXISCOPE_HOME"] = home
        (FOLDER / f"{name}.svg").write_text(drive(script, what, overrides, size), encoding="utf-8")


if __name__ == "__main__":
    for name in sys.argv[1:] or SCENES:
        draw(name)
