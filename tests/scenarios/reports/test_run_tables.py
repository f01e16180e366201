import pandas as pd
import pytest

from lexiscope.scenarios import InputError
from lexiscope.scenarios.reports.further import slips
from lexiscope.scenarios.reports.groups import experiments
from lexiscope.scenarios.reports.run_tables import read_runs

CLEAN = """problem,sampling,rate,solved,evaluations
median,cohort,0.1,True,12000
median,all,1.0,False,
median,cohort,0.5,True,3500
"""
SAVED = {
    "spreadsheet": "\ufeffMy runs;;\r\n\r\nProblem;Sampling;Rate;Solved;Evaluations\r\n"
    "median;Cohort;0,1;WAHR;12.000\r\n;;;;\r\nmedian;standard;1;FALSCH;\r\nmedian;cohort;0,5;WAHR;3.500\r\n",
    "R": '"problem" "sampling" "rate" "solved" "evaluations"\n"1" "median" "cohort" 0.1 TRUE 1.2e4\n'
    '"2" "median" "all" 1 FALSE NA\n"3" "median" "cohort" 0.5 TRUE 3500\n',
    "pandas": ",problem,sampling,rate,solved,evaluations\n0,median,cohort,0.1,1,12000.0\n1,median,all,1.0,0,-1\n"
    "2,median,cohort,0.5,1,3500.0\n",
    "typed": "solved\trate\tproblem\tsampling\tevaluations\tnotes\nyes\t10%\tmedian\tcohort\t12000\tgood\n"
    "no\t100 %\tMedian\tall\nyes\t50%\tmedian\tcohort\t3500\n",
    "joined": CLEAN.replace("median,all", CLEAN.splitlines()[0] + "\nmedian,all"),
}


def read(tmp_path, text):
    (tmp_path / "runs.csv").write_bytes(text.encode())
    return read_runs(tmp_path / "runs.csv")


@pytest.mark.parametrize("how", SAVED)
def test_tables_as_people_save_them(tmp_path, how):
    clean = read(tmp_path, CLEAN)
    assert clean["evaluations"].sum() == 15_500
    pd.testing.assert_frame_equal(read(tmp_path, SAVED[how]).drop(columns="+notes", errors="ignore"), clean)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("solved", "done", "line 1: .*`solved`"),
        ("sampling", "colour", "needs a column `condition`"),
        ("evaluations", "Rate", "`rate` is there twice"),
        ("False", "maybe", "line 3: solved: should be true or false"),
        ("False", "", "line 3: solved: every run needs a value"),
        ("median,all", ",all", "line 3: problem: every run needs a value"),
        ("0.5", "50", "line 4: rate: should be from 0 to 1"),
        ("3500", "many", "line 4: evaluations: should be a number"),
        ("3500", "3,500", "line 4: it has 6 cells"),
        (CLEAN.partition("\n")[2], "", "no runs"),
    ],
    ids=lambda text: text[:12],
)
def test_faults_name_the_line_and_the_column(tmp_path, old, new, message):
    with pytest.raises(InputError, match=f"runs.csv: .*{message}"):
        read(tmp_path, CLEAN.replace(old, new))


@pytest.mark.parametrize("name", ["Solution found?", "found_solution", "isSolved", "solution.found", "SUCCESS"])
def test_usual_names_for_the_columns(tmp_path, name):
    runs = read(tmp_path, f"Benchmark,Treatment,{name},Generalized\np,a,yes,no\np,b,no,\n")
    assert runs[["problem", "condition", "solved"]].values.tolist() == [["p", "a", 1], ["p", "b", 0]]
    assert runs["generalised"][0] == 0


def test_the_exact_name_wins_and_its_alias_is_a_further_column(tmp_path):
    runs = read(tmp_path, "success,treatment,condition,solved\n0.4,t,c,1\n")
    assert runs[["condition", "solved", "+treatment", "+success"]].values.tolist() == [["c", 1, "t", "0.4"]]


def test_two_aliases_of_solved_must_agree(tmp_path):
    assert read(tmp_path, "condition,success,is_solved\na,1,yes\n")["solved"].tolist() == [1]
    with pytest.raises(InputError, match="'success' and 'is_solved' differ"):
        read(tmp_path, "condition,success,is_solved\na,1,no\n")


@pytest.mark.parametrize("other", ["Tiny", "tiny.", "\uff54iny", "\x1b[1mtiny\x1b[0m", "tiny\u200b"])
def test_names_that_look_alike_are_kept_apart_with_a_warning(tmp_path, other):
    runs = read(tmp_path, f"condition,solved\ntiny,1\n{other},0\ntiny 2,1\n")
    (warning,) = slips(runs)
    assert "`condition`, 'tiny' and" in warning
    assert len(labels(runs)) == 3


def test_an_accent_is_one_letter_however_it_is_stored(tmp_path):
    assert labels(read(tmp_path, "condition,solved\n\u00e9lite,1\ne\u0301lite,0\n")) == ["\u00e9lite"]


def test_gaps_in_what_tells_conditions_apart(tmp_path):
    assert not list(slips(read(tmp_path, "sampling,rate,solved\nall,1,1\nall,,1\n")))
    assert "only some runs have a `rate`" in next(slips(read(tmp_path, "condition,rate,solved\na,0.5,1\na,NA,1\n")))
    with pytest.raises(InputError, match="needs a column `condition`"):
        read(tmp_path, "condition,rate,solved\n,0.5,1\n")


def labels(runs, control=None):
    return [group.label for group in experiments(runs.assign(split=""), control)[""][0]]


def test_conditions_are_named_by_their_settings_and_the_control_is_first(tmp_path):
    runs = read(tmp_path, CLEAN)
    assert labels(runs) == ["standard", "cohort 50%", "cohort 10%"]
    assert labels(runs, "cohort-10%")[0] == "cohort 10%"
    with pytest.raises(InputError, match="did you mean 'standard'"):
        labels(runs, "standrd")


def test_one_name_with_two_rates_is_two_conditions(tmp_path):
    runs = read(tmp_path, "condition,sampling,rate,solved\nx,cohort,0.1,1\nx,cohort,0.5,0\n'=y,cohort,0.5,0\n")
    assert labels(runs) == ["x cohort 10%", "x cohort 50%", "=y"]
