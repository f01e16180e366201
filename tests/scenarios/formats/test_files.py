import pytest

from lexiscope.scenarios import InputError
from lexiscope.scenarios.formats.files import read_toml


def test_the_limit_is_on_bytes_and_not_on_letters(tmp_path):
    (tmp_path / "long.toml").write_bytes(f"# {'é' * 500_000}".encode())
    with pytest.raises(InputError, match="over the limit of 1 MB"):
        read_toml(tmp_path / "long.toml")
