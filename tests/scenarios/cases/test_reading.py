import gzip
import json

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexiscope.scenarios import InputError, load
from lexiscope.scenarios.formats.tables import Limit

CASES = [([3, -4], -1), ([1200, 5], 1205), ([0, 0], 0)]


@pytest.fixture
def problem_of(tmp_path):
    def problem_of(text, name="cases.csv", **keys):
        (tmp_path / name).write_bytes(gzip.compress(text.encode()) if name.endswith(".gz") else text.encode())
        return load(tmp_path / name, {"problem": {"holdout": 0} | keys}).problem

    return problem_of


def listed(cases):
    return list(zip(cases.inputs.tolist(), cases.answers, strict=True))


@pytest.mark.parametrize(
    "text",
    [
        "input1,input2,output1\n3,-4,-1\n1200,5,1205\n0,0,0\n",
        "3,-4,-1\n1200,5,1205\n0,0,0",
        "#,ft,in,total\n1,3,-4,-1\n2,1200,5,1205\n3,0,0,0\n",
        "a, b, sum\n3, -4, -1\n1200, 5, 1205,\n0, 0, 0\n",
        ",a,b,sum\n0,3,-4,-1\n1,1200,5,1205\n2,0,0,0\n",
        ",Unnamed: 0,a,b,sum\n0,0,3,-4,-1\n1,1,1200,5,1205\n2,2,0,0,0\n",
        "Unnamed: 0.1,Unnamed: 0,a,b,sum\n0,0,3,-4,-1\n1,1,1200,5,1205\n2,2,0,0,0\n",
        "output,x1,x2\n-1,3,-4\n1205,1200,5\n0,0,0\n",
        "Output 1\tINPUT2\tInput1\n-1\t-4\t3\n1205\t5\t1200\n0\t0\t0\n",
        "\ufeffSums, by hand;;\r\n;;\r\na;b;sum\r\n3,0;−4;-1,0\r\n;;\r\n1.200;5;1205\r\n0;0;0\r\n\r\n",
        'a,b,sum\n3.0,-4.0,-1.0\n"1,200",+5,1.205E3\n0,0,0\n',
    ],
)
def test_a_file_reads_alike_however_it_was_saved(problem_of, text):
    problem = problem_of(text)
    assert (problem.kind, listed(problem.training)) == ("integer", CASES)


def test_json_gzip_and_data_frames_read_alike(problem_of):
    records = [{"input1": a, "input2": b, "output1": answer} for (a, b), answer in CASES]
    lines = "\n".join(map(json.dumps, records))
    problems = [problem_of(lines, "a.json.gz"), problem_of(json.dumps(records, indent=1), "b.JSON")]
    problems.append(load(pd.DataFrame(records).astype(float)).problem)
    assert [listed(problem.training) for problem in problems] == [CASES] * 3


@pytest.mark.parametrize(
    ("outputs", "kind", "answers"),
    [
        (["TRUE", "false", "True"], "boolean", [True, False, True]),
        (["é", "e\u0301", "b"], "label", ["é", "é", "b"]),
        (["Yes.", "No.", "..."], "label", ["Yes.", "No.", "..."]),
        (["true", "false.", "true"], "boolean", [True, False, True]),
        (["Student has a B grade.", "Student has a A grade.", "B"], "label", ["B", "A", "B"]),
        (["", "4", r"4\n16"], "list", [[], [4], [4, 16]]),
        (['"-1,2,3"', "[]", '"[7, 8]"'], "list", [[-1, 2, 3], [], [7, 8]]),
    ],
)
def test_kinds_of_output(problem_of, outputs, kind, answers):
    problem = problem_of("n,answer\n" + "".join(f"{n},{output}\n" for n, output in enumerate(outputs)))
    assert (problem.kind, problem.training.answers) == (kind, answers)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x,y\n", "no cases"),
        ("x,y\n1,5\n2,(5)\n", "could be a number or a list"),
        ("x,y\n1,5\n2,1 2\n3,7\n", "could be a number or a list"),
        ("x\n1\n", "a column for each input and one for the output"),
        ("x,y\n1,3\ncat,3\n", "line 3, column 'x': 'cat' is not an integer; problem.types"),
        ("x;y\n1;2,5\n2;3\n", "line 2, column 'y'.*a number or a list.*float"),
        ("x,y\n1,2\n2,tow\n", "line 3, column 'y': 'tow' stands among numbers"),
        ("x,y\n1,2\n2,\n", "line 3, column 'y': the output is missing"),
        ("x,z,y\n1,,2\n", "line 2, column 'z': the cell is empty"),
        ('x,y\n1,"1,205"\n', "could be a number or a list"),
        ("x;y\n1;17\u00a0500\n", "could be a number or a list"),
        ("x;y\n1.000;2\n", "thousands or decimals"),
        ("x,y\n1,2,3\n4,5\n", "line 2 has 3 cells"),
        ("input1,output1,out\n1,2,3\n", "'out' could be a second output"),
        ("x,y\n1e13,2\n", "beyond the limit"),
        pytest.param(
            "x,y\n" + "".join(f"{n},w{n % 101}\n" for n in range(303)), "line 102, .*w100.* 100 labels", id="labels"
        ),
        pytest.param("7," * 101 + "7\n", "101 inputs are over", id="inputs"),
        ("0,1,2\n3,4,7\n", "could be a case or column numbers"),
    ],
)
def test_what_cannot_be_read_is_refused_by_line_and_column(problem_of, text, message):
    with pytest.raises(InputError, match=f"cases.csv: .*{message}"):
        problem_of(text)


def test_the_kind_of_output_can_be_given(problem_of):
    assert problem_of('x,y\n1,"1,205"\n', output="integer").training.answers == [1205]
    assert problem_of('x,y\n1,"1,205"\n', output="list").training.answers == [[1, 205]]
    assert problem_of("x,y\n1,1\n2,0\n", output="boolean").training.answers == [True, False]
    assert problem_of("x,y\n1,3\n2,10\n", output="label").labels == ("10", "3")


def test_labels_that_are_given_stay_apart(problem_of):
    problem = problem_of("x,y\n1,a.\n2,a\n3,A.\n4,B.\n", labels=["a", "a.", "b"])
    assert problem.training.answers == ["a.", "a", "a.", "b"]


def test_a_fault_in_a_json_array_is_named_with_its_line(problem_of):
    with pytest.raises(InputError, match="line 3: not valid JSON"):
        problem_of('[\n{"x": 1, "y": 2},\n{"x": 1 "y": 2}\n]\n', "cases.json")


@pytest.mark.parametrize(("name", "text"), [("a.csv", "x,y\n1,2\n3,4\n"), ("a.jsonl", '{"x": 1, "y": 2}\n' * 3)])
@pytest.mark.parametrize(("limit", "message"), [(Limit(5, 9), "5 cells"), (Limit(9, 1), "1 rows")])
def test_too_many_cells_or_rows_are_refused(problem_of, monkeypatch, name, text, limit, message):
    monkeypatch.setattr("lexiscope.scenarios.cases.sheets.LARGEST_FILE", limit)
    with pytest.raises(InputError, match=f"limit of {message}"):
        problem_of(text, name)


def test_rows_are_counted_exactly_and_without_titles_or_gaps(problem_of, monkeypatch):
    monkeypatch.setattr("lexiscope.scenarios.cases.sheets.LARGEST_FILE", Limit(10**6, 300))
    text = "A title\n\nx,y\n" + '1,"2\n3"\n\n,\t\n' * 300
    assert len(problem_of(text + "# a remark\n").training) == 300
    with pytest.raises(InputError, match="limit of 300 rows"):
        problem_of(text + "1,2\n" * 2 + "x" * 200_000)  # the last line is no table, but it is never reached
    with pytest.raises(InputError, match="limit of 300 rows"):
        problem_of(text + "1,2\n")
    with pytest.raises(InputError, match=r"line 1204: this is not a table"):
        problem_of(text + "x" * 200_000)


def test_a_long_json_file_gives_the_cases_of_its_csv_whatever_the_order_of_its_keys(problem_of):
    keys, count = {"holdout": 0.2, "training_size": 50}, 25_000
    as_csv = problem_of("b,a,y\n" + "".join(f"{n},{-n},{n % 7}\n" for n in range(count)), **keys)
    lines = [json.dumps({"b": n, "a": -n, "y": n % 7}, sort_keys=n > 0) for n in range(count)]
    as_json = problem_of("\n\n".join(lines), "cases.jsonl", **keys)
    assert listed(as_json.cases) == listed(as_csv.cases)
    lines[5:7] = [f"[{lines[5]}, {lines[6]}]"]
    assert listed(problem_of("\n".join(lines), "cases.jsonl", **keys).cases) == listed(as_csv.cases)


@pytest.mark.parametrize(("form", "between"), [("[{}]", ",\n"), ("{}\n", "\n\n")])
def test_braces_within_cases_do_not_count_as_cases(tmp_path, form, between):
    cases = [json.dumps({"input1": n, "output1": "{a}{b}"}) for n in range(500)]
    (tmp_path / "cases.json").write_text(form.format(between.join(cases)))
    assert len(load(tmp_path / "cases.json", {"population": 50_000, "problem.holdout": 0}).problem.training) == 500


def test_a_file_that_would_not_fit_in_memory_is_refused_unread(problem_of):
    with pytest.raises(InputError, match="limit of 8,000,000 cells"):
        problem_of("x,y\n" + "1,a\n" * 7_000_000)


@pytest.mark.parametrize(("name", "case"), [("a.csv", "1,2\n"), ("a.jsonl", '{"x": 1, "y": 2}\n')])
def test_reading_stops_once_there_are_too_many_cases(tmp_path, name, case):
    keys = {"population": 50_000, "problem.holdout": 0}
    head = "A title\n" * 50 + "x,y\n" if name == "a.csv" else ""
    (tmp_path / name).write_text(head + case * 500)
    assert len(load(tmp_path / name, keys).problem.training) == 500
    for tail in (case, case * 500 + "no,case\n"):
        (tmp_path / name).write_text(head + case * 500 + tail)
        with pytest.raises(InputError, match="50,000 programs may have at most 500 cases"):
            load(tmp_path / name, keys)


PIECES = [*'0129,,;\t \n\n".-[]{}:', "input1", "output1", "x", "TRUE", "²", "\0", "1e999", "9" * 30, "null"]


@given(st.lists(st.sampled_from(PIECES), max_size=25), st.sampled_from(["fuzzed.csv", "fuzzed.jsonl"]))
def test_any_text_gives_a_problem_or_a_message(tmp_path_factory, pieces, name):
    path = tmp_path_factory.getbasetemp() / name
    path.write_text("".join(pieces), encoding="utf-8")
    try:
        assert len(load(path).problem.training)
    except InputError as error:
        assert str(error).startswith(str(path))


JSON_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3), st.lists, max_leaves=3
)


@given(st.lists(st.fixed_dictionaries({"input1": st.integers(0, 9) | JSON_VALUES, "output1": JSON_VALUES}), max_size=4))
def test_any_json_values_give_a_problem_or_a_message(tmp_path_factory, cases):
    path = tmp_path_factory.getbasetemp() / "fuzzed.json"
    path.write_text(json.dumps(cases))
    try:
        assert len(load(path).problem.training)
    except InputError as error:
        assert str(error).startswith(str(path))
