import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexiscope.scenarios import InputError
from lexiscope.scenarios.formats.matrices import Matrix, matrix_text, read_matrix

ERRORS = [[0, 2.5, 7], [1200, 0, 3]]


@pytest.fixture
def read(tmp_path):
    def read(text, **how):
        (tmp_path / "errors.csv").write_bytes(text.encode())
        return read_matrix(tmp_path / "errors.csv", **how)

    return read


@pytest.mark.parametrize(
    "text",
    [
        "0,2.5,7\n1200,0,3\n",
        "a,b,c\n0,2.5,7\n1200,0,3",
        "x,0,2.5,7\ny,1200,0,3\n",
        "program,a,b,c\n0,0,2.5,7\n1,1200,0,3\n",
        "#,a,b,c\n1,0,2.5,7\n2,1200,0,3\n",
        "Errors,,\n,,\na,b,c\n0,2.5,7\n\n \n# a remark, in, cells\n1200,0,3\n,,\n",
        "program,0,1,2\nx,0,2.5,7\ny,1200,0,3\n",
        pd.DataFrame(ERRORS).to_csv(),
        pd.DataFrame(ERRORS, columns=list("abc")).to_csv(),
        pd.DataFrame(ERRORS, columns=list("abc"), index=["x", "y"]).to_csv(sep="\t"),
        '"","V1","V2","V3"\n"1",0,2.5,7\n"2",1200,0,3\n',  # R's write.csv
        '"";"V1";"V2";"V3"\n"1";0;2,5;7\n"2";1200;0;3\n',  # write.csv2
        '"V1" "V2" "V3"\n"1" 0 2.5 7\n"2" 1200 0 3\n',  # write.table
        "# a b c\n0.0e+00 2.5e+00 7.0e+00\n1.2e+03 0.0e+00 3.0e+00\n",  # NumPy
        "\ufeffErrors, run 1;;;\r\n;;;\r\nName;A;B;C\r\nx;0;2,5;7\r\n;;;\r\ny;1.200;0;3\r\n",
        'sep=,\n,Errors,,\n,a,b,c\n,0,2.5,7\n,"1,200",0,3,\n',
    ],
)
def test_a_matrix_reads_alike_however_it_was_saved(read, text):
    assert read(text).errors.tolist() == ERRORS


def test_a_first_row_that_counts_up_is_asked_about(read):
    text = pd.DataFrame(ERRORS).to_csv(index=False)
    with pytest.raises(InputError, match=r"line 1 .*--header"):
        read(text)
    assert read(text, header=True).errors.tolist() == ERRORS
    assert read(text, header=False).errors.tolist() == [[0, 1, 2], *ERRORS]


def test_spaces_group_thousands_before_either_decimal_mark(read):
    assert (
        read("a;b\n1 521,125;2 000\n").errors.tolist()
        == read("a,b\n1 521.125,2000\n").errors.tolist()
        == [[1521.125, 2000]]
    )


def test_bad_and_large_numbers(read):
    np.testing.assert_equal(read("a,b,c\nNA,Inf,\n1,#DIV/0!,2\n").errors, [[np.nan, np.inf, np.nan], [1, np.nan, 2]])
    assert read(f"{2**53 + 1}\n{2**53}\n").errors.tolist() == [[2**53 + 1], [2**53]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("a,b\n", "no program"),
        ("0,5,5\n1,4,4\n2,3,3\n", "could be an index or a case"),
        ("total_error,a\n1,1\n", "'total_error' does not look like a case"),
        ("0,about 2,7\n1,2,3\n", "line 1 .* could be a header or a program's errors"),
        ("name,a,b\nx,1,2\nTotal,1,2\n", "'Total' would count"),
        ("a,b,sum\n1,2,3\n", "'sum' does not look like a case"),
        (pd.DataFrame({"a": [1, None, 3], "b": [2, None, 4]}).to_csv(index=False), "line 3 .* a gap or a program"),
        (pd.DataFrame({"a": [1, None, 3]}).to_csv(index=False), "line 3 .* a gap or a program"),
        ("a,b\n1,2\n3\n", "line 3 has 1 cell"),
        ("1,5\n3,4,5\n4,4\n", "line 1 has 2 cell"),
        ("a,b\n1,2\n3,four\n", "line 3, column 'b': 'four' is not a number"),
        ("a;b\n1,200;2\n", "line 2, column 'a': '1,200' could hold thousands or decimals"),
    ],
)
def test_a_bad_matrix_is_refused(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_what_we_write_reads_back_and_holds_no_formula(read):
    text = matrix_text(Matrix(np.array(ERRORS), ["=1+1", "7"], ["a", "@b", "c, d"]))
    assert text == "program,a,'@b,\"c, d\"\n'=1+1,0,2.5,7\n7,1200,0,3\n"
    assert read(text).errors.tolist() == ERRORS


@given(st.lists(st.sampled_from([*'01239,,;\t \n\n".-e', "x", "NA", "²", "٣", "\0", "1e999", "9" * 30]), max_size=30))
def test_any_text_gives_a_matrix_or_a_message(tmp_path_factory, pieces):
    path = tmp_path_factory.getbasetemp() / "fuzzed.csv"
    path.write_text("".join(pieces), encoding="utf-8")
    try:
        matrix = read_matrix(path)
    except InputError as error:
        assert str(error).startswith(str(path))
    else:
        assert matrix.errors.shape == (len(matrix.programs), len(matrix.cases)) and matrix.errors.dtype.kind in "if"


def test_a_second_index_from_pandas_is_not_taken_for_a_case(tmp_path):
    (tmp_path / "twice.csv").write_text(",Unnamed: 0,a,b\n0,0,1,2\n1,1,2,1\n")
    with pytest.raises(InputError, match="'Unnamed: 0' looks like a second index"):
        read_matrix(tmp_path / "twice.csv")


@pytest.mark.parametrize(
    ("text", "ignored"),
    [
        ("gen,slot,nodes,test_1,test_2\n4,0,31,0,5\n4,1,12,5,0\n", ["gen", "slot", "nodes"]),
        ('"","Score","Case 1","Case 2"\n"1",5,0,5\n"2",5,5,0\n', ["Score"]),
        ("uuid,code,e1,e2,size\nk,(1 2),0,5,9\nm,(3),5,0,7\n", ["code", "size"]),
        ("a,e1\n0,5\n5,0\n", []),
    ],
)
def test_numbered_columns_are_the_cases_and_the_rest_are_named(read, text, ignored):
    matrix = read(text)
    assert (matrix.errors.tolist(), matrix.ignored) == ([[0, 5], [5, 0]], ignored)


@pytest.mark.parametrize(
    ("text", "column", "named"),
    [
        ("p,score,q\n1,3,2\n4,9,5\n0,7,7\n", "'score' is the sum", ["p", "q"]),
        ("1,3,2\n4,9,5\n0,7,7\n", "2 is the sum", ["1", "3"]),
        ("p,m,q\n1,1.5,2\n4,4.5,5\n0,3.5,7\n1,1,1\n", "'m' is the sum or mean", ["p", "q"]),
        ("p,program size,q\n1,30,2\n4,11,5\n", "'program size' does not look like a case", ["p", "q"]),
        ("p,kind,q\n1,x,2\n4,y,5\n", "'kind' does not look like a case", ["P", "Q"]),
        ("tc1,edge case,tc2\n1,0,2\n4,1,5\n", "'edge case' is not numbered", ["tc*"]),
        ("tc1,test1,tc2,test2\n1,0,2,0\n4,1,5,0\n", "'test1' and column 'tc1' each start", ["tc*"]),
    ],
)
def test_a_column_that_may_be_no_case_is_refused_until_the_cases_are_named(read, text, column, named):
    with pytest.raises(InputError, match=f"column {column}.*--column"):
        read(text)
    assert read(text, cases=named).errors.tolist()[:2] == [[1, 2], [4, 5]]


def test_a_row_of_sums_is_refused_whatever_its_name(read):
    with pytest.raises(InputError, match="line 5 is the sum"):
        read("name,p,q\nu,1,2\nv,4,7\nw,2,1\nall,7,10\n")


def test_a_name_alone_does_not_make_a_column_the_programs_names(read):
    with pytest.raises(InputError, match=r"'row' could be an index or a case.*--no-names"):
        read("row,col\n0,1\n0,2\n")
    assert read("row,col\n0,1\n0,2\n", names=False).errors.shape == (2, 2)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("program,Test A,Test B,Error\nu,1,2,3\nv,4,7,11\n", "'Error' is the sum"),
        ("err_a,err_b,err_all\n1,2,3\n4,7,11\n", "'err_all' is the sum"),
        ("a,b,score,avg\n1,3,4,2\n4,8,12,6\n", "'score' is the sum"),
        ("nodes,score,a,b\n31,4,1,3\n17,12,4,8\n", "'score' is the sum"),
        ("a,b,m,nodes\n1,3,2,9\n4,8,6,31\n0,2,1,7\n5,5,5,8\n", "'m' is the sum or mean"),
        ("name,TC0,TC1\nu,1,2\nGrand Total,1,2\n", "line 3.*'Grand Total' would count"),
        ("name,TC0,TC1\nAll,1,2\nu,1,2\n", "line 2.*'All' would count"),
        ("TC0,TC1\n7,10\n1,2\n4,7\n2,1\n", "line 2 is the sum"),
        ("X,V1,V2\n1,5,0\n2,0,5\n3,4,4\n", "'X' could be an index.*--no-names"),
        ("ind,a,b\n0,5,0\n1,0,5\n2,4,4\n", "'ind' could be an index.*--no-names"),
        ("e1,e2,time\n0,5,31\n5,0,17\n", "'time' is not numbered.*--column"),
        ("train_1,train_2,test_1,test_2\n0,5,1,1\n", "each start a set.*--column"),
        ("case 1,case 2,edge 1\n0,5,1\n", "'edge 1' is not numbered.*--column"),
        ("parent1,parent2,size,age\n0,5,1,1\n", "'parent1' does not look like a case.*--column"),
        ("TC0,TC1,TC2\nNone,1,3\nNone,0,1\n", "'TC0' is numbered like a case"),
        ("a,b\nTrue,False\nFalse,True\n", "'a': 'True' is not a number; .* 0 for a pass$"),
        ("program,a,b\nu,True,False\nv,False,True\n", "'a': 'True' is not a number; .* 0 for a pass$"),
        ("name,a\nu,2\n# of x,1\n", "line 3 could be a remark or a row"),
    ],
)
def test_what_may_be_no_case_or_no_program_is_refused(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_naming_the_cases_does_not_let_a_row_of_totals_in(read):
    with pytest.raises(InputError, match="'Total' would count"):
        read("name,a,b\nu,1,2\nTotal,1,2\n", cases=["a"])


def test_either_option_settles_a_first_column_that_counts(read):
    text = "X,V1,V2\n1,5,0\n2,0,5\n3,4,4\n"
    assert (read(text, names=True).cases, read(text, names=False).cases) == (["V1", "V2"], ["X", "V1", "V2"])


def test_chance_does_not_spoil_an_export_and_equal_cases_are_no_means(read):
    errors = [[1, 2, 3], [4, 7, 11], [2, 1, 3], [7, 10, 17]]
    assert read(matrix_text(Matrix.of(np.array(errors)))).errors.tolist() == errors
    assert read("a,b,c,d\n5,5,5,0\n1,1,1,9\n0,0,0,2\n7,7,7,3\n").cases == list("abcd")
    assert read("parent1,parent2,TC0,TC1\n0,4,0,1\n1,3,1,0\n2,3,2,2\n").cases == ["TC0", "TC1"]
