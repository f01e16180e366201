import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexiscope.engine import push
from lexiscope.engine.push.text import parse, text
from lexiscope.scenarios import InputError, load
from tests.reference import push as reference

from .programs import general_programs


@given(general_programs, st.sampled_from([" ", "\n", "\t  "]))
def test_parsing_undoes_printing_whatever_the_spacing(program, space):
    canonical = reference.text(program)
    loose = canonical.replace("(", " ( ").replace(" ", space)
    assert text(parse(canonical, 3)) == text(parse(loose, 3)) == canonical


@given(st.text("() \n-01in", max_size=12) | st.text(max_size=12))
def test_any_text_is_a_program_or_a_clear_error(source):
    try:
        tokens = parse(source, 1)
    except InputError as error:
        assert str(error).startswith("line ")
    else:
        assert parse(text(tokens), 1).tolist() == tokens.tolist()


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("", "no program"),
        ("(1\n(2)", "line 1: .* never closed"),
        ("(1)\n)", "line 2: .* closes nothing"),
        ("1 2", "follows the end"),
        ("(1\nINTEGER_ADD)", "line 2: unknown instruction .* 'integer_add'"),
        ("in0", "no 'in0'"),
        ("in3", "no 'in3'"),
        ("1000000000001", "beyond"),
        ("9" * 5000, "beyond"),
        ("1.5", "unknown instruction"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_text_is_refused_before_it_runs(source, message):
    with pytest.raises(InputError, match=message):
        push.run(source, [1, 2])


def test_a_program_inside_2000_brackets_is_parsed_run_shown_and_simplified():
    source = "(" * 2000 + "in 3 integer_mult" + ")" * 2000
    scenario = load("change-no-simp", {"program.step_limit": 3000})
    assert text(parse(source, 1)) == source
    assert push.run(source, [5], step_limit=3000).integers == [15]
    assert push.run(source, [5], step_limit=1).exec[0].startswith("(((")
    assert scenario.evaluate([source], [(5,)]).outputs == [[15]]
    assert scenario.simplify(source).simplified.text == "(3 integer_mult)"
