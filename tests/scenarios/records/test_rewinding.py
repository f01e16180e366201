"""Opening a record, and going back in it."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from lexiscope.engine.evolution import Evolution
from lexiscope.scenarios import InputError, Run, load
from lexiscope.scenarios.records import writer
from lexiscope.scenarios.records.checkpoints import contents
from lexiscope.scenarios.records.places import app_runs_folder, recent_runs
from lexiscope.scenarios.runs.ancestry import ancestors
from lexiscope.scenarios.runs.replay import replay

RUNS = [
    ("median-cohort", {}),
    ("change-simp-1", {"sampling.scheme": "informed", "sampling.probe_every": 7}),
    ("grade-down-sampled", {"program.language": "push"}),
    ("median-cohort", {"sampling.scheme": "ancestor-based", "selection.method": "dalex"}),
]


def assert_same(frame, expected):
    np.testing.assert_equal(contents(frame)[0], contents(expected)[0])
    assert (frame.figures, frame.losses, frame.stopped) == (expected.figures, expected.losses, expected.stopped)
    assert frame.generation.evaluations == expected.generation.evaluations


@pytest.mark.parametrize(("name", "overrides"), RUNS)
def test_any_generation_comes_back_as_it_was(recorded, name, overrides):
    folder, frames = recorded(name, overrides)
    for number in (12, 9, 3, 10, 0, 5, 6):
        assert_same(Run.open(folder).frame_at(number), frames[number])
    with pytest.raises(InputError, match="no generation 13"):
        Run.open(folder).frame_at(13)


def test_opening_recomputes_and_writes_nothing(recorded, monkeypatch):
    folder, frames = recorded()
    before = {path: path.stat().st_mtime_ns for path in folder.rglob("*")}
    monkeypatch.setattr(Evolution, "step", None)
    monkeypatch.setattr("lexiscope.engine.evaluation.Evaluator.errors", None)
    with Run.open(folder) as run:
        assert run.stored_generations == [4, 9, 12] and run.finished
        assert_same(run.frame_at(9), frames[9])
        assert run.summary()["fingerprint"] == frames[12].generation.fingerprint
    assert before == {path: path.stat().st_mtime_ns for path in folder.rglob("*")}


def test_a_rebuild_reports_progress_and_can_be_cancelled(recorded):
    run, seen = Run.open(recorded()[0]), []
    with pytest.raises(ZeroDivisionError):
        run.frame_at(8, lambda done, total: seen.append((done, total)) or 1 / (2 - done))
    assert seen == [(0, 4), (1, 4), (2, 4)] and run.frame_at(8).generation.number == 8


def test_another_stream_version_shows_what_it_stores(recorded):
    folder, frames = recorded()
    manifest = json.loads((folder / "run.json").read_text())
    (folder / "run.json").write_text(json.dumps(manifest | {"stream_version": 0}))
    run = Run.open(folder)
    assert len(run.series) == 13 and run.finished and run.frame_at(4).figures == frames[4].figures
    for recompute in (lambda: run.frame_at(5), lambda: replay(run), lambda: run.fork(run.latest, {})):
        with pytest.raises(InputError, match="stream version 0"):
            recompute()
    (folder / "run.json").write_text(json.dumps(manifest | {"format_version": 99}))
    with pytest.raises(InputError, match="format 99; upgrade"):
        Run.open(folder)


def test_a_record_of_format_1_opens_whole():
    run = Run.open(Path(__file__).parent / "format-1")
    assert (len(run.series), run.stored_generations, len(run.scenario.problem.validation)) == (7, [3, 6], 2)
    assert run.scenario.problem.labels == ("even", "odd") and run.first_generation == 3
    assert run.frame_at(3).tree.changes == run.series.figures(3)["mrca_changes"]
    best = run.summary()["best"]
    assert best["program"] in [run.scenario.language.text(run.latest.generation.programs[row]) for row in range(12)]
    assert run.cannot_recompute or replay(run) is None


def test_ancestors_follow_first_parents_back_to_the_start(recorded):
    folder, frames = recorded("change-simp-1")
    run, index, expected = Run.open(folder), 17, []
    for child, frame in zip(frames[11:0:-1], frames[10::-1], strict=True):
        index = child.generation.brood.parents[index, 0]
        expected.append((frame.generation.number, index, frame.generation.programs[index].tolist()))
    assert [
        (it.generation, it.index, it.program.tolist()) for it in ancestors(run.timeline, run.frame_at(11), 17)
    ] == expected


def test_a_fork_shares_its_past_and_replays_alone(recorded, tmp_path):
    folder, frames = recorded()
    source = Run.open(folder)
    assert source.fork(source.frame_at(6), {}).finish()["fingerprint"] == frames[12].generation.fingerprint
    changes = {"selection.method": "tournament", "sampling.scheme": "all", "population": 45, "seed": 9}
    summary = source.fork(source.frame_at(6), changes, tmp_path / "fork").finish()
    shutil.rmtree(folder)
    fork = Run.open(tmp_path / "fork")
    assert fork.series.fingerprints[:7] == [frame.generation.fingerprint for frame in frames[:7]]
    assert summary["fingerprint"] != frames[12].generation.fingerprint and len(fork.latest.generation.programs) == 45
    assert fork.record.manifest["fork"]["changed"] == changes
    for number in (6, 7):
        generation = fork.frame_at(number).generation
        traces = [fork.trace(generation, event) for event in range(30)]
        assert all(trace.winner in trace.finalists for trace in traces)
    assert [it.generation for it in ancestors(fork.timeline, fork.latest, 0)] == [11, 10, 9, 8, 7, 6]
    assert replay(fork) is None


@pytest.mark.parametrize("change", [{"problem.name": "grade"}, {"program.language": "push"}, {"program.max_size": 9}])
def test_a_fork_keeps_the_problem_and_the_language(recorded, change):
    run = Run.open(recorded()[0])
    with pytest.raises(InputError, match=next(iter(change))):
        run.fork(run.latest, change)


def test_a_record_holds_the_user_s_cases(recorded, tmp_path):
    (tmp_path / "own.csv").write_text("n,kind\n" + "".join(f"{n},{['=1+1', 'b c'][n % 2]}\n" for n in range(60)))
    folder, _ = recorded(tmp_path / "own.csv")
    (tmp_path / "own.csv").unlink()
    assert str(tmp_path) not in (folder / "scenario.toml").read_text()
    run = Run.open(folder.rename(tmp_path / "moved"))
    assert (len(run.scenario.problem.validation), replay(run)) == (12, None)


def test_checkpoints_are_thinned_evenly(recorded, monkeypatch):
    monkeypatch.setattr(writer, "MOST_CHECKPOINTS", 6)
    stored = Run.open(recorded(overrides={"stop.generations": 100, "measures.every": 0})[0]).stored_generations
    assert len(stored) == 6 and stored[-1] == 100 and np.diff(stored).max() <= 40


def test_recent_runs_pass_over_damaged_ones(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("whole", "damaged"):
        Run(
            load("median-cohort", {"population": 10, "stop.generations": 1, "title": name}), app_runs_folder() / name
        ).finish()
    (app_runs_folder() / "damaged" / "run.json").write_text("{")
    assert [(run.title, run.generation, run.finished) for run in recent_runs()] == [("whole", 1, True)]
