import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexiscope.engine.explanation.vocabulary import vocabulary
from lexiscope.engine.linear import instruction_set
from lexiscope.engine.linear.state import state_after
from lexiscope.scenarios import InputError, load
from tests.reference import linear as reference

from .programs import integers, problems_and_programs, scenario_of, written

TAG = "01" * 8


@settings(max_examples=settings().max_examples // 3)
@given(problems_and_programs)
def test_parsing_undoes_printing(case):
    language, text = scenario_of(case[0]).language, reference.text(case[1])
    program = language.parse(text)
    assert language.text(program) == text
    assert language.parse(text.replace(" ", " \t").replace("\n", " \r\n")).tolist() == program.tolist()


@given(problems_and_programs, st.lists(integers, min_size=4, max_size=4))
def test_the_readable_text_behaves_the_same_step_for_step(case, inputs):
    scenario = scenario_of(case[0])
    language, inputs = scenario.language, inputs[: scenario.problem.input_count]
    program = language.parse(reference.text(case[1]))
    again = language.parse(language.readable_text(program))
    for steps in (3, 10, language.step_limit):
        first, second = (state_after(language, scenario.problem, each, inputs, steps) for each in (program, again))
        assert repr(first) == repr(second)


def test_names_and_tags_can_be_typed_in_one_program():
    typed = f"ModuleDef twice\n  Add r0 r0 r0\nModuleDef main\n  Routine twice\n  Inc {'1' * 16}\n  SubmitNum r0"
    language = (scenario := scenario_of("median")).language
    assert scenario.evaluate([typed], [(3, 4, 0)]).outputs == [[7]]
    assert language.readable_text(language.parse(typed)) == typed.replace("twice", "m1").replace("1" * 16, "r0")


def test_a_second_choice_is_named_only_where_a_register_may_hold_a_vector():
    language = scenario_of("median").language
    for typed, shown in [("Inc r3/r9", "Inc r3"), ("MakeVector r0 r1 r3\nInc r3/r9",) * 2]:
        assert language.readable_text(language.parse(typed)) == shown


@pytest.mark.parametrize("name", ["grade-standard", "koza-quartic", "change-simp-1"])
def test_every_word_of_the_vocabulary_has_help_and_parses(name):
    language = load(name).language
    for entry in vocabulary(language).values():
        assert entry.help
        assert language.size(language.parse(entry.usage if language.name == "linear" else entry.name)) == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "line 1: there is no program"),
        (f"Inc {TAG} {TAG} {TAG}\nAd {TAG} {TAG} {TAG}", "line 2: .*did you mean 'Add'"),
        (f"VecLen {TAG} {TAG} {TAG}", "line 1: unknown instruction for this scenario"),
        (f"Add {TAG}", "line 1: Add takes three registers, and has 1"),
        (f"Inc {TAG} {TAG} {TAG}1", "line 1: the tag .* 16 binary digits"),
        ("Inc r16", "line 1: 'r16' should be a register"),
        ("Inc r1/r1", "line 1: no tag prefers"),
        ("Close r1", "line 1: Close takes no register"),
        ("Call r1", "line 1: 'r1' should be a module's name"),
        ("ModuleDef main\nCall twise\nModuleDef twice", "line 2: unknown module 'twise'; did you mean 'twice'"),
        ("ModuleDef main\nModuleDef main", "line 2: the module 'main' already starts"),
        ("Inc r1\nModuleDef twice", "line 2: .*needs `ModuleDef main`"),
        (f"Inc {TAG} {TAG} {TAG}\n" * 10_001, "line 10001: .*limit"),
    ],
    ids=range(13),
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
