import gzip
import json
import pickle
import shutil
from concurrent.futures import Future
from contextlib import suppress

import pytest

from lexiscope.scenarios import InputError, Run, load
from lexiscope.scenarios.formats.tables import csv_text, read_table
from lexiscope.scenarios.records.study_folder import series_path, study_row
from lexiscope.scenarios.reports.report import make_report
from lexiscope.scenarios.studies.counts import counts_of
from lexiscope.scenarios.studies.loading import load_study
from lexiscope.scenarios.studies.writer import writing
from tests.scenarios.records.test_damage import Trap
from tests.scenarios.studies.helpers import SMALL, here, rows_of, run_here, write_study

EFFORT = {"effort.first_budget": 240, "effort.cheapest": 0.5, "replicates": 6, "stop.generations": 400}


@pytest.fixture
def path(tmp_path):
    return write_study(tmp_path)


def counting(jobs):
    def submit(job):
        jobs.append(job)
        return here(job)

    return submit


def test_a_row_describes_the_run_of_its_seed(path, tmp_path):
    run_here(path, tmp_path / "out", {"replicates": 5})
    rows = rows_of(tmp_path / "out")
    assert {row["solved"] for row in rows} == {"True", "False"}
    assert len({row["fingerprint"] for row in rows}) == 10
    conditions = {condition.name: condition for condition in load_study(path).conditions}
    for row in rows:
        *_, last = conditions[row["condition"]].trial.scenario.run(int(row["seed"]), threads=1)
        assert (row["fingerprint"], row["evaluations"]) == (last.fingerprint, str(last.evaluations.charged))
        assert row["generation"] == (str(last.number) if last.solution else "")
        assert bool(row["phenotypic_diversity"]) == bool(last.solution)
        assert float(row["mean_size"]) == last.sizes.mean()
    assert [rows[-1][key] for key in ("problem", "sampling", "rate", "sampling.rate")] == [
        *("double", "down-sampled", "0.25", "25%")
    ]
    (series,) = (tmp_path / "out").glob("conditions/standard-*/1.csv.gz")
    assert len(gzip.decompress(series.read_bytes()).splitlines()) == int(rows[0]["last_generation"]) + 2


def test_extending_runs_only_what_is_new(path, tmp_path):
    run_here(path, tmp_path / "whole", {"replicates": 4})
    run_here(path, tmp_path / "grown", {"replicates": 2}, ["down-sampled"])
    jobs = []
    run_here(path, tmp_path / "grown", {"replicates": 4}, submit=counting(jobs))
    run_here(path, tmp_path / "grown", {"replicates": 1}, submit=counting(jobs))
    assert len(jobs) == 6
    assert rows_of(tmp_path / "grown") == rows_of(tmp_path / "whole")


def test_a_stop_or_a_line_cut_short_loses_nothing_else(path, tmp_path):
    run_here(path, tmp_path / "whole")
    assert not run_here(path, tmp_path / "cut", go_on=lambda progress: progress.done < 3).finished
    journal = tmp_path / "cut/finished.jsonl"
    journal.write_bytes(journal.read_bytes()[:-20])
    progress = run_here(path, tmp_path / "cut")
    assert (progress.found, progress.done, progress.finished) == (3, 6, True)
    assert rows_of(tmp_path / "cut") == rows_of(tmp_path / "whole")


@pytest.mark.parametrize(
    ("overrides", "kept"),
    [
        ({}, None),
        (EFFORT, 0.4),
        pytest.param({}, 0, marks=pytest.mark.slow),
        pytest.param(EFFORT, None, marks=pytest.mark.slow),
    ],
    ids=["deleted", "cut-effort", "emptied", "deleted-effort"],
)
def test_rows_that_the_journal_lost_come_back_from_the_table(path, tmp_path, overrides, kept):
    out, jobs = tmp_path / "out", []
    run_here(path, out, overrides)
    journal, table, last = out / "finished.jsonl", (out / "runs.csv").read_bytes(), study_row(f"{out}@6").values
    success = make_report(out).tables()["success"]
    text = journal.read_bytes()
    journal.unlink() if kept is None else journal.write_bytes(text[: int(kept * len(text))])
    assert study_row(f"{out}@6").values == pytest.approx(last, rel=1e-6)
    assert make_report(out).tables()["success"].equals(success)
    run_here(path, out, overrides, ["standard"], submit=counting(jobs))
    assert not jobs and (out / "runs.csv").read_bytes() == table
    (out / "runs.csv").unlink()
    run_here(path, out, overrides, submit=counting(jobs))
    assert not jobs and (out / "runs.csv").read_bytes() == table


def test_a_table_saved_by_a_spreadsheet_serves_and_a_spoilt_one_is_kept(path, tmp_path):
    out, table = tmp_path / "out", tmp_path / "out/runs.csv"
    run_here(path, out)
    rows, text = rows_of(out), table.read_text()
    table.write_text(text.replace("False", "perhaps"))
    assert run_here(path, out).found == 6
    (out / "finished.jsonl").unlink()
    table.write_text(text.replace("False", "perhaps"))
    with pytest.raises(InputError, match=r"runs\.csv: line \d.*perhaps"):
        run_here(path, out)
    assert "perhaps" in table.read_text()
    table.write_text(text.replace(",", ";").replace("False", "FALSE") + "my notes\n", "utf-8-sig", newline="\r\n")
    assert run_here(path, out).found == 6 and rows_of(out) == rows


def test_a_failure_is_reported_and_tried_again_next_time(path, tmp_path):
    jobs = []

    def flaky(job):
        jobs.append(job)
        if len(jobs) != 2:
            return here(job)
        lost = Future()
        lost.set_exception(OSError("gone"))
        return lost

    progress = run_here(path, tmp_path / "out", submit=flaky)
    assert progress.failures == [("down-sampled 25%", 1, jobs[1].seed, "OSError: gone")]
    assert len(rows_of(tmp_path / "out")) == 5
    assert not run_here(path, tmp_path / "out", submit=flaky).failures
    assert (len(jobs), len(rows_of(tmp_path / "out"))) == (7, 6)


@pytest.mark.parametrize(
    ("overrides", "message"),
    [({"seed": 2}, "seed is 1, not 2"), ({"population": 21}, "in standard, population is 20, not 21")],
)
def test_another_study_is_refused_and_nothing_changes(path, tmp_path, overrides, message):
    out = tmp_path / "out"
    run_here(path, out, {"replicates": 1})
    before = {file: file.read_bytes() for file in out.rglob("[!.]*") if file.is_file()}
    with pytest.raises(InputError, match=message):
        run_here(path, out, overrides)
    assert {file: file.read_bytes() for file in out.rglob("[!.]*") if file.is_file()} == before


def test_changed_cases_or_streams_make_another_study(path, tmp_path):
    out = tmp_path / "out"
    run_here(path, out, {"replicates": 1})
    run_here(path, out, {"replicates": 1, "title": "Only the wording"})
    (tmp_path / "double.csv").write_text((tmp_path / "double.csv").read_text().replace("1,4", "1,5"))
    with pytest.raises(InputError, match=r"problem\.(training|validation) is"):
        run_here(path, out)
    (out / "study.json").write_text(json.dumps(json.loads((out / "study.json").read_text()) | {"stream_version": 0}))
    with pytest.raises(InputError, match="stream version is 0"):
        run_here(path, out)
    with pytest.raises(InputError, match="other random streams"):
        study_row(f"{out}@1").scenario()


def test_a_folder_from_before_a_key_existed_goes_on(path, tmp_path):
    out = tmp_path / "out"
    run_here(path, out, {"replicates": 1})
    (scenario,) = out.glob("conditions/standard-*/scenario.toml")
    scenario.write_text(scenario.read_text().replace("probe_every = 100\n", ""))
    manifest = json.loads((out / "study.json").read_text())
    manifest["conditions"]["standard"]["settings_hash"] = "of fewer keys"
    (out / "study.json").write_text(json.dumps(manifest))
    assert run_here(path, out, {"replicates": 2}).found == 2


def test_a_second_writer_and_a_folder_of_other_work_are_refused(path, tmp_path):
    with writing(load_study(path), tmp_path / "out"), pytest.raises(InputError, match="another process"):
        run_here(path, tmp_path / "out")
    (tmp_path / "runs.csv").write_text("mine")
    with pytest.raises(InputError, match="other results"):
        run_here(path, tmp_path)
    assert (tmp_path / "runs.csv").read_text() == "mine"


@pytest.mark.parametrize(
    ("name", "text"),
    [("study.json", "[]"), ("study.json", '{"format_version": 1}'), ("finished.jsonl", '{"condition": "standard"}\n')],
)
def test_damage_names_the_file(path, tmp_path, name, text):
    run_here(path, tmp_path / "out", {"replicates": 1})
    (tmp_path / "out" / name).write_text(text)
    with pytest.raises(InputError, match=name):
        run_here(path, tmp_path / "out")


@pytest.mark.parametrize("overrides", [{}, EFFORT], ids=["plain", "effort"])
def test_every_row_opens_from_the_moved_folder_alone(path, tmp_path, overrides):
    run_here(path, tmp_path / "out", overrides)
    folder = shutil.move(tmp_path / "out", tmp_path / "sent@home")
    (tmp_path / "double.csv").unlink()
    for number, row in enumerate(rows_of(folder), 1):
        found = study_row(f"{folder}@{number}")
        assert found == study_row(f"{folder}@{row['seed']}") == study_row(folder, {"seed": int(row["seed"])})
        *_, last = load(*found.scenario()).run(threads=1)
        assert last.fingerprint == row["fingerprint"]
    assert study_row("median-standard") is None
    with pytest.raises(InputError, match="@N"):
        study_row(f"{folder}@99")


def test_rounds_find_the_cheapest_runs_and_censor_the_rest(path, tmp_path):
    run_here(path, tmp_path / "rounds", EFFORT)
    run_here(path, tmp_path / "whole", {"replicates": 6, "stop.generations": 400})
    rounds, whole = rows_of(tmp_path / "rounds"), rows_of(tmp_path / "whole")
    assert {int(row["budget"]) for row in rounds if row["budget"]} - {240}
    for first in (0, 6):
        costs = sorted(int(row["evaluations"]) for row in whole[first : first + 6] if row["solved"] == "True")
        budget = next(240 * 2**doublings for doublings in range(20) if 240 * 2**doublings >= costs[2])
        for ours, theirs in zip(rounds[first : first + 6], whole[first : first + 6], strict=True):
            if int(theirs["evaluations"]) <= budget:
                assert ours == theirs
            else:
                assert (ours["solved"], ours["budget"]) == ("False", str(budget))


@pytest.mark.slow
def test_rounds_give_the_same_rows_when_interrupted(path, tmp_path):
    run_here(path, tmp_path / "straight", EFFORT)
    for _ in range(30):
        turns = iter(range(15))
        run_here(path, tmp_path / "broken", EFFORT, go_on=lambda _, turns=turns: next(turns, None) is not None)
    assert rows_of(tmp_path / "broken") == rows_of(tmp_path / "straight")


def test_names_stay_text_and_stay_inside_the_folder(tmp_path):
    path = write_study(
        tmp_path, SMALL.replace('"standard"', '"=1+1"').replace('name = "down-sampled"', 'name = "../.."')
    )
    run_here(path, tmp_path / "out", {"replicates": 1})
    assert [row["condition"] for row in rows_of(tmp_path / "out")] == ["'=1+1", "../.. 25%"]
    assert len(list(tmp_path.glob("out/conditions/*/scenario.toml"))) == 2


def test_opening_somebody_s_study_runs_none_of_their_code(path, tmp_path, monkeypatch):
    out, sprung = tmp_path / "out", tmp_path / "sprung"
    run_here(path, out, {"replicates": 1})
    (scenario,) = out.glob("conditions/standard-*/scenario.toml")
    for folder in (out, scenario.parent):
        (folder / "theirs.py").write_text(f"open({str(sprung)!r}, 'w')")
        monkeypatch.syspath_prepend(folder)
    scenario.write_text(scenario.read_text().replace('"lexicase"', '"theirs"'))
    with pytest.raises(InputError, match="unknown method 'theirs'"):
        load(f"{out}@1")
    manifest = json.loads((out / "study.json").read_text())
    manifest["conditions"]["standard"]["plugins"] = {"selection.method": {"name": "theirs", "source_hash": "0"}}
    (out / "study.json").write_text(json.dumps(manifest))
    with pytest.raises(InputError, match="'theirs' is not loaded"):
        load(f"{out}@1")
    assert len(make_report(out).tables()["conditions"]) == 2
    series_path(out, "standard", 1).write_bytes(gzip.compress(pickle.dumps(Trap(sprung))))
    with suppress(InputError):
        make_report(out)
    assert not sprung.exists()


@pytest.mark.parametrize("study", ["small", "median-down-sampled"])
def test_a_row_has_the_program_that_its_run_ends_with(path, tmp_path, study):
    out, study = tmp_path / "out", path if study == "small" else study
    small = {"replicates": 2, "population": 20, "stop.generations": 3, "measures.every": 0}
    programs = [row["program"] for row in run_here(study, out, small).rows]
    assert [row["program"] for row in rows_of(out)] == programs
    summary = Run(load(*study_row(f"{out}@2").scenario()), threads=1).finish()
    assert programs[1] == summary["simplified"]["program"] != summary["best"]["program"]
    (out / "finished.jsonl").unlink()
    assert [row["program"] for row in run_here(study, out, small, submit=pytest.fail).rows] == programs
    assert not make_report(out).source.unused


def test_rows_without_programs_stay_so_and_are_not_counted_as_failures(path, tmp_path):
    out = tmp_path / "out"
    (tmp_path / "double.csv").write_text("input1,output1\n" + "".join(f"{x},{x}\n" for x in range(1, 9)))
    rows = run_here(path, out, {"replicates": 2}, ["standard"]).rows
    assert counts_of(rows)["standard"].generalised_simplified == sum(row["solved"] for row in rows) > 0
    old = [{name: row[name] for name in row if name not in ("program", "generalised_simplified")} for row in rows]
    (out / "finished.jsonl").write_text("".join(json.dumps(row) + "\n" for row in old))
    extended = run_here(path, out, {"replicates": 3}, ["standard"]).rows
    assert [bool(row["program"]) for row in rows_of(out)] == [False, False, True]
    assert counts_of(extended)["standard"].generalised_simplified is None


def test_a_table_of_long_programs_is_read(tmp_path):
    program = "Add 1 2 3\n" * 7000 + "Sub 1 2 3"
    rows = [["condition", "solved", "program"], *[["a", "True", program]] * 20]
    (tmp_path / "runs.csv").write_text(csv_text(rows))
    assert read_table(tmp_path / "runs.csv").rows == list(map(tuple, rows))


def test_a_condition_with_no_run_yet_keeps_its_problem_and_varied_keys(tmp_path):
    (tmp_path / "data.csv").write_text("x,y\n1,2\n2,4\n")
    (path := tmp_path / "rate-0.1.toml").write_text(
        'scenario = "data.csv"\nreplicates = 1\nset.stop.generations = 0\nvary.population = [2, 3]\n'
    )
    run_here(path, out := tmp_path / "out")
    first = rows_of(out)
    for name in ("finished.jsonl", "runs.csv"):
        (out / name).unlink()
    run_here(out, out)
    told = [[(it["experiment"], it["problem"], it["population"]) for it in rows] for rows in (first, rows_of(out))]
    assert told == [[("rate-0.1", "data", "2"), ("rate-0.1", "data", "3")]] * 2
