"""`eval` and `simplify`."""

from pathlib import Path

import pytest

from lexiscope.engine.explanation.source.making import Source
from tests.engine.helpers import CHANGE_SOLUTION
from tests.engine.linear.programs import MEDIAN_SOLUTION, written
from tests.tui.inspecting.helpers import ABSOLUTE_VALUE, absolute_value, found_with

CHANGE = ["--scenario", "change-simp-1"]


@pytest.fixture
def programs(tmp_path):
    path = tmp_path / "programs.txt"
    path.write_text(f"\n{CHANGE_SOLUTION}\n\n \n(1 2 (3 4) integer_add)\n", encoding="utf-8-sig", newline="\r\n")
    return path


def test_eval_gives_an_entry_a_program(lexiscope, programs):
    solution, seven = lexiscope("eval", programs, *CHANGE, "--json").json
    assert (solution["errors"], solution["total_error"], solution["outputs"][99]) == ([0] * 150, 0, 9)
    assert (seven["size"], seven["outputs"]) == (7, [7] * 150)
    assert seven["errors"] == [abs(coins - 7) for coins in solution["outputs"]]
    assert seven["total_error"] == sum(seven["errors"])


def test_eval_shows_failing_cases(lexiscope, programs):
    out = lexiscope("eval", programs, *CHANGE).out
    assert "passes 150 of 150" in out
    assert "expected 0, got 7" in out


def test_eval_takes_settings(lexiscope, programs):
    entries = lexiscope("eval", programs, *CHANGE, "--set", "program.step_limit=2", "--json").json
    assert entries[1]["outputs"] == [1] * 150


def test_simplify_prints_a_program_file_with_the_same_errors(lexiscope, programs):
    Path("simplified.txt").write_text(lexiscope("simplify", programs, *CHANGE).out)
    before, after = (lexiscope("eval", file, *CHANGE, "--json").json for file in (programs, "simplified.txt"))
    assert [entry["errors"] for entry in after] == [entry["errors"] for entry in before]
    assert after[1]["size"] == 4


@pytest.mark.parametrize(
    ("options", "program", "size"), [([], "(3 4 integer_add)", 4), (["--steps", 0], "(1 2 (3 4) integer_add)", 7)]
)
def test_simplify_reports_both_sizes(lexiscope, programs, options, program, size):
    entry = lexiscope("simplify", programs, *CHANGE, *options, "--json").json[1]
    assert (entry["program"], entry["size"], entry["original_size"]) == (program, size, 7)
    assert entry["total_error"] > 0
    assert entry["validation_error"] is entry["original_validation_error"] is None


@pytest.mark.parametrize("command", ["eval", "simplify"])
@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"7\n\n(1\n integer_ad)", ["line 4", "'integer_add'"]),
        (b"(1 2\n\n7", ["line 1", "never closed"]),
        (b"(in2)", ["line 1", "in2"]),
        (b" \n", ["no program"]),
        (b"(\x81)", ["UTF-8"]),
        (None, ["No such file"]),
    ],
)
def test_a_bad_program_file_is_refused(lexiscope, command, content, words):
    if content is not None:
        Path("bad.txt").write_bytes(content)
    lexiscope(command, "bad.txt", *CHANGE, "--json").assert_refused("bad.txt", *words)


def test_simplify_shows_both_errors_when_the_smaller_program_fails_validation(lexiscope, tmp_path):
    cases, settings = absolute_value(tmp_path)
    Path("abs.txt").write_text(ABSOLUTE_VALUE)
    simplify = "simplify", "abs.txt", "--scenario", cases, *(f"--set={key}={value}" for key, value in settings.items())
    assert "size 6 → 2, total error 0, validation error 0 → 6" in lexiscope(*simplify).err
    (entry,) = lexiscope(*simplify, "--json").json
    assert (entry["original_validation_error"], entry["validation_error"]) == (0, 6)
    (guarded,) = lexiscope(*simplify, "--set", "stop.solution=validation", "--json").json
    assert (guarded["size"], guarded["validation_error"]) == (6, 0)


def test_eval_counts_cases_and_quotes_typed_values(lexiscope, tmp_path):
    (tmp_path / "echo.txt").write_text("(in1 print_string in1 string_length)")
    command = "eval", "echo.txt", "--scenario", "psb1-replace-space-with-newline"
    (result,) = lexiscope(*command, "--json").json
    assert (result["outputs"][:2], len(result["errors"])) == ([["", 0], ["A", 1]], 200)
    passed = sum(" " not in text for text, _ in result["outputs"])
    lines = lexiscope(*command).out.splitlines()
    assert lines[0].endswith(f"passes {passed} of 100 cases")
    assert lines[1] == r'  case 3: inputs [" "], expected ("\n", 0), got (" ", 1)'


def test_explain_gives_source_that_computes_the_outputs(lexiscope, tmp_path):
    (tmp_path / "typed.txt").write_text("Inc r7\nSub r0 r1 r2\nSubmitNum r2\n")
    arguments = "explain", "typed.txt", "--scenario", "median-standard"
    (entry,) = lexiscope(*arguments, "--json").json
    assert (entry["idle"], entry["reason"], entry["depends_on_step_limit"]) == ([0], None, False)
    assert entry["checked"] > 1100
    exec(text := lexiscope(*arguments).out, names := {})
    assert entry["source"].strip() in text and names["solve"](7, 3, 0) == 4


def test_explain_gives_a_regression_as_a_formula(lexiscope, tmp_path):
    (tmp_path / "square.txt").write_text("(in1 in1 float_mult)")
    (entry,) = lexiscope("explain", "square.txt", "--scenario", "koza-quartic", "--json").json
    assert entry["formula"].endswith("**2") and entry["latex"].endswith("^{2}")


def test_a_run_ends_with_the_source_that_export_writes(lexiscope, monkeypatch, tmp_path):
    settings = found_with(monkeypatch, [written(MEDIAN_SOLUTION)] * 2)
    out = lexiscope("run", "median-standard", "--set", f"population={settings['population']}", "--out", "run").out
    assert lexiscope("export", "run", "--source", "median.py").status == 0
    exec(source := (tmp_path / "median.py").read_text(), names := {})
    assert names["solve"](9, 2, 5) == 5 and source in out and "0101" not in out.partition("Fingerprint")[0]

    monkeypatch.setattr("lexiscope.scenarios.explaining.source_of", lambda *_: Source(None, "it is too long"))
    assert "  2 if r9 is not 0" in (out := lexiscope("resume", "run").out) and "No source: it is too long." in out
    lexiscope("export", "run", "--source", "other.py").assert_refused("it is too long")
    monkeypatch.setattr("lexiscope.scenarios.explaining.source_of", lambda *_: 1 / 0)
    assert (ended := lexiscope("resume", "run")).status == 0 and "making it failed" in ended.out
