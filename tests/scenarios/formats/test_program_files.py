import re
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexiscope.scenarios import InputError, load
from lexiscope.scenarios.formats.program_files import programs_text, read_programs
from tests.engine.push.typed_programs import any_literal
from tests.reference import push as reference

TAG = "01" * 8
PIECES = {
    "change-no-simp": ["(", ")", "in", "in2", "-7", "9" * 30, "true", "integer_add", "(in 1)", *';#"\\[]'],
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


def reread(tmp_path, text, language):
    (path := tmp_path / "programs.txt").write_text(text)
    return [language.text(program) for program in read_programs(path, language)]


def test_push_comments_end_with_their_lines_and_start_outside_literals(tmp_path):
    text = """# A header, with a " and a (
; of two lines

(in ; the "amount
  # a comment parts nothing
  1)#

("a ; b

# c" \\; \\# \\" ; "
 [1 ; ] "
  2])

  ; the end"""
    expected = ["(in 1)", r'("a ; b\n\n# c" \; \# \" [1 2])']
    assert reread(tmp_path, text, language_of("change-no-simp")) == expected


def test_a_fault_is_found_at_its_line_after_comments_and_strings(tmp_path):
    with pytest.raises(InputError, match="line 8: unknown instruction 'im'"):
        reread(tmp_path, '; one\n\n"\n\n"\n\n# seven\n(im)', language_of("change-no-simp"))


@pytest.mark.parametrize("name", PIECES)
def test_comments_alone_are_no_program(tmp_path, name):
    with pytest.raises(InputError, match="there is no program in this file"):
        reread(tmp_path, "; one\n" * 60_000 + "\n  # two", language_of(name))


def test_linear_comments_leave_the_names_of_labels_alone(tmp_path):
    (tmp_path / "cases.csv").write_text('input1,output1\n1,C#\n2,"5"""\n3,C\n')
    language = load(tmp_path / "cases.csv", {"program.language": "linear"}).language
    sharp, inches = (f"Submit_{label} {TAG} {TAG} {TAG}" for label in ("C#", '5"'))
    text = f"# header\n\n{sharp} ; why\n  # between\n{inches}#\n\n{inches}\n"
    assert reread(tmp_path, text, language) == [f"{sharp}\n{inches}", inches]


@given(st.lists(any_literal, min_size=1, max_size=3))
def test_every_literal_survives_a_file(tmp_path_factory, literals):
    texts = [reference.text(program) for program in (*literals, tuple(literals))]
    language = language_of("change-no-simp")
    saved = programs_text(map(language.parse, texts), language)
    again = reread(tmp_path_factory.getbasetemp(), saved, language)
    assert list(map(reference.parse, again)) == [*literals, tuple(literals)]


@pytest.mark.parametrize(
    ("piece", "count", "limit"),
    [
        ("1\n\n", 100_001, "100,000 programs"),
        ("0" * 1000, 2001, "2,000,000 characters"),
        ("[" + "1 " * 5001 + "]", 1, "5,001 elements is over the limit of 5,000"),
        ('"{:05}' + "a" * 4995 + '"\n\n', 201, "line 401: .* 1,000,000 elements"),
    ],
    ids=["programs", "text", "vector", "literals"],
)
def test_a_file_just_past_a_limit_is_refused(tmp_path, piece, count, limit):
    with pytest.raises(InputError, match=limit):
        reread(tmp_path, "".join(map(piece.format, range(count))), load("change-no-simp").language)
