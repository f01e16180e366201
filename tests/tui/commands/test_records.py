"""`resume`, `replay`, `export` and `select`."""

import csv
import random
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.engine.helpers import fingerprint

SHORT = ["--set", "population=40", "--set", "stop.generations=4", "--set", "stop.on_solution=false", "--out", "run"]
COMMAND = [sys.executable, "-c", "from lexiscope.tui.commands import main; main()"]


def rows_of(path):
    return list(csv.DictReader(Path(path).read_text().splitlines()))


def test_a_finished_run_is_extended_only_when_asked(lexiscope):
    summary = lexiscope("run", "median-cohort", *SHORT, "--json").json
    again = lexiscope("resume", "run", "--json")
    assert again.json == summary and "--set stop.generations=N" in again.err
    lexiscope("resume", "run", "--set", "population=9").assert_refused("population", "stop.generations")
    extended = lexiscope("resume", "run", "--set", "stop.generations=9", "--json").json
    assert extended["fingerprint"] == fingerprint("median-cohort", {"stop.generations": 9})
    assert lexiscope("replay", "run", "--json").json["fingerprint"] == extended["fingerprint"]


def test_replay_passes_a_moved_copy_and_fails_an_altered_one(lexiscope):
    summary = lexiscope("run", "change-simp-1", *SHORT, "--json").json
    shutil.move("run", "elsewhere")
    assert lexiscope("replay", "elsewhere", "--json").json == summary | {
        "out": "elsewhere",
        "matches": True,
        "difference": None,
    }
    rows = Path("elsewhere/generations.csv")
    rows.write_text(rows.read_text().replace(rows_of(rows)[2]["fingerprint"], "0" * 16))
    outcome = lexiscope("replay", "elsewhere")
    assert outcome.status == 1 and "generation 2 differs" in outcome.err


@pytest.mark.parametrize("command", ["resume", "replay"])
def test_what_is_no_run_is_refused(lexiscope, command):
    lexiscope(command, "nowhere").assert_refused("nowhere", "no such run folder")
    lexiscope(command, ".").assert_refused("run.json")


@pytest.mark.parametrize("name", ["change-simp-1", "for-loop-index-cohort"])
def test_exports_are_read_by_eval_select_and_phylotrackpy(lexiscope, name):
    lexiscope("run", name, *SHORT, "--set", "measures.every=1", "--set", "stop.generations=15")
    files = "--programs", "programs.txt", "--errors", "errors.csv", "--phylogeny", "tree.csv"
    assert lexiscope("export", "run", "--generation", 12, *files).status == 0
    evaluated = lexiscope("eval", "programs.txt", "--scenario", "run", "--json").json
    assert [entry["errors"] for entry in evaluated] == [
        [*map(float, row.values())][1:] for row in rows_of("errors.csv")
    ]
    selected = lexiscope("select", "errors.csv", "--effort", 0.05, "--json").json
    assert len(selected["probability"]) == 40 and sum(selected["probability"]) == pytest.approx(1)
    figures = rows_of("run/generations.csv")[12]
    assert min(entry["total_error"] for entry in evaluated) == pytest.approx(float(figures["best_error"]))
    tree = pytest.importorskip("phylotrackpy.systematics", reason="it needs the group phylotrack").Systematics(str)
    manual = (Path(__file__).parents[3] / "docs/records.md").read_text(encoding="utf-8")
    exec(re.search(r"^tree\.load_from_file.*", manual, re.M)[0], {"tree": tree})
    distinctiveness = float(figures["evolutionary_distinctiveness"])
    assert tree.get_mean_evolutionary_distinctiveness(12) == pytest.approx(distinctiveness)
    assert tree.get_num_active() == int(figures["taxa"])
    assert tree.get_phylogenetic_diversity() == int(figures["phylogenetic_diversity"])


def test_export_refuses_what_it_cannot_do(lexiscope):
    lexiscope("run", "median-cohort", *SHORT)
    lexiscope("export", "run").assert_refused("--programs")
    lexiscope("export", "run", "--generation", 5, "--errors", "a.csv").assert_refused("no generation 5", "0 to 4")
    lexiscope("export", "run", "--errors", "run/generations.csv").assert_refused("part of a run's record")
    scenario = Path("run/scenario.toml")
    scenario.write_text(scenario.read_text().replace("step_limit = 64", "step_limit = 9"))
    lexiscope("export", "run", "--errors", "a.csv").assert_refused("scenario.toml", "changed")


def test_export_replaces_a_different_file_only_when_told_to(lexiscope):
    lexiscope("run", "median-cohort", *SHORT)
    mine, export = Path("mine.csv"), ["export", "run", "--programs", "new.txt", "--errors", "mine.csv"]
    mine.write_bytes(b"a,b\n\xff")
    outcome = lexiscope(*export)
    assert outcome.status == 2 and "mine.csv" in outcome.err and "--overwrite" in outcome.err
    assert mine.read_bytes() == b"a,b\n\xff" and not Path("new.txt").exists()
    assert lexiscope(*export, "--overwrite").status == 0 and len(rows_of(mine)) == 40
    assert lexiscope(*export).status == 0
    assert lexiscope(*export, "--generation", 0).status == 2
    lexiscope("export", "run", "--errors", "run/run.json", "--overwrite").assert_refused("part of a run's record")


@pytest.mark.posix
def test_export_fills_an_empty_file_and_follows_a_link(lexiscope):
    lexiscope("run", "median-cohort", *SHORT)
    Path("empty.csv").touch()
    Path("link.csv").symlink_to("empty.csv")
    for options in ([], ["--generation", 0, "--overwrite"]):
        assert lexiscope("export", "run", "--errors", "link.csv", *options).status == 0
        assert Path("link.csv").is_symlink() and len(rows_of("empty.csv")) == 40


def test_select_takes_settings_and_says_whether_it_is_exact(lexiscope):
    Path("errors.csv").write_text("name,a,b\n[b]x,0,3\ny,3,0\nz,1,1\n")
    assert lexiscope("select", "errors.csv", "--json").json == {
        "probability": [0.5, 0.5, 0],
        "survival": [0.875, 0.875, 0],
        "exact": True,
        "standard_error": [0, 0, 0],
        "survival_error": [0, 0, 0],
        "programs": ["[b]x", "y", "z"],
        "cases": ["a", "b"],
        "ignored": [],
    }
    batch = lexiscope("select", "errors.csv", "--set", "selection.method=batch").out
    assert "Exact" in batch and batch.splitlines()[-1].split() == ["z", "1.000000", "1.000000"]
    informed = "--set", "sampling.scheme=informed", "--effort", 0.02
    assert "Estimated" in lexiscope("select", "errors.csv", *informed).out
    lexiscope("select", "errors.csv", "--set", "population=3").assert_refused("population")
    lexiscope("select", "errors.csv", "--set", "sampling.scheme=cohort").assert_refused("sampling.rate")


def test_a_plugin_file_serves_a_run_and_its_replay(lexiscope, monkeypatch):
    Path("own.py").write_text(
        "from lexiscope.scenarios import selection_method\n"
        "@selection_method\ndef anybody(errors, count, rng):\n    return rng.integers(len(errors), size=count)\n"
    )
    assert (
        lexiscope("run", "median-cohort", *SHORT, "--set", "selection.method=anybody", "--plugin", "own.py").status == 0
    )
    monkeypatch.setattr("lexiscope.scenarios.plugins._registered", {})
    lexiscope("replay", "run").assert_refused("'anybody' is not loaded", "--plugin")
    assert lexiscope("export", "run", "--programs", "a.txt", "--phylogeny", "a.csv").status == 0
    assert lexiscope("replay", "run", "--plugin", "own.py").status == 0


def kill_and_resume(lexiscope, name, overrides, signals):
    """Each signal comes at a random moment after the run has written a new row."""
    settings = [f"--set={key}={str(value).lower()}" for key, value in overrides.items()]
    arguments, rows, rng = ["run", name, *settings, "--out", "run"], Path("run/generations.csv"), random.Random(1)
    expected = lexiscope("run", name, *settings, "--json").json
    for number in map(signal.Signals.__getitem__, signals):
        size = rows.stat().st_size if rows.exists() else 1000
        with subprocess.Popen([*COMMAND, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
            while process.poll() is None and not (rows.exists() and rows.stat().st_size > size):
                time.sleep(0.002)
            time.sleep(rng.random() * 0.1)
            process.send_signal(number)
            assert b"Traceback" not in process.communicate()[1]
        assert process.returncode == (-number if number == signal.SIGKILL else 128 + number)
        arguments = ["resume", "run"]
    assert lexiscope("resume", "run", "--json").json == expected | {"out": "run"}
    assert [int(row["generation"]) for row in rows_of(rows)] == list(range(expected["generation"] + 1))


@pytest.mark.slow
@pytest.mark.posix
def test_a_killed_run_resumes_to_the_same_end(lexiscope):
    overrides = {"population": 100, "stop.generations": 1000, "stop.on_solution": False}
    kill_and_resume(lexiscope, "median-down-sampled", overrides, ["SIGKILL"])


@pytest.mark.slow
@pytest.mark.posix
@pytest.mark.parametrize("sent", ["SIGINT", "SIGTERM", "SIGKILL"])
@pytest.mark.parametrize(("name", "generations"), [("median-down-sampled", 1500), ("change-simp-1", 500)])
def test_a_run_killed_twenty_times_resumes_to_the_same_end(lexiscope, name, generations, sent):
    kill_and_resume(lexiscope, name, {"stop.generations": generations, "stop.on_solution": False}, [sent] * 20)


@pytest.mark.parametrize("name", ["Generations.csv", "run-initial.txt"])
def test_export_never_takes_the_name_of_a_records_file(lexiscope, name):
    lexiscope("run", "change-simp-1", "--set=population=4", "--set=stop.generations=0", "--out", "run")
    lexiscope("export", "run", "--programs", f"run/{name}", "--overwrite").assert_refused("part of a run's record")
