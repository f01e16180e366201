"""What a regression or a classification records and reports."""

import csv
import json
import zipfile

import numpy as np
import pytest
import sympy

from lexiscope.engine.errors import InputError
from lexiscope.engine.explanation.source.formulas import latex_of, text_of
from lexiscope.scenarios import Run, load
from lexiscope.scenarios.records.checkpoints import contents, first_difference, read_checkpoint
from lexiscope.scenarios.reports.report import make_report
from lexiscope.scenarios.reports.summary import summary_text
from lexiscope.scenarios.scores import nearly_best, score_text
from tests.tui.tables import noisy_curve, noisy_labels

SMALL = {"population": 20, "stop.generations": 6, "simplification.final_steps": 10}
SETTINGS = [word for key, value in SMALL.items() for word in ("--set", f"{key}={value}")]


def scores_of(scenario, text):
    """On the training and the validation rows, by the definitions."""
    for cases in (scenario.problem.training, scenario.problem.validation):
        given, answers = np.array(scenario.predict(text, cases.inputs.tolist())), np.array(cases.answers)
        if scenario.problem.task == "classification":
            yield (given == answers).mean()
        else:
            yield 1 - ((given - answers) ** 2).sum() / ((answers - answers.mean()) ** 2).sum()


@pytest.mark.parametrize(("table", "score"), [(noisy_curve, "r2"), (noisy_labels, "accuracy")])
def test_the_summary_scores_the_best_of_the_whole_run_and_its_front(table, score, tmp_path):
    scenario, lowest = load(table(tmp_path), SMALL | {"selection.method": "tournament"}), np.inf
    run = Run(scenario, threads=1)
    while not run.finished:
        programs = run.advance().generation.programs
        lowest = min(lowest, *scenario.evaluate([programs[at] for at in range(len(programs))]).total_errors)
    summary = run.summary()
    front = summary["front"]
    assert front[-1]["total_error"] == pytest.approx(lowest, rel=1e-3)
    assert summary["best"]["total_error"] <= front[-1]["total_error"]
    assert (np.diff([it["size"] for it in front]) > 0).all()
    assert (np.diff([it["total_error"] for it in front]) < 0).all()
    for it in (summary["best"], summary["simplified"], *front):
        assert [it[score], it[f"validation_{score}"]] == pytest.approx(list(scores_of(scenario, it["program"])))
    assert run.series.column("best_score")[-1] == front[-1][score]
    assert run.series.column("best_validation_score")[-1] == front[-1][f"validation_{score}"]


@pytest.mark.parametrize("language", ["push", pytest.param("linear", marks=pytest.mark.slow)])
def test_resuming_replaying_and_forking_keep_the_front(language, lexiscope, tmp_path):
    settings = [noisy_curve(tmp_path), *SETTINGS, "--set", f"program.language={language}", "--json"]
    whole = lexiscope("run", *settings, "--out", "whole").json
    lexiscope("run", *settings, "--set", "stop.generations=4", "--out", "part")
    resumed = lexiscope("resume", "part", "--set", "stop.generations=6", "--json").json
    assert (resumed["front"], resumed["best"]) == (whole["front"], whole["best"])
    assert lexiscope("replay", "part", "--json").json["matches"]
    run = Run.open("part", 1)
    assert run.fork(run.frame_at(5), {}, "fork").finish()["front"] == whole["front"]


def test_the_commands_give_scores_and_never_call_noisy_data_unsolved(lexiscope, tmp_path):
    said = lexiscope("run", noisy_curve(tmp_path), *SETTINGS, "--out", "run")
    summary = json.loads((tmp_path / "run" / "run.json").read_text())
    best = summary["best"]
    assert said.out.startswith(f"Held-out R² {best['validation_r2']:.3f}, training R² {best['r2']:.3f}.\n")
    assert "solved" not in said.out.lower()
    assert "best training R²" in said.err
    lexiscope("export", "run", "--front", "front.txt")
    evaluated = lexiscope("eval", "front.txt", "--scenario", "run", "--json").json
    keys = ("size", "r2", "validation_r2")
    assert [[it[key] for key in keys] for it in evaluated] == [[it[key] for key in keys] for it in summary["front"]]
    assert "held-out" in lexiscope("simplify", "front.txt", "--scenario", "run", "--steps", 1).err


def test_an_exact_fit_is_called_that(lexiscope, tmp_path):
    (tmp_path / "line.csv").write_text("x,y\n" + "".join(f"{x + 0.5},{3 * x + 0.25}\n" for x in range(20)))
    assert "\nExact fit: " in lexiscope("run", "line.csv", *SETTINGS, "--set", "population=100").out


def test_an_exact_task_has_no_front(lexiscope, tmp_path):
    summary = lexiscope(
        "run", noisy_curve(tmp_path), *SETTINGS, "--set", "problem.task=exact", "--out", "run", "--json"
    ).json
    assert (summary["task"], "front" in summary) == ("exact", False)
    lexiscope("export", "run", "--front", "front.txt").assert_refused("--front", "exact")


def test_a_checkpoint_with_a_damaged_front_is_refused(tmp_path):
    run = Run(load(noisy_curve(tmp_path), SMALL), threads=1)
    arrays, facts = contents(frame := run.advance())

    def read(**changes):
        with zipfile.ZipFile(path := tmp_path / "checkpoint.zip", "w") as archive:
            archive.writestr("facts.json", json.dumps(facts))
            for name, array in (arrays | changes).items():
                with archive.open(f"{name}.npy", "w") as entry:
                    np.save(entry, array)
        return read_checkpoint(path, run.scenario)

    assert first_difference(read(), frame) is None
    for name, damaged in [
        ("front_codes", np.full_like(arrays["front_codes"], 2**40 + 255)),
        ("front_offsets", arrays["front_offsets"] + 1),
        ("front_errors", arrays["front_errors"][::-1]),
        ("front_errors", arrays["front_errors"] * np.nan),
        ("front_generations", arrays["front_generations"] + 1),
    ]:
        with pytest.raises(InputError, match="damaged"):
            read(**{name: damaged})


def test_a_checkpoint_opens_where_genomes_are_longer_than_programs_may_be(tmp_path):
    sizes = {"program.max_size": 20, "program.max_genes": 80, "program.initial_genes": 80, "stop.generations": 1}
    Run(load(noisy_curve(tmp_path), SMALL | sizes), tmp_path / "run", threads=1).finish()
    assert Run.open(tmp_path / "run").latest.generation.brood.genomes.longest > 40


@pytest.mark.slow
def test_a_study_has_each_run_s_scores(lexiscope, tmp_path):
    said = lexiscope("study", noisy_labels(tmp_path), *SETTINGS, "--replicates", 1, "--jobs", 1, "--out", "study")
    (row,) = csv.DictReader((tmp_path / "study" / "runs.csv").read_text().splitlines())
    best = lexiscope("run", "study@1", "--json").json["best"]
    assert [float(row["accuracy"]), float(row["validation_accuracy"])] == [
        best["accuracy"],
        best["validation_accuracy"],
    ]
    assert "r2" not in row
    assert f"median accuracy {best['validation_accuracy']:.1%} held-out" in said.out


def test_a_report_tests_scores_in_place_of_success(tmp_path):
    scores = {"standard": [0.5, 0.6, 0.7, -4e9], "other": [0.8, 0.85, 0.9, 0.95]}
    lines = [f"{name},false,{score}" for name, its in scores.items() for score in its]
    (tmp_path / "runs.csv").write_text("\n".join(["condition,solved,validation_r2", *lines]))
    report = make_report(tmp_path / "runs.csv")
    tables = report.tables()
    assert set(tables) == {"fit", "fit-tests"}
    assert tables["fit"]["median"].tolist() == pytest.approx([0.55, 0.875])
    assert tables["fit-tests"]["p"].tolist() == pytest.approx([2 / 70])  # two of the 70 ways to rank four and four
    assert "solution" not in summary_text(report)


def test_a_score_short_of_perfect_never_looks_it():
    r2 = [score_text("regression", score) for score in (1, 0.9999999, 0.99996, 0.5, -1e-9, -1e300, None)]
    assert r2 == ["1.000", ">0.99999", "0.99996", "0.500", "0.000", "-1e+300", "–"]
    assert [score_text("classification", score) for score in (1, 0.9999, 0.5)] == ["100%", "99.99%", "50.0%"]


def test_the_smallest_that_is_nearly_as_good_is_chosen_by_training_error():
    front = [{"size": size, "total_error": error} for size, error in [(2, None), (5, 111), (11, 109), (54, 100)]]
    assert nearly_best(front, front[-1]) is front[2]
    assert nearly_best(front[:2], front[1]) is None


def test_a_program_of_the_front_is_taken_by_its_size(lexiscope, tmp_path):
    table = noisy_curve(tmp_path)
    summary = lexiscope("run", table, *SETTINGS, "--out", "fit", "--json").json
    assert lexiscope("explain", "fit", "--json").json[0]["r2"] == summary["best"]["r2"]
    chosen = summary["front"][-2]
    size = ["--size", str(chosen["size"])]
    [explained] = lexiscope("explain", "fit", *size, "--json").json
    assert explained["r2"] == chosen["r2"] != summary["best"]["r2"]
    lexiscope("export", "fit", "--source", "f.py", *size)
    assert (tmp_path / "f.py").read_text().strip() == explained["source"].strip()
    (tmp_path / "p.txt").write_text(chosen["program"])
    by_file = lexiscope("predict", "fit", table, "--program", "p.txt", "--json").json
    assert lexiscope("predict", "fit", table, *size, "--json").json == by_file
    lexiscope("explain", "fit", "--size", "9999").assert_refused("no program of size 9999", str(chosen["size"]))
    lexiscope("explain", "p.txt").assert_refused("--scenario")
    assert lexiscope("resume", "fit").out.count(summary["best"]["program"]) == 1


def test_a_formula_has_no_noise_and_no_ambiguous_name():
    formula = sympy.Float(0.0640999999999998) * sympy.Symbol("speed (m/s)") ** 2
    assert (text_of(formula), text_of(sympy.Float(298.5))) == ("0.0641*`speed (m/s)`**2", "298.5")
    assert latex_of(formula).startswith("0.0641\\,")
