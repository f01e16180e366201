import pytest

from lexiscope.scenarios import InputError, load
from lexiscope.scenarios.formats.files import read_toml


def test_the_limit_is_on_bytes_and_not_on_letters(tmp_path):
    (tmp_path / "long.toml").write_bytes(f"# {'é' * 500_000}".encode())
    with pytest.raises(InputError, match="over the limit of 1 MB"):
        read_toml(tmp_path / "long.toml")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("title", ["Größe", "«»§§¶¶", "é", "ÀÁÂÃ €"])
def test_text_is_read_in_the_encodings_that_people_save(tmp_path, encoding, title):
    (tmp_path / "a.toml").write_bytes(f'title = "{title}"\r\n'.encode(encoding))
    assert read_toml(tmp_path / "a.toml") == {"title": title}


@pytest.mark.parametrize(
    ("name", "data", "what"),
    [
        ("a.edn", b"[{:x 1 :y 2}]", "EDN"),
        ("a.csv.gz", b"version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"),
        ("a.parquet", b"PAR1\x15\x00", "Parquet"),
        ("a.csv", b"PK\x03\x04\x81", "ZIP archive"),
        ("a.csv", b"<!DOCTYPE html>", "web page"),
        ("a.bin", b"\x81\x8d\xff", "not text"),
    ],
)
def test_a_file_that_we_do_not_read_is_named_for_what_it_is(tmp_path, name, data, what):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(InputError, match=f"{what}.*reads tables as CSV"):
        load(tmp_path / name)
