import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexiscope.engine import push
from lexiscope.engine.push.literals import Literals
from lexiscope.engine.push.text import parse, text
from lexiscope.scenarios import InputError, load
from tests.reference import push as reference

from .programs import general_programs
from .typed_programs import any_literal, plain


@given(general_programs, st.sampled_from([" ", "\n", "\t  "]))
def test_parsing_undoes_printing_whatever_the_spacing(program, space):
    canonical = reference.text(program)
    loose = canonical.replace("(", " ( ").replace(" ", space)
    assert text(parse(canonical, 3)) == text(parse(loose, 3)) == canonical


@given(st.lists(any_literal, max_size=4))
def test_every_literal_reads_back_exactly_and_goes_on_its_stack(atoms):
    source, literals = reference.text(tuple(atoms)), Literals()
    tokens = parse(source, 0, literals)
    assert reference.parse(text(tokens, literals)) == tuple(atoms)
    assert parse(text(tokens, literals), 0, literals).tolist() == tokens.tolist()
    expected = reference.run(tuple(atoms), [], 9).stacks
    assert push.run(source).stacks == {name: list(map(plain, stack)) for name, stack in expected.items()}


@given(st.text('() \n-01in.[]"\\;', max_size=12) | st.text(max_size=12))
def test_any_text_is_a_program_or_a_clear_error(source):
    literals = Literals()
    try:
        tokens = parse(source, 1, literals)
    except InputError as error:
        assert str(error).startswith("line ")
    else:
        assert parse(text(tokens, literals), 1, literals).tolist() == tokens.tolist()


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
        ("1.", "unknown instruction"),
        ("1.0E13", "within"),
        ('(1\n"a)', "line 2: the string .* never closed"),
        (r'"\q"', "no escape"),
        ('"é"', "ASCII"),
        ('"' + "a" * 5001 + '"', "5,001 characters is over the limit of 5,000"),
        (r"\spaces", "type char"),
        ("[1 ; 2]", "never closed"),
        ("[1 2.0]", "only integers"),
        ("[[1]]", "only integers"),
        (r"[\a]", "only integers"),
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
