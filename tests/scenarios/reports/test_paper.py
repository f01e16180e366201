"""Tables and figures for a paper."""

import re
import shutil
import subprocess

import matplotlib.figure
import numpy as np
import pytest

from lexiscope.scenarios.reports import drawing
from lexiscope.scenarios.reports.lines import Curve, draw_curves
from lexiscope.scenarios.reports.report import make_report
from lexiscope.scenarios.reports.statistics import fisher
from tests.scenarios.reports.helpers import counted, drawn, table

ODD = ["[a]_b & 10% #1 {$}", r"*\input{x} ~^ <b>|", 'ε-lexicase --λ "é" `Δ`']


@pytest.fixture
def report_of(tmp_path):
    return lambda rows, **options: make_report(table(tmp_path / "t.csv", rows), **options)


def cells(paper_table):
    lines = paper_table.markdown().split("\n\n")[0].splitlines()
    return [[cell.strip() for cell in re.split(r"(?<!\\)\|", line)[1:-1]] for line in [lines[0], *lines[2:]]]


def test_marks_follow_holm_and_the_best_is_bold(report_of):
    counts = {"p": (3, 18, 10, 4), "q": (0, 0, 0, 0), "r": (20, 20, 5)}
    rows = [
        row
        for problem, own in counts.items()
        for name, solved in zip("abcd", own, strict=False)
        for row in counted(name, solved, 20, problem=problem)
    ]
    made = report_of(rows).paper_tables()["success"]
    assert 0.025 < fisher(10, 20, 3, 20) < 0.05  # so only the correction takes its mark away
    assert cells(made) == [
        ["Problem", "a", "b", "c", "d"],
        ["p", "3", r"**18**\*", "10", "4"],
        ["q", "0", "0", "0", "0"],
        ["r", "**20**", "**20**", r"5\*", "–"],
    ]
    assert all(words in made.caption for words in ("out of 20", "the control, a ", "Holm", "bold", "dash"))
    assert r"p & 3 & \textbf{18}\rlap{$^{*}$} & 10 & 4 \\" in " ".join(made.latex().split())


def test_unequal_runs_are_ranked_by_share_and_differing_controls_are_marked(report_of):
    rows = counted("a", 6, 20, problem="p") + counted("b", 3, 4, problem="p") + counted("b", 1, 4, problem="q")
    assert cells(report_of(rows).paper_tables()["success"])[1:] == [["p", "6/20†", "**3/4**"], ["q", "–", "1/4†"]]


def test_held_out_runs_count_what_generalises(report_of):
    rows = counted("a", 5, 5, generalised=False) + counted("b", 2, 2, generalised=True) + counted("b", 0, 3)
    report = report_of([row | {"evaluations": 10} for row in rows])
    assert cells(report.paper_tables()["generalisation"])[1][1:] == ["0", "**2**"]
    assert report.tables()["cumulative-success"]["successes"].tolist() == [0, 2]


def test_regressions_give_median_scores_and_rounds_give_no_counts(report_of):
    rows = [
        {"condition": name, "solved": False, "validation_r2": start + number / 100}
        for name, start in (("a", -0.5), ("b", 0.7))
        for number in range(7)
    ]
    (made,) = report_of(rows).paper_tables().values()
    assert cells(made)[1][1:] == ["-0.470", r"**0.730**\*"] and "$-$0.470" in made.latex()
    rows = counted("a", 1, 2, evaluations=900, budget=900) + counted("b", 1, 2, evaluations=50, budget=50)
    (made,) = report_of(rows).paper_tables().values()
    assert (made.name, cells(made)[1][1:]) == ("effort", ["900", "**50**"])


def test_many_conditions_become_the_rows(report_of):
    rows = [row for number in range(9) for row in counted(f"condition {number}", 1, 2, problem="p")]
    made = report_of(rows).paper_tables()["success"]
    assert cells(made)[:2] == [["Condition", "p"], ["condition 0", "1"]] and r"\begin{table}" in made.latex()


@pytest.fixture
def odd(report_of):
    rows = [row for problem in ODD for name in ODD for row in counted(name, 9 * (name == ODD[1]), 9, problem=problem)]
    return report_of(rows).paper_tables()["success"]


def test_names_stay_text(odd):
    assert [re.sub(r"\\(.)", r"\1", cell) for cell in cells(odd)[0][1:]] == ODD
    assert "<b>" not in odd.markdown()
    assert r"{[}a{]}\_b \& 10\% \#1 \{\$\}" in odd.latex() and r"\input" not in odd.latex()
    assert r"$\epsilon$-lexicase -{}-$\lambda$" in odd.latex()


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("pdflatex"), reason="LaTeX is not installed")
def test_latex_compiles(odd, tmp_path):
    document = r"\documentclass[twocolumn]{article}\usepackage{booktabs}\begin{document}" + odd.latex()
    (tmp_path / "paper.tex").write_text(document + r"\end{document}", encoding="utf-8")
    subprocess.run(["pdflatex", "-halt-on-error", "paper.tex"], cwd=tmp_path, check=True, stdin=subprocess.DEVNULL)


def test_cumulative_success_claims_nothing_for_a_stopped_run(report_of):
    outcomes = {
        "a": [(True, 10), (True, 30), (False, 30), (True, 90), (False, 100)],
        "short": [(True, 10), (False, 20)],
        "unknown": [(True, None), (True, 5)],
    }
    report = report_of(
        [{"condition": n, "solved": s, "evaluations": e} for n, runs in outcomes.items() for s, e in runs]
    )
    steps = report.tables()["cumulative-success"]
    assert steps[["condition", "evaluations", "share", "stopped"]].values.tolist() == [
        *(["a", 10, 0.2, 0], ["a", 30, 0.4, 0], ["a", 90, 0.6, 1], ["a", 100, 0.6, 1]),
        *(["short", 10, 0.5, 0], ["short", 20, 0.5, 0]),
    ]
    assert steps["share_high"].isna().tolist() == (steps["stopped"] > 0).tolist()
    (axes,) = drawn(report.pictures()["cumulative-success"], drawing.COLUMN).axes
    lines = [(line.get_xdata()[-1], line.get_alpha()) for line in axes.lines if not line.get_marker()]
    assert lines == [(30, None), (100, 0.4), (20, None)]


def test_tables_draw_nothing_and_a_pdf_fits_a_column(report_of, monkeypatch, tmp_path):
    with monkeypatch.context() as patch:
        patch.setattr(matplotlib.figure.Figure, "__init__", pytest.fail)
        report = report_of(counted("a", 1, 3) + counted("b", 2, 3))
        assert report.tables() and report.paper_tables() and report.pictures()
    report.write(tmp_path / "report")
    pdf = (tmp_path / "report/success.pdf").read_bytes()
    assert float(re.search(rb"/MediaBox \[ 0 0 ([\d.]+)", pdf)[1]) / 72 == pytest.approx(3.33)
    assert b"/FontFile2" in pdf and b"/Type3" not in pdf and b"CreationDate" not in pdf


def test_conditions_differ_without_colour():
    looks = list(drawing.looks([f"same {number}" for number in range(60)]).values())
    assert len({(look.line["linestyle"], look.line["marker"]) for look in looks}) == 60
    assert len({look.bar["hatch"] for look in looks[:16]}) == 16


@pytest.mark.parametrize(("margin", "kind"), [(0.05, "FillBetweenPolyCollection"), (0.4, "LineCollection")])
def test_wide_bands_give_way_to_lines(margin, kind):
    axes, x, y = matplotlib.figure.Figure().subplots(), np.linspace(0, 1, 9), np.full(9, 0.5)
    draw_curves(axes, [Curve(x, y, y - margin, y + margin, look) for look in drawing.looks("ab").values()])
    assert [type(each).__name__ for each in axes.collections] == [kind] * 2


def test_the_values_of_a_sweep_have_colours_far_apart():
    inks = np.array([look.ink for look in drawing.looks(["plain", "w a=1", "w a=2", "w a=3"]).values()])
    assert np.linalg.norm(inks[:, None] - inks, axis=2)[np.triu_indices(4, 1)].min() > 0.25


def test_a_caption_says_where_no_test_was_made(tmp_path):
    rows = counted("standard", 0, 4, evaluations=100) + counted("other", 4, 4, evaluations=50)
    caption = make_report(table(tmp_path / "runs.csv", rows)).paper_tables()["effort"].caption
    assert caption.endswith("Where the control has no result, no test was made for that problem.")
