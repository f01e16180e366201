import pytest

from lexiscope.scenarios.reports import charts


@pytest.fixture
def undrawn(monkeypatch):
    """Tables only, as for a study with too many conditions to draw."""
    monkeypatch.setattr(charts, "MOST_CONDITIONS", 0)
