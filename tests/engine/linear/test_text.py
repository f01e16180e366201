import pytest
from hypothesis import given, settings

from lexiscope.engine.linear import instruction_set
from lexiscope.scenarios import InputError, load
from tests.reference import linear as reference

from .programs import problems_and_programs, scenario_of, written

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


def test_a_further_instruction_leaves_the_numbers_that_records_store(monkeypatch):
    before = load("median-standard").language.instructions
    twice = instruction_set.GENERAL[0]._replace(name="AddToo")
    monkeypatch.setattr(instruction_set, "GENERAL", (*instruction_set.GENERAL, twice))
    assert load("median-standard").language.instructions.numbers == before.numbers
    extended = load("median-standard", {"program.instructions": ["core", "vector", "AddToo"]})
    assert extended.language.instructions.numbers == before.numbers | {"AddToo": 62}
    assert (before.numbers["ModuleDef"], before.numbers["LoadNum1"]) == (33, 50)
    assert extended.evaluate([written("AddToo 0 1 2; SubmitNum 2")], [(3, 4, 0)]).outputs == [[7]]


def test_an_unknown_instruction_in_a_scenario_gets_the_nearest_name():
    with pytest.raises(InputError, match=r"program\.instructions.*'Mul'.*'Mult'"):
        load("median-standard", {"program.instructions": ["core", "Mul"]})
