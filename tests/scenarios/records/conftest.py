import pytest

from lexiscope.scenarios import Run, load
from lexiscope.scenarios.records.writer import RecordWriter

SMALL = {"population": 30, "stop.generations": 12, "stop.on_solution": False, "measures.every": 4}


@pytest.fixture
def regular_checkpoints(monkeypatch):
    """One every five generations, and not by the clock."""
    add = RecordWriter.add

    def add_and_save(writer, frame):
        writer._spacing = 0 if frame.generation.number % 5 == 4 else float("inf")
        add(writer, frame)

    monkeypatch.setattr(RecordWriter, "add", add_and_save)


@pytest.fixture
def recorded(tmp_path, regular_checkpoints):
    """Makes a record with checkpoints at 4, 9 and 12. Gives its folder and every frame."""

    def record(name="median-cohort", overrides=(), folder="run"):
        with Run(load(name, SMALL | dict(overrides)), tmp_path / folder, threads=1) as run:
            frames = [run.advance()]
            while not run.finished:
                frames.append(run.advance())
        return run.out, frames

    return record
