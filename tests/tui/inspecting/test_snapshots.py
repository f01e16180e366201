import pytest

from tests.tui.conftest import LINEAR, PUSH

SHORT = {"stop.generations": 12}


@pytest.mark.parametrize(
    ("run", "keys"),
    [
        pytest.param(PUSH, "p", id="population"),
        pytest.param(LINEAR, "i", id="program"),
        pytest.param(PUSH, "i a", id="ancestors"),
        pytest.param(PUSH, "d shift+right", id="push-debugger"),
        pytest.param(LINEAR, "d right", id="linear-debugger"),
        pytest.param(PUSH, "w", id="selection"),
        pytest.param(LINEAR, "t", id="family-tree"),
        pytest.param(LINEAR, "l", id="lab"),
        pytest.param(LINEAR, "l v", id="curves"),
    ],
)
def test_screen(snapshot_of, run, keys):
    assert snapshot_of(run[0], run[1] | SHORT, ["space", *keys.split()])
