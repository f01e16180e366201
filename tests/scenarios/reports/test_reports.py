import base64
import csv
import re
from xml.etree import ElementTree

import pandas as pd
import pytest

from lexiscope.scenarios import InputError
from lexiscope.scenarios.reports import drawing
from lexiscope.scenarios.reports.parts import Picture
from lexiscope.scenarios.reports.report import make_report
from lexiscope.scenarios.reports.statistics import fisher
from lexiscope.scenarios.studies.study import Shard
from tests.scenarios.reports.helpers import counted, drawn, table
from tests.scenarios.studies.helpers import SMALL, rows_of, run_here, write_study


def test_holm_is_over_one_problem(tmp_path, undrawn):
    rows = [row for name, solved in (("a", 2), ("b", 9), ("c", 7)) for row in counted(name, solved, 10, problem="p")]
    rows += counted("a", 2, 10, problem="q") + counted("b", 9, 10, problem="q")
    success = make_report([table(tmp_path / "t.csv", rows)]).tables()["success"]
    assert success[["problem", "condition", "solved", "control_solved"]].values.tolist() == [
        *(["p", "b", 9, 2], ["p", "c", 7, 2], ["q", "b", 9, 2])
    ]
    strong, weak = fisher(9, 10, 2, 10), fisher(7, 10, 2, 10)
    assert success["p_holm"].tolist() == pytest.approx([2 * strong, weak, strong])


def test_effort_counts_the_cheapest_half_only_where_censoring_hides_none(tmp_path, undrawn):
    outcomes = {
        "known": [(True, 10), (True, 30), (True, 90), (False, 50)],
        "hidden": [(True, 10), (True, 30), (True, 90), (False, 20)],
        "rare": [(True, 10), (False, 50), (False, 50), (False, 50)],
    }
    rows = [{"condition": name, "solved": s, "evaluations": e} for name, runs in outcomes.items() for s, e in runs]
    medians = make_report([table(tmp_path / "t.csv", rows)]).tables()["effort"]["median"]
    assert medians.fillna(-1).tolist() == [20, -1, -1]


def test_phases_count_the_runs_still_going(tmp_path, undrawn):
    rows = [{"solved": True, "generation": g, "last_generation": g} for g in (0, 100, 101, 500, 1000)]
    rows = [row | {"condition": "a"} for row in [*rows, {"solved": False, "last_generation": 1000}]]
    phases = make_report([table(tmp_path / "t.csv", rows)]).tables()["phases"]
    assert phases[["to", "going", "solved"]].values.tolist() == [[100, 6, 2], [300, 4, 1], [500, 3, 1], [1000, 2, 1]]


def test_diversity_is_of_solved_runs_and_sets_cohort_against_down_sampled(tmp_path, undrawn):
    rows = [
        {"sampling": scheme, "rate": 0.1, "solved": number < 5, "mean_pairwise_distance": start + number}
        for scheme, start in (("all", 0), ("down-sampled", 0), ("cohort", 100))
        for number in range(9)
    ]
    tests = make_report([table(tmp_path / "t.csv", rows)]).tables()["diversity-tests"]
    assert tests[["condition", "other", "median"]].values.tolist()[-1] == ["cohort 10%", "down-sampled 10%", 102]
    assert tests["p_holm"].tolist() == pytest.approx([1, 6 / 252, 6 / 252])


def test_a_reference_is_matched_by_name_or_by_settings(tmp_path, undrawn):
    settings = {"problem": "p", "method": "lexicase", "sampling": "cohort", "rate": 0.1}
    ours = table(tmp_path / "ours.csv", counted("mine", 9, 10, **settings))
    theirs = table(tmp_path / "theirs.csv", counted("", 2, 12, **settings))
    (row,) = make_report([ours], reference=theirs).tables()["against-success"].to_dict("records")
    assert (row["other_solved"], row["other_runs"], row["p"]) == (2, 12, fisher(9, 10, 2, 12))
    with pytest.raises(InputError, match="none of its"):
        make_report([ours], reference=table(theirs, counted("", 2, 12, **settings | {"problem": "q"})))


def test_shards_merge_into_the_whole_study(tmp_path, undrawn):
    path = write_study(tmp_path)
    run_here(path, tmp_path / "whole")
    run_here(path, tmp_path / "shards/1", shard=Shard(1, 2))
    assert "3 of 6 runs" in make_report([tmp_path / "shards"]).source.notes[-1]
    run_here(path, tmp_path / "shards/2", shard=Shard(2, 2))
    merged, whole = make_report([tmp_path / "shards", tmp_path / "shards/2"]), make_report([tmp_path / "whole"])
    merged.write(tmp_path / "report")
    assert rows_of(tmp_path / "report") == rows_of(tmp_path / "whole")
    for name in ("success", "by-generation"):
        assert len(whole.tables()[name])
        pd.testing.assert_frame_equal(merged.tables()[name], whole.tables()[name])
    run_here(path, tmp_path / "shards/3", {"seed": 2, "replicates": 1})
    with pytest.raises(InputError, match="another study"):
        make_report([tmp_path / "shards"])


def test_curves_are_means_over_the_runs(tmp_path, undrawn):
    run_here(write_study(tmp_path), tmp_path / "out", {"stop.on_solution": False})
    curves = make_report([tmp_path / "out"]).tables()["by-generation"].set_index(["condition", "measure"]).sort_index()
    sizes = [float(row["mean_size"]) for row in rows_of(tmp_path / "out")[:3]]
    assert curves.loc["standard", "mean_size"]["mean"].iloc[12] == pytest.approx(sum(sizes) / 3)


def test_the_page_stands_alone_and_names_stay_text(tmp_path, monkeypatch):
    monkeypatch.setattr(Picture, "pdf", b"")
    text = SMALL.replace('"standard"', '"=1+1"').replace('name = "down-sampled"', 'name = "<b>x</b> $y^$ \\u0001"')
    run_here(write_study(tmp_path, text.replace("Small", "<script>t</script>")), tmp_path / "out")
    page = make_report([tmp_path / "out"]).write(tmp_path / "report").read_text(encoding="utf-8")
    assert not re.search("<b>|<script", page)
    assert all(words in page for words in ("&lt;b&gt;x&lt;/b&gt;", ">=1+1<", "&lt;script&gt;"))
    assert all(target.startswith(("#", "data:")) for target in re.findall(r'(?:src|href)="([^"]*)', page))
    pictures = [ElementTree.fromstring(base64.b64decode(data)) for data in re.findall(r'base64,([^"]*)', page)]
    assert len(pictures) >= 6
    assert all("<b>x</b> $y^$" in "".join(picture.itertext()) for picture in pictures)
    for file in (tmp_path / "report").glob("*.csv"):
        cells = [cell for row in csv.reader(file.read_text(encoding="utf-8").splitlines()) for cell in row]
        assert not any(cell.startswith("=") for cell in cells)


def test_a_report_replaces_only_an_earlier_report(tmp_path, undrawn):
    out = tmp_path / "report"
    make_report([table(tmp_path / "t.csv", counted("a", 2, 2, evaluations=5))]).write(out)
    assert (out / "effort.csv").exists() and (out / "effort.tex").exists()
    (out / "mine.csv").write_text("mine")
    plain = make_report([table(tmp_path / "t.csv", counted("a", 2, 2))])
    plain.write(out)
    assert sorted(file.name for file in out.glob("*.csv")) == ["conditions.csv", "mine.csv", "success.csv"]
    assert not list(out.glob("effort.*"))
    (tmp_path / "success.csv").write_text("mine")
    with pytest.raises(InputError, match="would overwrite"):
        plain.write(tmp_path)


def test_the_specialist_report_pairs_the_schemes(tmp_path, monkeypatch):
    monkeypatch.setattr(Picture, "pdf", b"")
    overrides = {"replicates": 8, "population": 20, "cases": 10, "rate": 0.5, "pass_rate": 1.0}
    run_here("subsampling-specialists", tmp_path, overrides)
    report = make_report([tmp_path / "runs.csv"])
    row = report.tables()["specialist-differences"].set_index(["a", "b"]).loc["down-sampled", "cohort"]
    assert row["median_a_minus_b"] == pytest.approx((0.8**10 - 0.8**20) / 2)
    assert row["p_holm"] < 0.05
    assert report.write(tmp_path / "report").read_text(encoding="utf-8").count("<img") == 2


@pytest.mark.slow
def test_the_published_runs_give_the_published_tests(shared, undrawn):
    tables = make_report([shared / "published/subsampling-runs.csv.gz"]).tables()
    published = pd.read_csv(shared / "published/subsampling-success.csv")
    both = published.merge(tables["success"], on=list(published.columns[:8]))
    assert len(both) == len(published) == 100
    for name in ("p", "p_holm"):
        assert both[f"{name}_y"].tolist() == pytest.approx(both[f"{name}_x"].tolist(), rel=1e-9, abs=0)
    medians = tables["effort"].set_index(["problem", "condition"])["median"]
    assert medians["grade", "down-sampled 10%"] == 8_640_000


@pytest.mark.parametrize("sheet", [drawing.PAGE, drawing.COLUMN])
def test_a_charts_notes_stand_inside_their_own_panel(tmp_path, sheet):
    rows = counted("a", 0, 120, problem="hard", evaluations=900) + counted("a", 4, 4, problem="easy", evaluations=50)
    pictures, notes = make_report(table(tmp_path / "t.csv", rows)).pictures(), []
    for figure in (drawn(pictures[name], sheet) for name in ("success", "effort")):
        figure.draw_without_rendering()
        for axes in figure.axes:
            for text in (text for text in axes.texts if text.get_text()):
                box = text.get_window_extent()
                assert axes.bbox.x0 < box.x0 < box.x1 < axes.bbox.x1
                assert not any(box.overlaps(bar.get_window_extent()) for bar in axes.patches)
                notes.append((axes.get_title(), text.get_text()))
    assert notes == [("hard", "0/120"), ("easy", "4/4"), ("hard", "too few solved")]
