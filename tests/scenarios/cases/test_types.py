"""Case files with floats, strings, vectors and several outputs."""

import csv
import io
import json

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexiscope.engine.problems.problem import Term
from lexiscope.scenarios import InputError, Run, load
from lexiscope.scenarios.loading import notes_on
from lexiscope.scenarios.records.writer import self_contained

SHORT = {"population": 20, "stop.generations": 2}
AWKWARD = [" ", "05", "NA", "99", "", " a ", "# no remark", "x,y", 'say "hi"', "two\nlines", "\t", "true", "[1]", "\\n"]


@pytest.fixture
def loaded(tmp_path):
    def loaded(text, name="cases.csv", **keys):
        (tmp_path / name).write_bytes(text.encode())
        return load(tmp_path / name, {"problem": {"holdout": 0, "task": "exact"} | keys})

    return loaded


def types(scenario):
    return " ".join([*scenario.problem.input_types, *scenario.problem.kinds])


def rows_of(scenario):
    """As text, so that 1, 1.0 and True differ."""
    problem = scenario.problem
    answers = (answer if problem.further_kinds else [answer] for answer in problem.cases.answers)
    return repr([[*problem.inputs_of(case), *answer] for case, answer in enumerate(answers)])


def as_csv(header, rows, **options):
    text = io.StringIO()
    cells = ([json.dumps(it, separators=(" ", ":")) if isinstance(it, list) else it for it in row] for row in rows)
    csv.writer(text, **options).writerows([header, *cells])
    return text.getvalue()


def as_json(header, rows):
    return "".join(json.dumps(dict(zip(header, row, strict=True))) + "\n" for row in rows)


HEADER = ["n", "x", "on", "word", "whole", "real", "flags", "words", "output1", "output2", "output3"]
ROWS = [
    [3, 2.0, True, " lead", [], [0.5, 2.0], [True], ["a b", ""], "trail ", [1, -2], 1e-07],
    [-4, -0.125, False, "it's", [10**12, 0], [], [], ['"', "\\", "x\ny"], "B", [], 3.0],
    [0, 1e11, True, "c,d", [7], [1e-09], [False, True], [], "", [5], -1.5],
]
TYPES = (
    "integer float boolean string vector_integer vector_float vector_boolean vector_string string vector_integer float"
)


def test_every_format_gives_the_same_types_and_cases(loaded, tmp_path):
    book = openpyxl.Workbook()
    for row in (HEADER, *ROWS):
        book.active.append([json.dumps(it) if isinstance(it, list) else it for it in row])
    book.save(tmp_path / "a.xlsx")
    frame = pd.DataFrame(ROWS, columns=HEADER)
    arrays = frame.assign(real=[np.array(it) for it in frame["real"]])
    scenarios = [
        loaded(as_csv(HEADER, ROWS)),
        loaded("A title\n\n" + as_csv(HEADER, ROWS, delimiter="\t", quoting=csv.QUOTE_ALL)),
        loaded(frame.to_csv()),
        loaded(as_json(HEADER, ROWS), "a.jsonl"),
        *(load(source, {"problem.holdout": 0}) for source in (tmp_path / "a.xlsx", frame, arrays)),
    ]
    assert [(types(it), rows_of(it)) for it in scenarios] == [(TYPES, repr(ROWS))] * 7


def test_a_string_in_json_may_look_like_an_array(loaded):
    rows = [[":[1, 2]", [3], 1], ['":[4]', [5, 6], 2]]
    assert rows_of(loaded(as_json("svy", rows), "a.json")) == repr(rows)


def test_arrays_and_lists_of_rows_have_types():
    assert rows_of(load(np.array([[0.5, 1], [2, 4]]), {"problem.task": "exact"})) == "[[0.5, 1.0], [2.0, 4.0]]"
    assert types(load([["ab", [1], 2], ["05", [], 2]])) == "string vector_integer integer"


def test_strings_stay_as_they_are(loaded):
    rows = [[text, text] for text in AWKWARD]
    stated = {"a": "string", "b": "string"}
    assert rows_of(loaded(as_csv("ab", rows), types=stated)) == rows_of(loaded(as_csv("ab", rows))) == repr(rows)
    assert rows_of(loaded(as_json("ab", rows), "a.json")) == repr(rows)
    assert rows_of(load(pd.DataFrame(rows), {"problem.holdout": 0})) == repr(rows)


def test_a_blank_row_is_a_case_only_if_every_column_holds_strings(loaded):
    scenario = loaded("a,b\ncat,tac\n,\n\n# a remark\n , \ndog,god\n")
    assert rows_of(scenario) == repr([["cat", "tac"], ["", ""], [" ", " "], ["dog", "god"]])
    assert "2 row(s) of blank strings are cases, the first on line 3." in notes_on(scenario)
    assert rows_of(loaded("a,n\ncat,3\n,\n,0\n# b,3\n")) == repr([["cat", 3], ["", 0], ["# b", 3]])


def test_one_space_after_each_comma_is_padding(loaded):
    assert rows_of(loaded('n, a, y\n1, cat, 2\n2, " b,c", 3\n')) == repr([[1, "cat", 2], [2, " b,c", 3]])
    assert rows_of(loaded('a, b\ncat," x"\n')) == repr([["cat", " x"]])
    assert rows_of(loaded("n,a,y\n1, cat,2\n")) == repr([[1, " cat", 2]])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x,y\n1,2\n1.5,2\n", "float integer"),
        ("x,y\n1,2\n2,2.5\n", "integer float"),
        ("x;y\n1,5;2\n2;3,25\n", "float float"),
        ("x,y\n1.0,05\n2.0,7\n", "integer integer"),
        ("x,y\n1,[1 2]\n2,[]\n", "integer list"),
        ("x,y\n[1],[1 2]\n[],[]\n", "vector_integer vector_integer"),
        ("x,y\n1,[1]\n2,[2 0.5]\n", "integer vector_float"),
        ("x,y\n[1],1\\n2\n[],\n", "vector_integer list"),
        ("x,y\n1,a\n2,b\n3,c\n", "integer label"),
        ("x,y\n" + "".join(f"{n},word{n}\n" for n in range(9)), "integer string"),
        ("x,y\n0.5,low\n1.5,high\n", "float label"),
        ("x,y\na,yes\nb,no\nc,yes\nd,no\n", "string label"),
        ("x,y\na,yes\nb,no \nc,yes\nd,no \n", "string string"),
        ("x,y\na,A\nb,B\n", "string string"),
        ("x,output2,output1\n1,true,3\n", "integer integer boolean"),
    ],
)
def test_the_cells_show_the_types(loaded, text, expected):
    assert types(loaded(text)) == expected


@pytest.mark.parametrize(
    ("values", "expected"),
    [(["7", "12"], "integer"), (["7", "05"], "string"), (["7", "1 "], "string"), (["7", "9" * 20], "string")],
)
def test_digits_in_quotes_are_integers_only_where_that_loses_nothing(loaded, values, expected):
    scenario = loaded(as_json("xy", [[value, 1] for value in values]), "a.json")
    assert types(scenario) == f"{expected} integer"
    assert any("keep its digits as strings" in note for note in notes_on(scenario)) == (expected == "integer")
    assert types(loaded(as_json("xy", [[value, 0.5] for value in values]), "a.json")) == "string float"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("w,x,y\na,0.5,1\nb,1.5,2\nc,oops,3\n", "line 4, column 'x': 'oops' is not a number"),
        ("w,y\na,1\nb,2\nc,tow\n", "line 4, column 'y': 'tow' is not an integer"),
        ("x,y\n1,1\n2,1\n" + "n.d.,1\n" * 9, "line 4, column 'x': 'n.d.' is not"),
        ("x,y\n0.5,1\nNaN,1\n", "line 3, column 'x': 'NaN' stands for a missing value"),
        ("x,y\n0.5,1\ninf,1\n", "line 3, column 'x': 'inf' is not a number"),
        ("x,y\n0.5,1\n1e300,1\n", "line 3, column 'x'.* beyond the limit"),
        ("x;y\n0.5;1\n0,5;1\n1.200;1\n", "line 4, column 'x'.* thousands or decimals"),
        ("x,y\n05,0.5\n", "line 2, column 'x': '05' could be a number or a string; say which in problem.types"),
        ("w,y\nab,1\ncafé,2\n", "line 3, column 'w': 'café' has 'é', but Push's strings are ASCII"),
        ("w,y\nab,1\na\0b,2\n", "line 3, column 'w'.* NUL"),
        pytest.param(f"w,y\nab,1\n{'a' * 5001},2\n", "line 3, column 'w'.* 5,001 characters", id="long string"),
        pytest.param(f"v,y\n[],1\n[{'1 ' * 5000}1],2\n", "line 3, column 'v'.* 5,001 elements", id="long vector"),
        ("v,y\n[1],1\n[2 x],2\n", "line 3, column 'v': 'x' is not an integer"),
        ("v,y\n[0.5],1\n[NaN],2\n", "line 3, column 'v': 'NaN'"),
        ("v,y\n[1],1\n,2\n", r"line 3, column 'v': the cell is empty; write \[\]"),
        ("v,y\n[1],1\n[1 2,2\n", "line 3, column 'v'.* lacks a bracket"),
        ("v,y\n[[1] [2]],1\n", "line 2, column 'v'.* nested"),
        ("v,y\n['a'],1\n['b' c],2\n", "line 3, column 'v'.* not a vector of strings"),
        ("v,y\n['a'],1\n['é'],2\n", "line 3, column 'v'.* ASCII"),
        ("a,b\ncat,tac\ntotal\n", "line 3 has 1 of 2 cells"),
        ("a, b\ncat,  tac\n", "line 2: the spaces between cells could be padding"),
        ("notes,x,y\nfine,1,2\n", "column 'notes' is named like a note"),
        ("x,output1,output2\n1,1\\n2,3\\n4\n", "'output2' is a second printed output"),
    ],
)
def test_what_cannot_be_read_is_refused_by_line_and_column(loaded, text, message):
    with pytest.raises(InputError, match=f"cases.csv: .*{message}"):
        loaded(text)


def test_faults_in_json_and_data_frames_have_their_lines(loaded):
    for rows, message in (([["a", 1], [None, 2]], "null or NaN"), ([[0.5, 1], [float("nan"), 2]], "empty or NaN")):
        with pytest.raises(InputError, match=f"line 2, column 'x'.*{message}"):
            loaded(as_json("xy", rows), "a.json")
        with pytest.raises(InputError, match=f"line 2, column 'x'.*{message}"):
            load(pd.DataFrame(rows, columns=["x", "y"]))
    with pytest.raises(InputError, match="line 4, column 'x': 'oops'"):
        load(pd.read_csv(io.StringIO("x,y\n1,1\n2,2\n3,3\noops,4\n")))


def test_rows_that_are_not_used_are_checked_too(loaded):
    lines = ["v,w,y", *(f"[{n} 0.5],w{n},{n}" for n in range(12_000))]
    assert loaded("\n".join(lines), holdout=0.2).reading.unused == 1500
    for bad, column in (("[1 x],w,1", "v"), ("[],é,1", "w")):
        with pytest.raises(InputError, match=f"line 12002, column '{column}'"):
            loaded("\n".join([*lines, bad]), holdout=0.2)


def test_equal_values_are_repeats_however_they_are_spelt(loaded):
    text = 'v,w,y\n[1.5 2.0],a,1\n"[1.50, 2]",a,1.0\n[15e-1 2.0],a,2\n[1.5 2.0],a ,1\n'
    reading = loaded(text, holdout=0.2).reading
    assert (reading.repeats, reading.conflicts, reading.conflict) == (1, 1, "line 2 and line 4")


def test_types_settle_columns(loaded):
    text = "Zip Code,c,n,y,z\n05,a,1 2,7,0\n99, ,,8,1\n"
    stated = {"zip_code": "string", "2": "char", "n": "Vector Integer", "y": "printed", "z": "boolean"}
    with pytest.raises(InputError, match="line 3, column 'n'"):
        loaded(text, types=stated, output_columns=["y", "z"])
    scenario = loaded(text.replace(",,", ",[],"), types=stated, output_columns=["y", "z"])
    assert types(scenario) == "string char vector_integer printed boolean"
    assert rows_of(scenario) == repr([["05", "a", [1, 2], "7", False], ["99", " ", [], "8", True]])
    assert notes_on(scenario)[0] == (
        "cases.csv: inputs Zip Code (string), c (char), n (vector_integer); outputs y (printed), z (boolean)."
    )
    assert scenario.reading.document()["types"]["Zip Code"] == "string"
    assert rows_of(loaded("x,y\n1,1\n3,Fizz\n", output="string")) == "[[1, '1'], [3, 'Fizz']]"


@pytest.mark.parametrize(
    ("stated", "message"),
    [
        ({"wrod": "string"}, "unknown column 'wrod'; did you mean 'word'"),
        ({"word": "strng"}, "problem.types.word: unknown type 'strng'; did you mean 'string'"),
        ({"word": "char"}, "line 2, column 'word': 'ab' is not one character"),
        ({"word": "printed"}, "is an input"),
        ({"id": "string"}, "but is ignored"),
        ({"word": "string", "w*": "char"}, "both string and char"),
    ],
)
def test_bad_types_are_refused(loaded, stated, message):
    with pytest.raises(InputError, match=message):
        loaded("id,word,y\n1,ab,2\n2,c,1\n", types=stated)


def test_several_outputs_are_matched_by_name(loaded, tmp_path):
    (tmp_path / "b.csv").write_text("q,x,p\n30,1,20\n")
    scenario = loaded("x,p,q\n5,6,7\n", output_columns=["p", "q"], validation=tmp_path / "b.csv")
    assert rows_of(scenario) == "[[5, 6, 7], [1, 20, 30]]"


def test_the_error_follows_the_outputs_or_is_refused(loaded):
    text = "x,output1,output2\nab,ba,[2000000]\n"
    assert [term[:3] for term in loaded(text).problem.error] == [("lev", 0, 2e7), ("vec", 1, 2e7)]
    assert loaded(text, error="levenshtein", missing_error=9).problem.error == (Term("lev", 0, 9), Term("lev", 1, 9))
    assert [term.metric for term in loaded(text, error="match").problem.error] == ["match", "match"]
    with pytest.raises(InputError, match="difference does not suit string outputs"):
        loaded(text, error="difference")
    with pytest.raises(InputError, match="levenshtein does not suit float outputs"):
        loaded("x,y\n1,0.5\n", error="levenshtein")


def test_typed_rows_arrays_and_data_frames_are_inputs(loaded):
    scenario, program = loaded("w,y\nab,ba\n05,50\ncat,tac\n"), "(in1 string_reverse)"
    for inputs in ([("05",)], np.array([["05"]]), pd.DataFrame({"w": ["05"]})):
        results = scenario.evaluate([program, "in1"], inputs)
        assert (results.outputs, results.errors) == ([["50"], ["05"]], [[0], [2]])
    assert scenario.evaluate(program, pd.DataFrame({"y": ["x "], "w": [" xy"]})).errors == [[1]]
    with pytest.raises(InputError, match="right answer is unknown"):
        scenario.evaluate(program, [("new",)])
    with pytest.raises(InputError, match="of the type string"):
        scenario.evaluate(program, [(5,)])
    assert loaded("x,n,y\n0.5,2,2\n").evaluate("in2", np.array([[0.5, 2]])).errors == [[0]]


def test_a_typed_run_opens_with_its_cases(tmp_path):
    scenario = load(pd.DataFrame(ROWS, columns=HEADER), SHORT | {"problem.types.x": "float"})
    summary = Run(scenario, tmp_path / "run").finish()
    stored = load(tmp_path / "run")
    assert (types(stored), rows_of(stored)) == (TYPES, repr(ROWS))
    assert list(stored.run())[-1].fingerprint == summary["fingerprint"]


_TEXT = st.text(st.characters(min_codepoint=1, max_codepoint=127), max_size=4) | st.sampled_from(AWKWARD)
_SCALARS = {
    "integer": st.integers(-(10**12), 10**12),
    "float": st.floats(-1e12, 1e12).map(lambda it: it + 0.0),
    "boolean": st.booleans(),
    "string": _TEXT,
}
_VALUES = _SCALARS | {f"vector_{kind}": st.lists(it, max_size=3) for kind, it in _SCALARS.items()}
_VALUES |= {"char": st.characters(min_codepoint=1, max_codepoint=127)}


@settings(max_examples=40)
@given(st.data(), st.lists(st.sampled_from(list(_VALUES)), min_size=3, max_size=3))
def test_any_values_come_back_from_a_file_and_from_its_stored_copy(tmp_path_factory, data, kinds):
    folder, header = tmp_path_factory.getbasetemp(), ["a", "output1", "output2"]
    rows = data.draw(st.lists(st.tuples(*map(_VALUES.get, kinds)).map(list), min_size=1, max_size=3))
    files = {"any.jsonl": as_json(header, rows), "any.csv": as_csv(header, rows, lineterminator="\n")}
    for name, text in files.items():
        if "\r" in text:  # a line end in any table of text
            continue
        (folder / name).write_bytes(text.encode())
        scenario = load(folder / name, {"problem": {"holdout": 0, "types": dict(zip(header, kinds, strict=True))}})
        document, copies = self_contained(scenario, lambda key, _: str(folder / f"run-{key}.jsonl"))
        for path, copy in copies.items():
            (folder / path).write_text(copy)
        assert rows_of(scenario) == rows_of(load(document)) == repr(rows)


def test_long_strings_are_limited_in_all_and_in_one_stored_case(tmp_path, monkeypatch):
    wide = load([{f"x{place}": "\t" * 5000 for place in range(100)} | {"y": 1}])
    with pytest.raises(InputError, match="a stored case would be over the limit of 1,000,000"):
        Run(wide, tmp_path / "run").advance()
    (tmp_path / "a.jsonl").write_text('{"x": 1, "y": 1}\n{"x": [' + "1," * 10**6 + '1], "y": 1}\n')
    with pytest.raises(InputError, match="line 2: a case is over the limit of 1,000,000"):
        load(tmp_path / "a.jsonl")
    monkeypatch.setattr("lexiscope.scenarios.cases.building.MAX_CHARACTERS", 6)
    assert load([{"x": "abc", "y": "cba"}])
    with pytest.raises(InputError, match="over the limit of 6 characters"):
        load([{"x": "abcd", "y": "cba"}])
