"""Whatever people type or bring, it is read or gives a message, and what is read can be run."""

import csv
import io
import json
import tomllib
from contextlib import suppress
from functools import cache
from pathlib import Path

import openpyxl
import pytest
import tomli_w
from hypothesis import given
from hypothesis import strategies as st

from lexiscope.engine.problems.values import TYPES
from lexiscope.scenarios import InputError, Run, load
from lexiscope.scenarios.arguments import assigned, flattened, parse_value
from lexiscope.scenarios.inspection.editing import Completer, program_at
from lexiscope.scenarios.inspection.population import matching
from lexiscope.scenarios.lessons.lesson import lesson_text, load_lesson

TINY = {"population": 4, "stop.generations": 1, "simplification.final_steps": 1}
NUMBERS = ["0", "1", "-7", "007", "2.5", "-0.0", "1e400", "1.0E-400", "1,5", "9" * 13, "9" * 5000, "nan", "inf", "٣"]
PIECES = [*NUMBERS, *"[]()\"'\\,; \n\t.-#=", "a", "é", "\0", "true", "TRUE", "null", '"a b"', "\\n", "\\ud800", "[]"]


def typed(*more, most=6):
    return st.lists(st.sampled_from([*PIECES, *more]), max_size=most).map("".join)


CELLS = typed() | typed(most=4).map("[{}]".format) | st.sampled_from(NUMBERS)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | typed(most=2), lambda it: st.lists(it, max_size=3)
)
SOUND = dict(zip(TYPES, [3, True, 0.5, "c", "ab", [1], [True], [0.5], ["a"]], strict=True))


@cache
def scenario_of(name):
    return load(name, TINY)


@cache
def scenario_taking(kind):
    return load([{"x": SOUND[kind], "y": 1}], TINY | {"problem.types": {"x": kind}, "problem.task": "exact"})


def write_table(name, rows):
    with Path(name).open("w", encoding="utf-8", newline="") as file:
        if name.endswith(".jsonl"):
            file.writelines(json.dumps({"x": x, "y": y}) + "\n" for x, y in rows)
        else:
            cells = [[json.dumps(it) if isinstance(it, list) else it for it in row] for row in rows]
            csv.writer(file, delimiter="\t" if name.endswith(".tsv") else ",").writerows([("x", "y"), *cells])
    return name


@given(st.sampled_from(["a.csv", "a.tsv", "a.jsonl"]), st.sampled_from(TYPES), st.booleans(), CELLS | VALUES, CELLS)
def test_any_cell_beside_sound_ones(name, kind, is_stated, x, y):
    path = write_table(name, [(SOUND[kind], SOUND[kind]), (x, SOUND[kind]), (SOUND[kind], y)])
    try:
        scenario = load(path, TINY | {"problem.holdout": 0} | ({"problem.types": {"x": kind}} if is_stated else {}))
    except InputError:
        return
    assert len(list(scenario.run(threads=1))) in (1, 2)


@given(st.sampled_from(["a.csv", "a.jsonl", None]), st.sampled_from(TYPES), CELLS | VALUES)
def test_any_new_input(name, kind, x):
    rows = [(SOUND[kind], 1), (x, 1)]
    with suppress(InputError):
        assert scenario_taking(kind).predict("(in1 7)", write_table(name, rows) if name else [[x]])[0] == 7


@given(st.floats(0, 1), st.integers(0, 8), st.binary(max_size=8))
def test_any_damage_to_a_workbook(share, dropped, added):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in [("x", "y"), (1, 2), (2, 4)]:
        book.active.append(row)
    book.save(file)
    sound, at = file.getvalue(), int(share * file.tell())
    Path("a.xlsx").write_bytes(sound[:at] + added + sound[at + dropped :])
    with suppress(InputError):
        assert load("a.xlsx", {"problem.holdout": 0}).problem.training.answers == [2, 4]


@given(st.lists(typed("..", "random ", "char", "\\space") | VALUES, max_size=2))
def test_any_constants(constants):
    with suppress(InputError):
        scenario = load("psb1-number-io", TINY | {"program.constants": constants})
        language = scenario.language
        for program in next(scenario.run(threads=1)).programs:
            assert language.parse(language.text(program)).tolist() == program.tolist()


WORDS = {
    "psb1-syllables": ["in1", " string_concat ", "\\space", "print_string", "(", ")"],
    "median-standard": ["\nInc ", "\nCall ", "\nModuleDef ", "\nAdd r1 r2 ", "main", "m2", "r3", "/r16", "0" * 16],
    "koza-quartic": ["in1", " float_times10 ", " 1.0E12 ", "(", ")"],
}


@given(st.sampled_from(list(WORDS)), st.data())
def test_any_text_in_the_editor(name, data):
    scenario = scenario_of(name)
    text = data.draw(typed(*WORDS[name] * 8, most=8))
    offset = data.draw(st.integers(0, len(text)))
    assert Completer(scenario.language).hint(text, offset).typed in text
    with suppress(InputError):
        program = program_at(text, offset, scenario.language).program
        assert scenario.evaluate([scenario.language.text(program)]).errors == scenario.evaluate([program]).errors


@cache
def frame():
    return Run(scenario_of("psb1-syllables"), threads=1).advance()


@given(typed("size", "error", "specialists", "<", ">=", "★", "exec", "ß"))
def test_any_filter_of_the_population(query):
    assert matching(frame(), scenario_of("psb1-syllables").language, query).shape == (4,)


@pytest.mark.parametrize("name", ["psb1-syllables", "koza-quartic"])
@given(data=st.data(), text=CELLS)
def test_any_value_for_any_key(name, data, text):
    key = data.draw(st.sampled_from(sorted(flattened(scenario_of(name).settings.model_dump()))))
    with suppress(InputError):
        assert next(load(name, TINY | {key: parse_value(text)}).run(threads=1)).number == 0


@given(st.sampled_from(["0-first-steps", "1-lexicase", "8-write-a-program"]), st.data())
def test_any_value_in_a_lesson(name, data):
    lesson = tomllib.loads(lesson_text(name))
    place = data.draw(st.integers(0, len(lesson["steps"]) - 1))
    key = data.draw(st.sampled_from(sorted({key for step in lesson["steps"] for key in flattened(step)})))
    value = data.draw(typed("{", "}", "a.generation", " < ", " and ").map(parse_value))
    lesson["steps"][place] = assigned(lesson["steps"][place], {key: value})
    Path("lesson.toml").write_text(tomli_w.dumps(lesson), encoding="utf-8")
    with suppress(InputError):
        assert len(load_lesson("lesson.toml").steps) == len(lesson["steps"])
