"""No test sees or writes the user's folders."""

from pathlib import Path

import pytest

from lexiscope.scenarios.records.places import home


@pytest.fixture(scope="module")
def folders_of_a_shared_fixture():
    return [Path.cwd(), home()]


def test_the_folders_are_temporary(folders_of_a_shared_fixture, tmp_path_factory):
    for folder in (Path.cwd(), home(), *folders_of_a_shared_fixture):
        assert folder.is_relative_to(tmp_path_factory.getbasetemp())
