"""`run`."""

import csv
import json
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from lexiscope.scenarios import Run
from tests.engine.helpers import fingerprint, short_run
from tests.engine.linear.programs import MEDIAN_SOLUTION, written
from tests.tui.inspecting.helpers import found_with

SHORT = ["run", "change-simp-1", "--set", "population=40", "--set", "stop.generations=4"]


def rows_of(folder):
    return list(csv.DictReader(Path(folder, "generations.csv").read_text().splitlines()))


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def test_the_summary_and_the_record_agree(lexiscope):
    summary = lexiscope(*SHORT, "--seed", 3, "--out", "a/b", "--json").json
    assert [summary[key] for key in ("seed", "solved", "generalised", "generation")] == [3, False, None, 4]
    assert summary["fingerprint"] == fingerprint("change-simp-1", {"seed": 3})
    assert set(summary["evaluations"]) == {"search", "simplification", "solution_check", "measurement"}
    assert summary["simplified"]["size"] <= summary["best"]["size"]
    assert summary["simplified"]["total_error"] == summary["best"]["total_error"]
    recorded = json.loads(Path(summary["out"], "run.json").read_text())
    assert all(recorded[key] == summary[key] for key in ("fingerprint", "best", "simplified", "evaluations"))
    rows = rows_of("a/b")
    assert [(int(row["generation"]), int(row["evaluations"])) for row in rows] == [
        (generation.number, generation.evaluations.charged) for generation in short_run("change-simp-1", {"seed": 3})[1]
    ]
    assert float(rows[-1]["best_error"]) == summary["best"]["total_error"] <= float(rows[-1]["median_error"])
    assert float(rows[-1]["mean_size"]) == pytest.approx(summary["mean_size"])
    assert all(float(row["seconds"]) >= 0 and 1 <= int(row["unique_programs"]) <= 40 for row in rows)


def test_the_recorded_scenario_repeats_the_run(lexiscope):
    first = lexiscope(*SHORT, "--seed", 5, "--threads", 1, "--out", "first", "--json").json
    second = lexiscope("run", "first/scenario.toml", "--threads", 2, "--json").json
    assert first["fingerprint"] == second["fingerprint"]


def test_the_plain_report_has_the_program_and_its_simplified_form(lexiscope):
    summary, outcome = lexiscope(*SHORT, "--json").json, lexiscope(*SHORT)
    assert outcome.status == 0
    assert {summary["best"]["program"], summary["simplified"]["program"]} <= set(outcome.out.splitlines())


def test_no_run_is_overwritten(lexiscope):
    folder = lexiscope(*SHORT, "--json").json["out"]
    before = contents(folder)
    lexiscope(*SHORT, "--seed", 2, "--out", folder).assert_refused(folder, "run")
    assert lexiscope(*SHORT, "--json").json["out"] != folder
    assert contents(folder) == before


def test_a_file_is_no_output_folder(lexiscope):
    Path("notes").write_text("mine")
    lexiscope(*SHORT, "--out", "notes").assert_refused("notes")
    assert Path("notes").read_text() == "mine"


@pytest.mark.parametrize("options", [[], ["--out", "here"]])
def test_a_refused_run_leaves_no_folder(lexiscope, options):
    lexiscope(*SHORT, "--set", "stop.evaluations=1", *options).assert_refused("stop.evaluations")
    assert not list(Path().iterdir())


@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
def test_a_signal_ends_the_run_with_its_record_saved(lexiscope, monkeypatch, number, status):
    advance = Run.advance

    def interrupted(run):
        frame = advance(run)
        if frame.generation.number == 2:
            signal.raise_signal(number)
        return frame

    monkeypatch.setattr(Run, "advance", interrupted)
    outcome = lexiscope(*SHORT, "--out", "here", "--json")
    assert outcome.status == status
    assert json.loads(outcome.out)["generation"] == json.loads(Path("here/run.json").read_text())["generation"] == 2
    assert len(rows_of("here")) == 3


def test_headless_commands_import_neither_textual_nor_the_heavy_libraries(tmp_path):
    (tmp_path / "p.txt").write_text("(1 2)")
    commands = [["list"], ["show", "change-simp-1"], SHORT]
    commands += [[name, "p.txt", "--scenario", "change-simp-1"] for name in ("eval", "simplify")]
    script = f"""
import sys
from lexiscope.tui.commands import main
for sys.argv[1:] in {commands}:
    try:
        main()
    except SystemExit as stopped:
        assert not stopped.code
print(*sys.modules)
"""
    modules = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path).splitlines()[-1].decode().split()
    assert "numba" in modules
    assert not {"textual", "pandas", "matplotlib", "dask"} & set(modules)


def test_what_a_plugin_prints_goes_to_standard_error(lexiscope):
    Path("own.py").write_text(
        "from lexiscope.scenarios import selection_method\nprint('loaded')\n"
        "@selection_method\ndef first(errors, count, rng):\n    print('selecting')\n    return [0] * count\n"
    )
    outcome = lexiscope(*SHORT, "--plugin", "own.py", "--set", "selection.method=first", "--json")
    assert outcome.json["generation"] == 4
    assert {"loaded", "selecting"} <= set(outcome.err.splitlines())
    Path("bad.py").write_text("1 / 0")
    lexiscope("show", "change-simp-1", "--plugin", "bad.py").assert_refused("bad.py")
    assert lexiscope("list").out


@pytest.mark.parametrize(
    ("name", "text", "line"),
    [
        ("c.csv", "out,in2,in1\n3,1,2\n", "c.csv: inputs in1, in2; output out."),
        ("c.csv", "3,5\n", "c.csv: input column 1; output column 2."),
        ("c.jsonl", '{"x": 1, "y": 2}\n', "c.jsonl: input x; output y."),
    ],
)
def test_a_run_on_a_case_file_names_the_columns_that_it_took(lexiscope, name, text, line):
    Path(name).write_text(text)
    outcome = lexiscope("run", name, *SHORT[2:], "--json")
    assert outcome.json and line in outcome.err.splitlines()


def test_a_linear_program_is_printed_without_its_tags(lexiscope, monkeypatch):
    found_with(monkeypatch, [written(f"Inc 7; {MEDIAN_SOLUTION}")])
    run = "run", "median-standard", "--set", "population=1"
    summary, out = lexiscope(*run, "--json").json, lexiscope(*run).out
    assert not re.search("[01]{16}\\s", out) and re.search("[01]{16}", summary["simplified"]["program"])


def test_a_run_says_what_it_took_from_a_case_file_and_what_it_left(lexiscope, tmp_path):
    (tmp_path / "a.csv").write_text("p,id,q\n" + "".join(f"{n % 10},{n},{'ab'[n % 2]}\n" for n in range(12)))
    outcome = lexiscope("run", "a.csv", "--set", "population=5", "--set", "stop.generations=0", "--json")
    names = {"inputs": ["p"], "outputs": ["q"], "ignored": ["id"], "labels": ["a", "b"]}
    counts = {"rows": 12, "training": 8, "validation": 2, "unused": 2, "repeats": 2, "conflicts": 0}
    assert outcome.json["cases"] == names | counts | {"types": {"p": "integer", "q": "label"}, "task": "exact"}
    assert "a.csv: input p; output q; ignored id." in outcome.err and "2 left out as repeats" in outcome.err
