import pandas as pd
import pytest

from lexiscope.scenarios import InputError, load


@pytest.fixture
def inputs_of(tmp_path):
    """The inputs of files that each hold the case 1,2,3,4 under a header. The last is for validation."""

    def inputs_of(*headers, joined=False, **keys):
        files = [tmp_path / f"{number}.csv" for number in range(len(headers))]
        for file, header in zip(files, headers, strict=True):
            file.write_text(f"{header}\n1,2,3,4\n")
        sets = {"training": files, "holdout": 0} if joined else {"training": files[:-1], "validation": files[-1]}
        return load({"problem": sets | keys}).problem.cases.inputs.tolist()

    return inputs_of


@pytest.mark.parametrize("keys", [{}, {"joined": True}, {"name": "median"}])
@pytest.mark.parametrize("header", ["b,c,a,y", "B,C,A,answer"])
def test_inputs_with_the_same_names_are_matched_by_name(inputs_of, header, keys):
    assert inputs_of("a,b,c,y", header, **keys) == [[1, 2, 3], [3, 1, 2]]


@pytest.mark.parametrize("first", ["", "p,q,r,s"])
def test_later_files_are_matched_with_each_other(inputs_of, first):
    assert inputs_of(first, "a,b,c,y", "b,c,a,y") == [[1, 2, 3], [1, 2, 3], [3, 1, 2]]


@pytest.mark.parametrize("header", ["", "p,q,r,s", "p,q,r,y", "a,q,c,y", "input1,input2,input3,output1"])
def test_other_names_or_none_go_by_position(inputs_of, header):
    assert inputs_of("a,b,c,y", header) == [[1, 2, 3]] * 2


@pytest.mark.parametrize(
    ("first", "second", "message"),
    [
        ("a,b,c,y", "b,q,c,y", "'b' is input 1 here, but input 2"),
        ("a,b,c,d", "d,b,c,a", "'d' is input 1 here, but the output"),
        ("a,a,b,y", "a,b,a,y", "'b' is input 2 here, but input 3"),
    ],
)
def test_names_that_settle_nothing_are_refused(inputs_of, first, second, message):
    with pytest.raises(InputError, match=rf"1\.csv: column {message} in .*0\.csv"):
        inputs_of(first, second)


def test_data_frames_are_matched_too():
    cases = pd.DataFrame({"a": [1], "b": [2], "y": [3]})
    assert load(cases, {"problem.validation": cases[["b", "a", "y"]]}).problem.cases.inputs.tolist() == [[1, 2]] * 2


def test_names_that_differ_only_in_letter_case_stay_apart(inputs_of):
    assert inputs_of("x,X,c,y", "X,x,c,y") == [[1, 2, 3], [2, 1, 3]]
    with pytest.raises(InputError, match="'X' is input 1 here, but input 2"):
        inputs_of("x,X,c,y", "X,x,d,y")
    cases = pd.DataFrame({"x": [1], "X": [2], "y": [3]})
    assert load(cases).evaluate("in1", cases[["X", "x"]]).outputs == [[1]]
