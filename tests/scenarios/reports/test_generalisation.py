import pytest

from lexiscope.scenarios.reports.report import make_report
from lexiscope.scenarios.reports.statistics import fisher, share_interval
from lexiscope.scenarios.reports.summary import summary_text
from tests.scenarios.reports.helpers import counted, table
from tests.scenarios.studies.helpers import run_here, write_study


def fitted(condition, passed, failed, **columns):
    """With an unsolved run whose best program passes the validation cases, which must not count."""
    rows = counted(condition, passed, passed + 1, generalised=True, **columns)
    return rows + counted(condition, failed, failed, generalised=False, **columns)


def test_generalising_solutions_are_tested_and_come_first(tmp_path):
    report = make_report(table(tmp_path / "t.csv", fitted("a", 0, 9) + fitted("b", 8, 1) + fitted("c", 3, 6)))
    tables, strong, weak = report.tables(), fisher(8, 10, 0, 10), fisher(3, 10, 0, 10)
    assert tables["generalisation-tests"]["p_holm"].tolist() == pytest.approx([2 * strong, weak])
    assert tuple(tables["generalisation"].loc[1, ["share_low", "share_high"]]) == share_interval(8, 10)
    assert tables["success"][["solved", "p"]].values.tolist() == [[9, 1], [9, 1]]
    text, page = summary_text(report), report.write(tmp_path / "out").read_text(encoding="utf-8")
    assert text.splitlines()[1].startswith("11 of 27 solutions generalise")
    for each in (text, page):
        assert each.index("11 of 27") < each.index("Runs whose solution") < each.rindex("Success on the training cases")
    assert page.partition("<img ")[2].startswith('alt="Chart of generalisation"')


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        (fitted("a", 2, 0), "All solutions passed the validation cases"),
        (counted("a", 1, 2), "Whether solutions generalise is not known"),
        (counted("a", 0, 2), "No run found a solution"),
    ],
)
def test_no_second_table_unless_validation_was_held_out(tmp_path, undrawn, rows, words):
    report = make_report(table(tmp_path / "t.csv", rows))
    assert summary_text(report).splitlines()[1].startswith(words)
    assert "generalisation" not in report.tables()


def test_unchecked_solutions_and_censored_runs_are_not_tested(tmp_path, undrawn):
    report = make_report(table(tmp_path / "t.csv", fitted("a", 1, 1) + fitted("b", 2, 0) + counted("c", 2, 3)))
    assert "2 more were not checked" in report.verdict
    assert report.tables()["generalisation"]["generalised"].fillna(-1).tolist() == [1, 2, -1]
    assert report.tables()["generalisation-tests"]["condition"].tolist() == ["b"]
    censored = make_report(table(tmp_path / "t.csv", fitted("a", 1, 1, budget=5) + fitted("b", 2, 0, budget=9)))
    assert {"generalisation", "generalisation-tests"} & set(censored.tables()) == {"generalisation"}


@pytest.mark.parametrize("solution", ["training", "validation"])
def test_a_study_folder_says_whether_validation_was_held_out(tmp_path, undrawn, solution):
    run_here(write_study(tmp_path), tmp_path / "out", {"stop.solution": solution})
    report = make_report(tmp_path / "out")
    assert not report.source.runs.query("solved == 1 and generalised == 0").size
    assert ("generalisation-tests" in report.tables()) == (solution == "training")
