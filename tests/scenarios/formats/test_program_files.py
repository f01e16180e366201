import re
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexiscope.scenarios import InputError, load
from lexiscope.scenarios.formats.program_files import programs_text, read_programs

TAG = "01" * 8
PIECES = {
    "change-no-simp": ["(", ")", "in", "in2", "-7", "9" * 30, "true", "integer_add", "(in 1)"],
    "median-standard": ["Inc", TAG, f" {TAG}", "0", f"Inc {TAG} {TAG} {TAG}", f"ModuleDef {TAG} {TAG} {TAG}\n"],
}


@cache
def language_of(name):
    return load(name).language


def test_blank_lines_separate_programs(tmp_path):
    (path := tmp_path / "programs.txt").write_bytes(b"\r\n (in\r\n 1)\r\n \t\r\n7\r\n\r\n\r\nin")
    language = language_of("change-no-simp")
    assert programs_text(read_programs(path, language), language) == "(in 1)\n\n7\n\nin\n"


def test_a_program_that_is_too_long_is_refused_and_never_split(tmp_path):
    (path := tmp_path / "programs.txt").write_text("in\n\n(\n" + "in\n" * 60_000 + ")\n")
    with pytest.raises(InputError, match=r"line 50003: .* limit of 50,000 tokens"):
        read_programs(path, language_of("change-no-simp"))


@pytest.mark.parametrize("name", PIECES)
@given(data=st.data())
def test_any_text_gives_programs_or_a_message(tmp_path_factory, name, data):
    pieces = st.sampled_from([*PIECES[name], " ", "\n", "\n\n", "\r"]) | st.text(max_size=2)
    path, language = tmp_path_factory.getbasetemp() / "fuzzed.txt", language_of(name)
    path.write_bytes("".join(data.draw(st.lists(pieces, max_size=12))).encode())
    try:
        text = programs_text(read_programs(path, language), language)
    except InputError as error:
        assert re.match(rf"{re.escape(str(path))}: (line \d+|there is no program)", str(error))
    else:
        path.write_text(text)
        assert programs_text(read_programs(path, language), language) == text
