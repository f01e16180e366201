"""No column, row or distinction is dropped or merged, unless the file shows that this is safe."""

import numpy as np
import openpyxl
import pandas as pd
import pytest

from lexiscope.scenarios import InputError, Run, load


@pytest.fixture
def loaded(tmp_path):
    def loaded(*lines, name="cases.csv", **keys):
        (tmp_path / name).write_text("\n".join(lines) + "\n", encoding="utf-8", newline="")
        return load(tmp_path / name, {"problem": keys})

    return loaded


def roles(scenario):
    document = scenario.reading.document()
    return " ".join(document["inputs"]), " ".join(document["outputs"]), " ".join(document["ignored"])


def under(header):
    """The first column counts up, the second has repeats, and the others are distinct and in no order."""
    columns = [[1, 2, 3, 4], [5, 5, 6, 7], [9, 2, 14, 3], [40, 8, 21, 13]][: header.count(",") + 1]
    return header, *(",".join(map(str, row)) for row in zip(*columns, strict=True))


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("sampleId,p,q,r", ("p q", "r", "sampleId")),
        ("Test No.,p,q,r", ("p q", "r", "Test No.")),
        (",p,q,r", ("p q", "r", "column 1")),
        ("n,p,q,r", ("n p q", "r", "")),
        ("id,square", ("id", "square", "")),
        ("p,index,q,r", ("p index q", "r", "")),
        ("p,,q,r", ("p column 2 q", "r", "")),
        ("Target,p,q", ("p q", "Target", "")),
        ("target,1,2,3", ("1 2 3", "target", "")),
        ("1,2,3,class", ("1 2 3", "class", "")),
        ("class,p,target", ("class p", "target", "")),
        ("p,output,q", ("p q", "output", "")),
        ("x,y,z", ("x y", "z", "")),
    ],
)
def test_the_file_settles_these(loaded, header, expected):
    assert roles(loaded(*under(header))) == expected


@pytest.mark.parametrize("header", ["p,case_id,q", "p,q,case_id"])
def test_an_index_is_ignored_wherever_it_stands(loaded, header):
    table = pd.DataFrame({"p": [3, 1, 7], "q": [4, 4, 0], "case_id": [101, 102, 103]})[header.split(",")]
    assert roles(loaded(table.to_csv(index=False))) == ("p", "q", "case_id")


@pytest.mark.parametrize(
    ("header", "column", "key"),
    [
        ("label,p,q", "label", "output"),
        ("p,Outcome,q", "Outcome", "output"),
        ("y,p,q", "y", "output"),
        ("price,f1,f2", "price", "output"),
        ("p,target,q", "target", "output"),
        ("p,q,Notes", "Notes", "output"),
        ("in1,p,q", "p", "output"),
        ("input1,k,output1", "k", "input"),
        ("p,q,id,r", "id", "input"),
    ],
)
def test_a_doubtful_column_is_refused_with_the_key_that_settles_it(loaded, header, column, key):
    with pytest.raises(InputError, match=f"cases.csv: column '{column}'.*problem.{key}_columns"):
        loaded(*under(header))
    first, *others = header.split(",")
    scenario = loaded(*under(header), input_columns=others[::-1], output_columns=first.upper())
    assert roles(scenario) == (" ".join(others[::-1]), first, "")
    assert sorted(scenario.problem.cases.answers) == [1, 2, 3, 4]


def test_a_last_column_that_never_changes_is_not_taken_for_the_output(loaded):
    with pytest.raises(InputError, match="'state' is last, but does not look like an output"):
        loaded("p,q,state", "1,2,done", "2,4,done", "3,6,done")


def test_a_row_number_on_which_the_answers_depend_is_not_dropped(loaded):
    with pytest.raises(InputError, match="'row' counts the rows, but without it equal inputs have different answers"):
        loaded(*under("row,p,q"))


def test_columns_are_named_by_place_and_pattern_too(loaded):
    assert roles(loaded(*under("a1,b,a2,c"), input_columns="a*", output_columns=2)) == ("a1 a2", "b", "c")
    with pytest.raises(InputError, match=r"input_columns: unknown column 'widht'; did you mean 'width'"):
        loaded(*under("width,area"), input_columns="widht")
    with pytest.raises(InputError, match="in both"):
        loaded(*under("p,q"), input_columns=["p", "q"], output_columns="q")


def test_a_record_of_named_columns_opens(loaded, tmp_path):
    Run(loaded(*under("p,q,r"), output_columns="p"), tmp_path / "run").close()
    assert Run.open(tmp_path / "run").scenario.problem.cases.answers == [1, 2, 3, 4]


def labelled(*counts):
    labels = [label for label, count in counts for _ in range(count)]
    return "n,answer", *(f"{n},{label}" for n, label in enumerate(labels))


@pytest.mark.parametrize(
    ("counts", "labels"),
    [
        ([("Cat", 1), ("cat", 9), ("dog", 9)], ("cat", "dog")),
        ([("cat", 9), ("dog", 9), ("dog.", 1)], ("cat", "dog")),
        ([("Yes", 4), ("yes", 5), ("NO", 5), ("no", 3)], ("NO", "yes")),
        ([("+", 3), ("-", 3)], ("+", "-")),
    ],
)
def test_a_slip_of_the_keys_makes_no_label(loaded, counts, labels):
    assert loaded(*labelled(*counts)).problem.labels == labels


@pytest.mark.parametrize(
    "counts",
    [
        [("Bb", 9), ("bb", 8), ("c", 9)],
        [("St.", 6), ("St", 20), ("c", 9)],
        [("M", 30), ("m", 1)],
        [("x²", 5), ("x2", 5)],
    ],
)
def test_spellings_that_may_be_two_labels_are_refused_until_listed(loaded, counts):
    with pytest.raises(InputError, match=r"could be one label or two.*problem\.labels"):
        loaded(*labelled(*counts))
    answers = loaded(*labelled(*counts), labels=[label for label, _ in counts]).problem.cases.answers
    assert [(label, answers.count(label)) for label, _ in counts] == counts


@pytest.mark.parametrize("missing", ["N/A", "#DIV/0!", "NaN", "null", "?", "", "#NV", "#N/D", r"\N", "NaT"])
@pytest.mark.parametrize("answers", [("low", "high"), ("true", "false"), (1, 2)])
def test_a_missing_answer_is_no_label(loaded, answers, missing):
    with pytest.raises(InputError, match="line 8, column 'answer'"):
        loaded(*labelled((answers[0], 3), (answers[1], 3), (missing, 1)))


@pytest.mark.parametrize("language", ["push", "linear"])
def test_an_empty_label_can_be_listed_and_is_recorded(tmp_path, language):
    (tmp_path / "a.csv").write_text("\n".join(labelled(("small", 2), ("", 2), ("NA", 1))))
    with pytest.raises(InputError, match=r'problem\.labels, with "" among them'):
        load(tmp_path / "a.csv")
    keys = {"problem.labels": ["small", "", "NA"], "population": 9, "stop.generations": 1, "program.language": language}
    Run(load(tmp_path / "a.csv", keys), tmp_path / "run").finish()
    assert sorted(Run.open(tmp_path / "run").scenario.problem.cases.answers) == ["", "", "NA", "small", "small"]


def test_repeats_count_once_for_the_split_and_the_cap(loaded):
    rows = ["x,y", *["7,0"] * 3000, *(f"{x},{x}" for x in range(10, 109)), "10,5", "7.0,0"]
    scenario = loaded(*rows, training_size=50)
    assert len({*map(tuple, scenario.problem.training.inputs.tolist())}) >= 49
    counts = [scenario.reading.document()[key] for key in ("rows", "training", "validation", "repeats", "conflicts")]
    assert counts == [3101, 50, 51, 3000, 1]
    assert "first on line 3002 and line 3101" in " ".join(scenario.reading.notes())


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl"])
@pytest.mark.parametrize("column", ["x", "y"])
def test_every_row_is_checked_and_counted(loaded, name, column):
    table = pd.DataFrame({"x": range(40_000), "y": range(40_000)}, dtype=object)

    def text():
        return table.to_csv(index=False) if name == "a.csv" else "\n" + table.to_json(orient="records", lines=True)

    counts = loaded(text(), name=name).reading.document()
    assert [counts[key] for key in ("rows", "training", "validation", "unused")] == [40_000, 500, 10_000, 29_500]
    for row in (5, 23_456):
        table.loc[row, column] = "oops"
        with pytest.raises(InputError, match=f"line {row + 2}, column '{column}': 'oops'"):
            loaded(text(), name=name)
        table.loc[row, column] = row


def test_a_comma_in_a_number_must_be_settled(loaded):
    for cells in (['"3,25"', '"-1,5"', "4"], ['"1.200,5"', '"7,5"'], ['"12,000"', '"3,500"']):
        with pytest.raises(InputError, match="could be a number or a list"):
            loaded("x,y", *(f"{x},{cell}" for x, cell in enumerate(cells)))
    assert loaded("x,y", '1,"3,25"', '2,"4,5,6"').problem.cases.answers == [[3, 25], [4, 5, 6]]
    with pytest.raises(InputError, match="thousands or decimals"):
        loaded("x,y", '"1,000",1')
    assert loaded("x,y", '"1,000",1', '"2,000,000",2').problem.cases.inputs.tolist() == [[1000], [2_000_000]]
    with pytest.raises(InputError, match="lost digits"):
        loaded("x,y", "1.23457E+11,1")


@pytest.mark.parametrize("header", [["p,n,q"], []])
def test_boolean_inputs_go_on_the_boolean_stack(loaded, tmp_path, header):
    scenario = loaded(*header, "TRUE,3,false", "false,4,true", "true,0,true")
    assert [scenario.problem.inputs_of(case) for case in range(3)] == [[True, 3], [False, 4], [True, 0]]
    assert scenario.evaluate(["(in1 in2 boolean_frominteger boolean_xor)"]).total_errors == [0]
    Run(load(tmp_path / "cases.csv", {"population": 5, "stop.generations": 0}), tmp_path / "run").finish()
    assert Run.open(tmp_path / "run").scenario.problem.input_types == ("boolean", "integer")
    with pytest.raises(InputError, match="line 3, column 'p': 'ture' is neither"):
        loaded("p,q", "true,1", "ture,2")


def test_linear_programs_can_give_any_answer_of_the_cases_and_a_record_keeps_its_own_integers(tmp_path):
    cases, linear = pd.DataFrame({"x": [-(10**12), 2**31], "y": [-(10**12), 2**31]}), {"program.language": "linear"}
    echo = "SubmitNum" + " 1111111111111111" * 3
    assert load(cases, linear).evaluate(echo).total_errors == [0]
    assert load(cases // 1000, linear).settings.program.wide_integers is None
    Run(load(cases, linear | {"population": 5, "stop.generations": 0}), tmp_path / "run").finish()
    assert load(tmp_path / "run").evaluate(echo).total_errors == [0]
    stored = tmp_path / "run" / "scenario.toml"
    stored.write_text(stored.read_text().replace("wide_integers = true\n", ""))
    assert load(tmp_path / "run").evaluate(echo).outputs == [[-(2**31)] * 2]


def test_a_workbook_is_read_by_its_one_sheet(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Sums"], [], [None, "p", "on", "sum"], [None, 1200, True, 1201.0], [None, -4, False, -4]):
        book.active.append(row)
    spare = book.create_sheet("spare")
    book.save(tmp_path / "a.xlsx")
    problem = load(tmp_path / "a.xlsx").problem
    assert (problem.inputs_of(0), problem.inputs_of(1), problem.cases.answers) == (
        [1200, True],
        [-4, False],
        [1201, -4],
    )
    book.active["B5"] = "oops"
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(InputError, match="line 5, column 'p'"):
        load(tmp_path / "a.xlsx")
    spare["A1"] = "more"
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(InputError, match=r"several sheets hold data \('Sheet', 'spare'\)"):
        load(tmp_path / "a.xlsx")


def test_a_table_is_known_under_any_name(loaded):
    assert roles(loaded("p\tq", "1\t2", name="cases.out")) == ("p", "q", "")


def test_arrays_and_data_frames_are_cases_and_inputs():
    rows = [[1, 10, 9], [2, 5, 3], [7, 7, 0]]
    assert load(np.array(rows)).problem.cases.answers == load(rows).problem.cases.answers == [9, 3, 0]
    frame = pd.DataFrame(rows, columns=["low", "high", "gap"])
    scenario, program = load(frame), "(in2 in1 integer_sub)"
    for inputs in (frame, frame[["high", "low"]], frame[["low", "high"]].to_numpy()):
        assert scenario.evaluate(program, inputs=inputs).outputs == [[9, 3, 0]]
    assert scenario.evaluate(program, pd.DataFrame({"gap": [1], "high": [50], "low": [8]})).errors == [[41]]
    with pytest.raises(InputError, match="'high' is in another place"):
        scenario.evaluate(program, frame[["high", "gap"]])
    assert load({"problem": {"name": "gcd"}}).evaluate("in2", frame[["low", "high"]]).errors == [[9, 4, 0]]


def test_a_named_index_is_a_column():
    frame = pd.DataFrame({"a": [5, 2, 9], "b": [1, 1, 4], "y": [6, 3, 13]})
    for indexed in (frame.set_index("a"), frame.groupby(["a", "b"]).sum(), frame.set_index("a", drop=False)):
        assert roles(load(indexed)) == ("a b", "y", "")


@pytest.mark.parametrize(
    "header", ["p,y,id", "p,y,case_id", "p,y,Unnamed: 2", "output,p,expected", "labels,p,q", "y_true,p,q"]
)
def test_a_doubtful_output_is_refused(loaded, header):
    with pytest.raises(InputError, match=r"problem\.output_columns"):
        loaded(*under(header))


@pytest.mark.parametrize("names", ["731", "uvw"])
def test_a_column_without_a_name_is_not_said_to_have_one(loaded, names):
    with pytest.raises(InputError, match=r"column 1 has no name.*problem\.input_columns"):
        loaded(",p,q", *(f"{name},1,{n}" for n, name in enumerate(names)))


@pytest.mark.parametrize(
    "lines",
    [
        ["# by hand", "# target,p,q", "3,1,2", "# some, more, rows", "9,4,5"],
        ["# target p q", "3 1 2", "9 4 5"],
        ["# one, two, three", "target,p,q", "3,1,2", "9,4,5"],
        ["| p | q | target |", "|---|:-:|---:|", "| 1 | 2 | 3 |", "| 4 | 5 | 9 |"],
        ["", "p q target", "- - ------", "1 2      3", "4 5      9", ""],
    ],
)
def test_a_header_may_be_a_remark_or_be_ruled_off(loaded, lines):
    scenario = loaded(*lines)
    assert (roles(scenario), scenario.problem.cases.answers) == (("p q", "target", ""), [3, 9])


@pytest.mark.parametrize("lines", [["x,y", "1,2", "# 3,4"], ["x,y", "1,a", "# of x,a"], ["# a", "# b", "# 1,2", "3,4"]])
def test_a_remark_that_is_like_a_row_is_refused(loaded, lines):
    with pytest.raises(InputError, match="line 3 could be a remark or a row"):
        loaded(*lines)


@pytest.mark.parametrize(
    ("row", "answer"), [("2,", []), ("2", []), ('2,"[1,000]"', [1, 0]), ('2,"1,00,000"', [1, 0, 0])]
)
def test_a_doubtful_list_is_refused_until_lists_are_stated(loaded, row, answer):
    with pytest.raises(InputError, match=r'line 3, column .y.*problem\.output = "list"'):
        loaded("x,y", "1,[10]", row)
    assert loaded("x,y", "1,[10]", row, output="list").problem.cases.answers == [[10], answer]


def test_a_missing_list_is_refused_in_json_and_data_frames(loaded):
    frame = pd.DataFrame({"x": [1, 2], "y": [[1], None]})
    with pytest.raises(InputError, match=r"line 2.* is missing"):
        loaded(frame.to_json(orient="records", lines=True), name="a.jsonl")
    with pytest.raises(InputError, match=r"line 2.* is missing"):
        load(frame)
    with pytest.raises(InputError, match=r"line 2.* is missing"):
        load(frame[:1]).evaluate("in1", frame)


@pytest.mark.parametrize("indent", [0, 2])
def test_an_object_of_columns_gets_advice(loaded, indent):
    with pytest.raises(InputError, match='orient="records", lines=True'):
        loaded(pd.DataFrame({"x": [1, 2], "y": [3, 4]}).to_json(indent=indent), name="a.json")


def test_a_partner_that_is_named_as_validation_is_not_trained_on(loaded, tmp_path):
    loaded("x,y", "5,6", name="q-random.csv")
    problem = loaded("x,y", "1,2", name="q-edge.csv", validation=tmp_path / "q-random.csv").problem
    assert (problem.training.answers, problem.validation.answers) == ([2], [6])
