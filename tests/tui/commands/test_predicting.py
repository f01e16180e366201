import csv
import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from lexiscope.scenarios import InputError, load

SMALL = ("--set", "population=10", "--set", "stop.generations=1", "--set", "simplification.final_steps=20")
DIFFERENCES = pd.DataFrame([(a, b, a - b) for a in range(5) for b in range(4)], columns=["Price", "unit cost", "gain"])
SUBTRACT = "(in1 in2 integer_sub)"


@pytest.fixture
def predict(lexiscope):
    """Runs a program on the text of a file of inputs, for a table of cases."""

    def run(text, *options, cases=DIFFERENCES, program=SUBTRACT, name="new.csv"):
        Path("cases.csv").write_text(cases if isinstance(cases, str) else cases.to_csv(index=False))
        Path("program.txt").write_text(program)
        Path(name).write_text(text)
        return lexiscope("predict", "cases.csv", name, "--program", "program.txt", *options)

    return run


def test_a_record_is_enough_and_keeps_the_names(lexiscope):
    DIFFERENCES.to_csv("cases.csv", index=False)
    summary = lexiscope("run", "cases.csv", "--out", "run", "--json", *SMALL).json
    scenario = load("cases.csv")
    Path("cases.csv").unlink()
    assert lexiscope("resume", "run", "--json").json["fingerprint"] == summary["fingerprint"]
    Path("new.csv").write_text("unit cost,Price\n1,10\n7,2\n")
    for key, options in (("best", ()), ("simplified", ("--simplified",))):
        expected = scenario.evaluate([summary[key]["program"]], pd.read_csv("new.csv").assign(gain=0)).outputs[0]
        assert lexiscope("predict", "run", "new.csv", "--json", *options).json == {"outputs": expected}
    Path("program.txt").write_text(SUBTRACT)
    assert lexiscope("predict", "run", "new.csv", "--program", "program.txt").out == "gain\n9\n-5\n"


def test_the_program_is_the_one_that_the_record_names(lexiscope):
    lexiscope("run", "change-simp-1", "--out", "run", *SMALL)
    manifest = json.loads(Path("run/run.json").read_text())
    manifest["best"]["program"], manifest["simplified"]["program"] = "(in1 1 integer_add)", "(7)"
    Path("run/run.json").write_text(json.dumps(manifest))
    Path("new.csv").write_text("input1\n41\n")
    assert lexiscope("predict", "run", "new.csv").out == "output1\n42\n"
    assert lexiscope("predict", "run", "new.csv", "--simplified").out == "output1\n7\n"
    lexiscope("predict", "run", "new.csv", "--simplified", "--program", "new.csv").assert_refused("not both")
    lexiscope("predict", "nowhere", "new.csv").assert_refused("nowhere")


@pytest.mark.slow
def test_a_run_of_a_study_answers_to_the_names_too(lexiscope):
    DIFFERENCES.to_csv("cases.csv", index=False)
    Path("study.toml").write_text('scenario = "cases.csv"\nreplicates = 1\n')
    assert lexiscope("study", "study.toml", "--out", "study", "--jobs", "1", *SMALL).status == 0
    Path("cases.csv").unlink()
    Path("new.csv").write_text("unit cost,Price\n1,10\n7,2\n")
    lexiscope("run", "study@1", "--out", "run")
    assert lexiscope("predict", "study@1", "new.csv").out == lexiscope("predict", "run", "new.csv").out != ""


@pytest.mark.parametrize(
    "text",
    [
        "Price,unit cost\n10,1\n2,7\n10,1\n",
        "id,UNIT_COST,gain,price,note\nc,1,,10,x\nb,7,?,2,\na,1,,10,\n",
        "input2;input1\n1;10\n7;2\n1;10\n",
        "Prices of May\n\nPrice,unit cost,gain\n10.0,1,0\n2,7,0\n10,1,0\n\n",
        "10,1\n2,7\n10,1\n",
    ],
)
def test_columns_are_matched_and_rows_keep_their_order_and_number(predict, text):
    outcome = predict(text)
    assert outcome.out == "gain\n9\n-5\n9\n"
    assert ("no header" in outcome.err) == text.startswith("10")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Price,cost\n1,2\n", ["no column named 'unit cost'"]),
        ("a,b\n1,2\n", ["'Price' or 'unit cost'"]),
        ("Price,unit cost,Price\n1,2,3\n", ["'Price' is there twice"]),
        ("Price,unit cost\n1,2\n3,\n", ["line 3", "'unit cost'", "empty"]),
        ("Price,unit cost\n1,2\nNA,2\n", ["line 3", "'Price'", "missing"]),
        ("Price,unit cost\n1,2.5\n", ["line 2", "not an integer"]),
        ("1,2,3\n4,5,6\n", ["no header", "Price,unit cost"]),
        ("", ["empty"]),
    ],
)
def test_bad_inputs_are_refused(predict, text, words):
    outcome = predict(text)
    outcome.assert_refused("new.csv", *words)
    assert "problem.types" not in outcome.err


def test_empty_rows_and_files(predict):
    assert predict("Price,unit cost\n").out == "gain\n"
    outcome = predict("Price,unit cost\n3,1\n,\n4,1\n")
    assert (outcome.out, "line 3" in outcome.err) == ("gain\n2\n3\n", True)
    for gap in ("", '""'):
        predict(f"n\n1\n{gap}\n2\n", cases="n,m\n1,1\n2,2\n", program="(in1)").assert_refused("line 3", "no value")
    predict("3,1\n", program="(1)\n\n(2)").assert_refused("2 programs")


def test_cases_without_a_header_give_their_layout(predict):
    cases = DIFFERENCES[["gain", "Price", "unit cost"]].to_csv(index=False, header=False)
    Path("mine.toml").write_text('[problem]\ntraining = "cases.csv"\noutput_columns = [1]\n')
    predict("5,1\n", cases=cases)
    scenario = load("mine.toml")
    for text in ("5,1\n", "0,5,1\n"):
        Path("new.csv").write_text(text)
        assert scenario.predict(SUBTRACT, "new.csv") == [4]
    Path("new.csv").write_text("9,0,5,1\n")
    with pytest.raises(InputError, match="no header and 4 column"):
        scenario.predict(SUBTRACT, "new.csv")


def test_text_stays_text_and_is_safe_in_a_spreadsheet(predict):
    words = ["two words", "=1+1", 'say "a, b"', "", " padded ", "two\nlines", "# no remark"]
    cases = pd.DataFrame({"my text": ["a b", "cc", "d"], "=same": ["a b", "cc", "d"]})
    new = pd.DataFrame({"my text": words}).to_csv(index=False)
    assert predict(new, "--json", cases=cases, program="(in1)").json == {"outputs": words}
    rows = list(csv.reader(io.StringIO(predict(new, cases=cases, program="(in1)").out)))
    assert rows == [["'=same"], *([f"'{word}" if word == "=1+1" else word] for word in words)]
    predict("one\ntwo\n", cases=cases, program="(in1)").assert_refused("no column named 'my text'")


def test_several_outputs_vectors_and_missing_outputs(predict):
    cases = 'input1,output1,output2\n"[1, 2]","[2, 1]",true\n"[3, 4, 5]","[5, 4, 3]",false\n'
    outcome = predict("input1\n[7 8]\n[]\n", cases=cases, program="(in1 vector_integer_reverse true)")
    assert outcome.out == 'output1,output2\n"[8, 7]",true\n[],true\n'
    outcome = predict('{"input1": [7]}', "--json", cases=cases, program="(in1)", name="new.jsonl")
    assert (outcome.json, "no output for 1 of 1" in outcome.err) == ({"outputs": [[[7], None]]}, True)


def test_a_fitted_problem_takes_any_float_and_tells_of_new_categories(predict):
    cases = pd.DataFrame({"x": np.arange(12) / 4, "site": ["n", "s", "w"] * 4, "y": np.arange(12) / 8})
    program = '(in1 in2 "n" string_eq float_fromboolean float_mult)'
    outcome = predict("site,x\nN ,1.5\ne,1e300\n", "--json", cases=cases, program=program)
    assert outcome.json["outputs"] == [1.5, 0]
    assert outcome.err.splitlines() == [
        "new.csv: line 3, column 'site': no training row has 'e', so its output is a guess."
    ]
    predict("site,x\nn,1\nNA,2\n", cases=cases, program=program).assert_refused("line 3", "missing")


@pytest.mark.parametrize(("labels", "expected"), [((3, 10), 10), ((3.0, 10.0), 10), (("a", "b"), "b")])
def test_labels_come_back_as_they_were(labels, expected):
    scenario = load(pd.DataFrame({"x": np.arange(12) / 4, "class": labels * 6}))
    (output,) = scenario.predict("(1)", [(0.5,)])
    assert (output, type(output)) == (expected, type(expected))


def test_rows_arrays_and_frames_agree():
    scenario, rows = load(DIFFERENCES), np.arange(50_000).reshape(-1, 2) ** 2
    expected = (rows[:, 0] - rows[:, 1]).tolist()
    assert scenario.predict(SUBTRACT, rows) == expected
    frame = pd.DataFrame(rows[:9], columns=["Price", "unit cost"])
    for given in (rows[:9].tolist(), rows[:9] / 1, frame.iloc[:, ::-1], pd.DataFrame(rows[:9])):
        assert scenario.predict(SUBTRACT, given) == expected[:9]
    assert scenario.predict(SUBTRACT, []) == scenario.predict(SUBTRACT, frame[:0]) == []
    for given, cause in (([(1, 2), (1, 2.5)], "row 2: 2.5"), (rows[0], "two axes"), (frame[["Price"]], "unit cost")):
        with pytest.raises(InputError, match=cause):
            scenario.predict(SUBTRACT, given)


@pytest.mark.parametrize("name", ["median-standard", "grade-standard", "for-loop-index-standard"])
def test_linear_programs_predict_as_they_evaluate(name):
    scenario = load(name, {"population": 30})
    programs, rows = next(scenario.run()).programs, scenario.problem.training.inputs
    outputs = [scenario.predict(programs[place], rows) for place in range(30)]
    assert outputs == scenario.evaluate([programs[place] for place in range(30)]).outputs
    assert any(map(any, outputs))
