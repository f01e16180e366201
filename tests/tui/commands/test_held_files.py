"""Work goes on while a spreadsheet on Windows keeps a file from being written."""

from contextlib import nullcontext
from pathlib import Path

import pytest

from lexiscope.scenarios import Run
from lexiscope.scenarios.studies import pools
from tests.scenarios.studies.helpers import here, rows_of, write_study

RUN = ["run", "median-cohort", "--set", "population=40", "--set", "stop.generations=3", "--out", "run"]


@pytest.fixture
def held(monkeypatch):
    """The names of the files that can be neither replaced nor added to."""
    names, replace, opened = set(), Path.replace, Path.open

    def unless_held(path, refusable=True):
        if refusable and path.name in names and path.exists():
            raise PermissionError(13, "Access is denied")
        return path

    monkeypatch.setattr(Path, "replace", lambda path, target: replace(path, unless_held(target)))
    monkeypatch.setattr(
        Path, "open", lambda path, mode="r", *rest, **more: opened(unless_held(path, "a" in mode), mode, *rest, **more)
    )
    return names


@pytest.mark.parametrize("name", ["runs.csv", "finished.jsonl"])
def test_a_study_goes_on_and_names_the_stale_file(lexiscope, tmp_path, monkeypatch, held, name):
    jobs = []
    monkeypatch.setattr(pools, "local_pool", lambda _: nullcontext(lambda job: jobs.append(job) or here(job)))
    monkeypatch.setattr("lexiscope.scenarios.studies.runner._TABLE_SECONDS", 0)
    study = "study", write_study(tmp_path), "--out", "s", "--json", "--replicates"
    lexiscope(*study, 1)
    held.add(name)
    assert "out of date" not in lexiscope(*study, 1).err
    outcome = lexiscope(*study, 3)
    assert outcome.json["runs"] == 6 and f"{name} is out of date" in outcome.err
    held.clear()
    assert "out of date" not in lexiscope(*study, 3).err
    assert len(jobs) == len(rows_of(tmp_path / "s")) == len(Path("s/finished.jsonl").read_text().splitlines()) == 6


@pytest.mark.parametrize("name", ["run.json", "generations.csv"])
def test_a_run_goes_on_and_resume_completes_its_record(lexiscope, caplog, held, name):
    lexiscope(*RUN)
    held.add(name)
    summary = lexiscope("resume", "run", "--set", "stop.generations=8", "--json").json
    assert summary["generation"] == 8 and f"{name} is out of date" in caplog.text
    held.clear()
    assert lexiscope("resume", "run", "--json").json == summary
    assert lexiscope("replay", "run").status == 0 and '"generation": 8' in Path("run/run.json").read_text()


def test_a_file_that_is_freed_in_time_catches_up(lexiscope, caplog, held):
    lexiscope(*RUN)
    held.update(["run.json", "generations.csv"])
    run = Run.open("run", overrides={"stop.generations": 8})
    run.advance()
    held.clear()
    run.finish()
    assert len(Run.open("run").series) == 9 and "out of date" not in caplog.text
