"""Pictures of the screens. After a deliberate change, run `pytest --snapshot-update` on this file and look at them."""

import pytest

from .conftest import LINEAR, PUSH

LATER = ["g", "9", "enter"]
SCENES = {
    "start": (None, {}, []),
    "dashboard": (*LINEAR, LATER),
    "dashboard-wide-light": (*PUSH, [*LATER, "ctrl+t"], (140, 40)),
    "phases": (*LINEAR, ["N", "N", "N"]),
    "settings": (*LINEAR, ["f", "down", "down"]),
    "compare": (LINEAR[0], LINEAR[1] | {"stop.generations": 40}, ["c", "enter", "space"]),
    "palette": (*PUSH, ["ctrl+p", "r", "u", "n"]),
    "help": (*PUSH, ["question_mark"]),
    "lesson": ("1-lexicase", {"population": 60}, []),
}


@pytest.mark.parametrize("scene", SCENES)
def test_screen(scene, snapshot_of, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert snapshot_of(*SCENES[scene])
