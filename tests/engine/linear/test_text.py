import pytest
from hypothesis import given, settings

from lexiscope.scenarios import InputError
from tests.reference import linear as reference

from .programs import problems_and_programs, scenario_of

TAG = "01" * 8


@settings(max_examples=settings().max_examples // 3)
@given(problems_and_programs)
def test_parsing_undoes_printing(case):
    language, text = scenario_of(case[0]).language, reference.text(case[1])
    program = language.parse(text)
    assert language.text(program) == text
    assert language.parse(text.replace(" ", " \t").replace("\n", " \r\n")).tolist() == program.tolist()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "line 1: there is no program"),
        (f"Inc {TAG} {TAG} {TAG}\nAd {TAG} {TAG} {TAG}", "line 2: .*did you mean 'Add'"),
        (f"VecLen {TAG} {TAG} {TAG}", "line 1: unknown instruction for this scenario"),
        (f"Inc {TAG}", "line 1: Inc needs three tags"),
        (f"Inc {TAG} {TAG} {TAG}1", "line 1: the tag .* 16 binary digits"),
        (f"Inc {TAG} {TAG} {TAG}\n" * 10_001, "line 10001: .*limit"),
    ],
    ids=range(6),
)
def test_a_fault_is_named_with_its_line(text, message):
    with pytest.raises(InputError, match=message):
        scenario_of("for-loop-index").language.parse(text)
