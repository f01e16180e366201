import pytest

from lexiscope.scenarios import InputError
from lexiscope.scenarios.reports.report import make_report
from lexiscope.scenarios.reports.summary import summary_document, summary_text
from tests.scenarios.reports.helpers import counted, table
from tests.scenarios.studies.helpers import SMALL, run_here, write_study

pytestmark = pytest.mark.usefixtures("undrawn")


def two_sizes(name):
    cells = ("mine", 50, 3), ("mine", 7, 1), ("baseline", 50, 2), ("baseline", 7, 0)
    return [row for condition, size, solved in cells for row in counted(condition, solved, 3, **{name: size})]


def counts(report):
    return report.tables()["conditions"][["condition", "solved", "runs"]].values.tolist()


@pytest.mark.parametrize("name", ["elites", "population", "cases", "series", "split"])
def test_a_pooled_setting_is_named_and_can_split_the_conditions(tmp_path, name):
    path = table(tmp_path / "t.csv", two_sizes(name))
    pooled = make_report(path)
    document, page = summary_document(pooled), pooled.write(tmp_path / "out").read_text(encoding="utf-8")
    assert document["unused_columns"] == [name]
    assert all(f"--by {name}" in text for text in (summary_text(pooled), page, document["warnings"][0]))
    apart = make_report(path, by=name.upper())
    assert counts(apart) == [
        *([f"baseline {name}=50", 2, 3], [f"mine {name}=50", 3, 3]),
        *([f"mine {name}=7", 1, 3], [f"baseline {name}=7", 0, 3]),
    ]
    assert apart.warnings == apart.source.notes == []


def test_measures_ids_and_constants_are_named_without_a_warning(tmp_path):
    rows = [row | {"job": n, "size": min(n, 9), "<i>": "x", "blank": ""} for n, row in enumerate(counted("a", 5, 12))]
    report = make_report(table(tmp_path / "t.csv", rows))
    assert (report.warnings, report.source.notes) == ([], ["Columns not used: job, size, <i>."])
    assert "job, size, &lt;i&gt;" in report.write(tmp_path / "out").read_text(encoding="utf-8")


def test_a_control_and_a_reference_follow_the_split(tmp_path):
    path = table(tmp_path / "t.csv", two_sizes("k"))
    assert counts(make_report(path, "mine", by="k"))[0][0] == "mine k=50"
    assert counts(make_report(path, "mine k=7", by="k"))[0][0] == "mine k=7"
    compared = make_report(path, reference=path, by=["k"]).tables()["against-success"]
    assert compared["other_solved"].tolist() == compared["solved"].tolist() == [2, 3, 1, 0]
    assert make_report(path, reference=path).warnings[1].startswith("In t.csv, `k`")


def test_rows_that_differ_only_in_a_further_column_are_no_repeats(tmp_path):
    first = table(tmp_path / "a.csv", [{"condition": "a", "seed": 1, "solved": True, "k": k} for k in (1, 2, 2)])
    second = table(tmp_path / "b.csv", [{"condition": "a", "seed": 1, "solved": True}])
    assert counts(make_report([first, second])) == [["a", 3, 3]]
    assert [name for name, *_ in counts(make_report([first, second], by="k"))] == ["a k=1", "a k=2", "a"]


@pytest.mark.parametrize(("seeds", "runs"), [(["7", "7.0"], 1), (["NA"] * 2, 2), (["6.02E+11"] * 2, 2)])
def test_only_a_real_seed_makes_a_repeat(tmp_path, seeds, runs):
    path = table(tmp_path / "t.csv", [{"condition": "a", "solved": True, "seed": seed} for seed in seeds])
    assert len(make_report(path).source.runs) == runs


def test_a_studys_own_columns_make_no_noise(tmp_path):
    run_here(write_study(tmp_path, SMALL + "vary.population = [10, 12]\n"), tmp_path / "out", {"replicates": 2})
    for source in ("out", "out/runs.csv"):
        report = make_report(tmp_path / source)
        assert (report.source.unused, report.warnings, len(counts(report))) == ([], [], 3)


def test_a_specialist_table_splits_too(tmp_path):
    row = {"population": 10, "cases": 5, "rate": 0.5, "pass_rate": 1, "survival_all": 1, "survival_down_sampled": 0.5}
    path = table(tmp_path / "t.csv", [row | {"survival_cohort": k / 10, "k": k} for k in (1, 1, 3, 3)])
    survival = make_report(path, by="k").tables()["specialists"].query("sampling == 'cohort'")
    assert survival[["split", "median"]].values.tolist() == [["k=1", 0.1], ["k=3", 0.3]]


@pytest.mark.parametrize(("by", "words"), [("elite", "did you mean 'elites'"), (3, "names of columns")])
def test_an_unknown_column_is_refused(tmp_path, by, words):
    with pytest.raises(InputError, match=words):
        make_report(table(tmp_path / "t.csv", two_sizes("elites")), by=by)
