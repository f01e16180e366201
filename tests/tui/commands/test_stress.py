"""Hostile sizes and surroundings, each in a process of its own."""

import ast
import gzip
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.engine.helpers import fingerprint

ROOT = Path(__file__).parents[3]
MAIN = "from lexiscope.tui.commands import main; main()"
CAPPED = f"import resource; resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31)); {MAIN}"
SHORT = ["run", "change-simp-1", "--set=population=40", "--set=stop.generations=4", "--json"]


def start(arguments, folder, code=MAIN, **environment):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen(
        [sys.executable, "-c", code, *arguments], cwd=folder, env=os.environ | environment, **streams
    )


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ("population=100001", ["population", "100000"]),
        ("population=100000", ["population × program.max_size", "limit"]),
        ("program.max_size=10001", ["program.max_size"]),
        ("program.step_limit=100001", ["program.step_limit"]),
        ("stop.generations=10000001", ["stop.generations"]),
        ("simplification.steps=10001", ["simplification.steps"]),
    ],
)
def test_a_setting_past_its_limit_is_refused(lexiscope, setting, words):
    lexiscope("run", "change-no-simp", "--set", setting).assert_refused(*words)


@pytest.mark.slow
@pytest.mark.posix
@pytest.mark.parametrize(
    ("name", "piece", "count", "arguments"),
    [
        ("nested.txt", "(", 5_000_000, ["eval", "--scenario=change-no-simp"]),
        ("long.txt", f"Inc {'0' * 16} {'0' * 16} {'0' * 16}\n", 500_000, ["eval", "--scenario=median-standard"]),
        ("string.txt", '"' + "a" * 99, 1_000_000, ["eval", "--scenario=psb1-syllables"]),
        ("vector.txt", "[1 1 1 1 1", 10_000_000, ["eval", "--scenario=psb1-syllables"]),
        ("vector.jsonl", "[1,1,1,1,1", 10_000_000, ["run"]),
        ("wide.csv", "1,", 20_000_000, ["select"]),
        ("tall.csv", "1,2\n", 10_000_000, ["run"]),
        ("bomb.csv.gz", "1,2\n" * 1000, 100_000, ["run"]),
        ("huge.toml", "# comment\n", 200_000, ["run"]),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_file_past_its_limit_is_refused_within_two_gigabytes(tmp_path, name, piece, count, arguments):
    with (gzip.open if name.endswith(".gz") else open)(tmp_path / name, "wt") as file:
        file.writelines(piece * 1000 for _ in range(count // 1000))
    process = start([*arguments, name], tmp_path, CAPPED)
    complaint = process.communicate()[1]
    assert process.returncode == 2 and name in complaint and "limit" in complaint


@pytest.mark.slow
def test_a_closed_pipe_ends_a_command_quietly(tmp_path):
    (tmp_path / "many.txt").write_text("in\n\n" * 300)
    with start(["eval", "many.txt", "--scenario=change-no-simp", "--json"], tmp_path) as process:
        process.stdout.close()
        complaints = [line for line in process.stderr if "ompiling" not in line]
    assert not complaints


@pytest.mark.slow
def test_a_home_that_cannot_be_written_only_costs_a_compile(tmp_path):
    (tmp_path / "file").touch()
    nowhere = dict.fromkeys(
        ["HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME", "LEXISCOPE_HOME"], str(tmp_path / "file" / "home")
    )
    before = set((ROOT / "engine").rglob("*.nb?"))
    printed, complaints = start(SHORT, tmp_path, **nowhere).communicate()
    assert json.loads(printed)["fingerprint"] == fingerprint("change-simp-1"), complaints
    assert set((ROOT / "engine").rglob("*.nb?")) == before


@pytest.mark.slow
def test_two_first_runs_at_once_share_a_cache_and_not_a_folder(tmp_path, own_cache):
    outputs = [process.communicate() for process in [start(SHORT, tmp_path, **own_cache) for _ in range(2)]]
    outputs.append(start(SHORT, tmp_path, **own_cache).communicate())
    summaries = [json.loads(printed) for printed, _ in outputs]
    assert {summary["fingerprint"] for summary in summaries} == {fingerprint("change-simp-1")}
    assert len({summary["out"] for summary in summaries}) == 3
    assert "Compiling" in outputs[0][1] and "Compiling" not in outputs[2][1]


def test_no_module_imports_one_that_only_unix_has():
    unix_only = {"fcntl", "resource", "termios", "tty", "pty", "pwd", "grp", "curses", "readline", "syslog", "posix"}
    imported = set()
    for path in (path for folder in ("engine", "scenarios", "tui") for path in (ROOT / folder).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                imported |= {node.module} if isinstance(node, ast.ImportFrom) else {it.name for it in node.names}
    assert "numpy" in imported and not imported & unix_only


@pytest.mark.slow
def test_after_compile_no_first_run_waits(tmp_path, own_cache):
    printed, progress = start(["compile"], tmp_path, **own_cache).communicate()
    assert str(tmp_path / "cache") in printed and " parts done" in progress
    for name in ("change-simp-1", "median-cohort", "psb1-syllables"):
        printed, progress = start(["run", name, *SHORT[2:]], tmp_path, **own_cache).communicate()
        assert json.loads(printed)["fingerprint"] and "ompiling" not in progress
