import socket
from contextlib import nullcontext
from pathlib import Path

import pytest

from lexiscope.scenarios import plugins
from lexiscope.scenarios.arguments import shell_word
from lexiscope.scenarios.reports import charts
from lexiscope.scenarios.studies import pools
from tests.scenarios.studies.helpers import here, rows_of, write_study


@pytest.fixture(autouse=True)
def small(tmp_path, monkeypatch):
    """Without worker processes or figures, which have tests of their own."""
    monkeypatch.setattr(pools, "local_pool", lambda jobs: nullcontext(here))
    monkeypatch.setattr(charts, "MOST_CONDITIONS", 0)
    write_study(tmp_path)


def test_a_study_and_its_report(lexiscope, tmp_path):
    study = lexiscope("study", "small.toml", "--replicates", 4, "--seed", 5, "--set", "population=30", "--json").json
    assert (study["seed"], study["runs"], study["finished"], study["failed"]) == (5, 8, True, [])
    rows = rows_of(tmp_path / "studies/small")
    solved = sum(row["solved"] == "True" for row in rows[4:])
    counts = {"runs": 4, "solved": solved, "generalised": solved}
    assert study["conditions"][1] == {"condition": "down-sampled 25%", "generalised_simplified": solved} | counts
    report = lexiscope("report", study["out"], "--json").json
    assert (report["success"][0]["solved"], report["success"][0]["control"]) == (solved, "standard")
    assert (tmp_path / "studies/small/report/report.html").exists()
    printed = lexiscope("report", "studies/small/runs.csv").out
    assert [*["double", "down-sampled", "25%"], str(solved), "4"] in [line.split()[:5] for line in printed.splitlines()]
    assert (tmp_path / "reports/runs/success.csv").exists()


def test_the_summary_says_first_whether_solutions_generalise(lexiscope, tmp_path):
    (tmp_path / "double.csv").write_text("input1,output1\n" + "".join(f"{x},{x}\n" for x in range(1, 9)))
    (tmp_path / "other.csv").write_text("input1,output1\n20,-77\n21,1234\n")
    study = "study", "small.toml", "--condition", "standard"
    held_out = *study, "--set", "problem.validation=other.csv"
    assert "standard  0 of 3 generalise, and 0 once simplified; 3 fit the training cases\n" in lexiscope(*held_out).out
    assert [(it["solved"], it["generalised"]) for it in lexiscope(*held_out, "--json").json["conditions"]] == [(3, 0)]
    assert "0 of 3 generalise\n" in lexiscope(*held_out, "--set", "stop.solution=validation", "--out", "strict").out
    whole = *study, "--set", "problem.holdout=0", "--out", "whole"
    assert "standard  3 of 3 solved\n" in lexiscope(*whole).out
    assert lexiscope(*whole, "--json").json["conditions"][0]["generalised"] is None


@pytest.mark.parametrize("generation", [[], ["--generation", 1]])
def test_a_run_of_a_study_is_exported_as_its_record_would_be(lexiscope, tmp_path, generation):
    lexiscope("study", "small.toml", "--out", "s", "--set", "stop.on_solution=false")
    lexiscope("run", "s@5", "--out", "run")
    parts = "programs", "errors", "phylogeny"
    for name, source in (("a", "s@5"), ("b", "run")):
        assert lexiscope("export", source, *generation, *(f"--{part}={name}-{part}" for part in parts)).status == 0
    assert all((tmp_path / f"a-{part}").read_text() == (tmp_path / f"b-{part}").read_text() for part in parts)
    lexiscope("export", "s@5", "--generation", 13, "--errors", "c").assert_refused("no generation 13", "0 to 12")
    lexiscope("export", "s@7", "--errors", "c").assert_refused("6 finished runs")
    lexiscope("export", "s@5", "--errors", "s/runs.csv", "--overwrite").assert_refused("part of a study")


def test_a_report_splits_by_several_columns(lexiscope, tmp_path):
    rows = [f"a,{size},{host},1\n" for size in (1, 2) for host in "xxyy"]
    (tmp_path / "t.csv").write_text("".join(["condition,pool size,host,solved\n", *rows]))
    assert f"--by {shell_word('pool size')}" in lexiscope("report", "t.csv", "--by", "host").out
    report = lexiscope("report", "t.csv", "--by", "pool_size", "--by", "host", "--json").json
    assert (report["by"], report["unused_columns"], report["warnings"]) == (["pool size", "host"], [], [])
    assert [row["condition"] for row in report["conditions"]][1:3] == ["a pool size=1 host=y", "a pool size=2 host=x"]


def test_shards_get_folders_of_their_own(lexiscope):
    for shard in ("1/2", "2/2"):
        folder = Path(f"studies/small/shard-{shard[0]}-of-2")
        assert f"3 run(s) in {folder}" in lexiscope("study", "small.toml", "--shard", shard).out
    assert lexiscope("report", "studies/small", "--json").json["runs"] == 6


def test_a_failed_replicate_is_named_and_the_rest_go_on(lexiscope, tmp_path, monkeypatch):
    monkeypatch.setattr(plugins, "_registered", {})
    (tmp_path / "mine.py").write_text(
        "from lexiscope.scenarios.plugins import selection_method\n"
        "@selection_method\ndef fussy(errors, count, rng):\n    return [0 // (errors.shape[1] > 5)] * count\n"
    )
    outcome = lexiscope("study", "small.toml", "--plugin", "mine.py", "--set", "selection.method=fussy", "--out", "out")
    assert outcome.status == 1
    assert all(words in outcome.err for words in ("down-sampled 25%, replicate 3 (seed ", "ZeroDivisionError"))
    assert [row["condition"] for row in rows_of(tmp_path / "out")] == ["standard"] * 3
    plugins._registered.clear()
    assert lexiscope("report", "out", "--json").json["runs"] == 3


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("study simplificaton", "did you mean 'simplification'"),
        ("study small.toml --shard 3/2", "I/N"),
        ("study small.toml --replicates 0", "replicates"),
        ("study small.toml --jobs 2 --scheduler=", "not both"),
        ("study small.toml --set populaton=2", "did you mean"),
        ("study .", "--out"),
        ("report missing.csv", "missing.csv"),
        ("report double.csv", "`solved`"),
        ("report .", "no study folder"),
    ],
)
def test_bad_input_is_refused_and_makes_no_folder(lexiscope, tmp_path, arguments, words):
    lexiscope(*arguments.split()).assert_refused(words)
    assert not any(path.is_dir() for path in tmp_path.iterdir())


def test_an_unreachable_scheduler_is_bad_input(lexiscope, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(pools, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        lexiscope("study", "change-simp-1", "--scheduler", address).assert_refused(address, "cannot reach")


def test_a_study_goes_on_from_its_folder_whatever_became_of_its_files(lexiscope, tmp_path):
    lexiscope("study", "small.toml", "--out", "whole")
    lexiscope("study", "small.toml", "--out", "part", "--replicates", 1)
    (tmp_path / "double.csv").write_text("x,y\n1,2\n2,9\n3,1\n4,4\n")
    assert "give the folder as the study" in lexiscope("study", "small.toml", "--out", "part").err
    lexiscope("study", "part", "--seed", 2).assert_refused("takes only --replicates")
    assert lexiscope("study", "part", "--replicates", 3).status == 0
    assert rows_of(tmp_path / "part") == rows_of(tmp_path / "whole")
