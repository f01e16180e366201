"""The Study screen."""

import asyncio
import json
import os
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest
from scipy import stats

from lexiscope.scenarios.records.study_folder import read_manifest, read_rows
from lexiscope.scenarios.reports.report import make_report
from lexiscope.scenarios.studies.loading import load_study
from lexiscope.scenarios.studies.replicates import run_job
from lexiscope.scenarios.studies.runner import progress_of, run_study
from lexiscope.scenarios.studies.standings import standings

from .conftest import drive, press, screen_text, settle

STUDY = """
title = "[b]Size[/]"
replicates = 50
scenario = "double.csv"
set = { stop.generations = 2, measures.every = 0, program.language = "push", simplification.final_steps = 0 }
vary.population = [2, 200]
"""
FOLDER = Path("studies/mine")


@contextmanager
def thread_pool(jobs=1, quiet=False, run=run_job):
    with ThreadPoolExecutor(1) as pool:
        yield lambda job: pool.submit(run, job)
        pool.shutdown(cancel_futures=True)


@pytest.fixture(autouse=True)
def study_file():
    Path("double.csv").write_text("input1,output1\n" + "".join(f"{x},{2 * x}\n" for x in range(10)))
    Path("mine.toml").write_text(STUDY)


@pytest.fixture
def no_processes(monkeypatch):
    monkeypatch.setattr("lexiscope.tui.sessions.study.local_pool", thread_pool)


def rows_in(folder):
    rows = read_rows(Path(folder), read_manifest(Path(folder)))
    return {key: row | {"seconds": 0} for key, row in rows.items()}


def headless(source, overrides, out="headless"):
    study = load_study(source, overrides)
    with thread_pool() as submit:
        return study, run_study(study, out, submit).rows


async def until(condition):
    async with asyncio.timeout(120):
        while not condition():
            await asyncio.sleep(0.02)


def test_a_study_is_sized_paused_resumed_and_opened_as_the_command_makes_it(monkeypatch):
    allowed = threading.Semaphore(2)

    def held_back(job):
        return run_job(job) if allowed.acquire(timeout=120) else "never allowed"

    monkeypatch.setattr("lexiscope.tui.sessions.study.local_pool", lambda *_, **__: thread_pool(run=held_back))

    async def script(pilot):
        app, session = pilot.app, pilot.app.screen.session
        assert "2 conditions × 50 replicates = 100 runs of 2 to 200 programs" in screen_text(app)
        await press(pilot, "r", "3", "enter")
        assert "0 of 6 runs" in screen_text(app) and "[b]Size[/]" in screen_text(app) and not FOLDER.exists()
        await pilot.press("space")
        await until(lambda: "2 of 6 runs, about" in screen_text(app))
        assert screen_text(app).count("1/3") == 2
        await pilot.press("space")
        await until(lambda: (FOLDER / "runs.csv").exists())
        allowed.release(99)
        await settle(pilot)
        assert "paused" in screen_text(app) and len(rows_in(FOLDER)) == 2
        await press(pilot, "space", "down")
        text = screen_text(app)
        await press(pilot, "enter", "down", "enter", "space")
        fingerprint = app.screen.session.frame.generation.fingerprint
        await press(pilot, "escape")
        assert app.screen.session is session
        return text, fingerprint

    text, fingerprint = drive(script, "mine.toml")
    _, rows = headless("mine.toml", {"replicates": 3})
    assert rows_in(FOLDER) == rows_in("headless") and fingerprint == rows[4]["fingerprint"]
    assert (FOLDER / "study.json").read_text() == Path("headless/study.json").read_text()
    for own in (rows[:3], rows[3:]):
        count = sum(row["solved"] and row["generalised"] for row in own)
        low, high = stats.binomtest(count, 3).proportion_ci(method="wilson")
        (line,) = (line for line in text.splitlines() if f"{own[0]['condition']} " in line and "3/3" in line)
        assert f"{count} = {count / 3:.0%}" in line and f"to {high:.0%}" in line and f"{low * 100:.0f}" in line


def test_a_folder_with_another_study_is_left_alone_and_another_can_be_chosen(no_processes):
    headless("mine.toml", {"replicates": 1, "seed": 7}, FOLDER)
    before = rows_in(FOLDER)

    async def script(pilot):
        assert "holds another study" in screen_text(pilot.app)
        await press(pilot, "space", "f", "x", "enter", "space")
        assert "2 of 2 runs" in screen_text(pilot.app)

    drive(script, "mine.toml", {"replicates": 1})
    assert rows_in(FOLDER) == before and len(rows_in("x")) == 2


@pytest.mark.parametrize(
    ("source", "overrides", "table", "where"),
    [
        ("koza-quartic", {"population": 5, "stop.generations": 0}, "fit", "measure == 'validation_r2'"),
        ("mine.toml", {"effort.first_budget": 2000, "population": 200, "stop.generations": 9}, "effort", "runs > 0"),
    ],
)
@pytest.mark.slow
def test_medians_and_their_intervals_are_the_reports(source, overrides, table, where):
    study, rows = headless(source, overrides | {"replicates": 16})
    (ours,), (theirs,) = standings(study, rows), make_report("headless").tables()[table].query(where).itertuples()
    assert (ours.value, ours.low, ours.high) == pytest.approx((theirs.median, theirs.median_low, theirs.median_high))
    assert progress_of(study, rows_in("headless")).finished and not progress_of(study, {}).done


@pytest.mark.slow
def test_a_specialist_study_opens_its_rows_in_the_lab(no_processes):
    Path("lone.toml").write_text('kind = "specialists"\nreplicates = 6\nset.cases = 10\nvary.pass_rate = [0.5, 1]')

    async def script(pilot):
        await press(pilot, "space")
        assert "6/6" in screen_text(pilot.app) and "survival, cohort" in screen_text(pilot.app)
        await press(pilot, "enter", "enter")
        return type(pilot.app.screen).__name__

    assert drive(script, "lone.toml") == "LabScreen"


@pytest.mark.slow
def test_real_workers_write_the_runs_and_the_report_and_none_outlives_the_app():
    def workers():
        return [it for it in psutil.Process(os.getpid()).children() if "LokyProcess" in " ".join(it.cmdline())]

    async def script(pilot):
        await pilot.press("space")
        await until(lambda: pilot.app.screen.session.progress.done >= 2)
        await pilot.press("w")
        await until(lambda: "report.html" in screen_text(pilot.app))
        assert workers()
        await pilot.press("q")

    drive(script, "mine.toml", {"replicates": 50_000})
    assert not workers() and (FOLDER / "report/report.html").exists()
    journal = [json.loads(line) for line in (FOLDER / "finished.jsonl").read_text().splitlines()]
    assert (FOLDER / "runs.csv").read_text().count("\n") == len(journal) + 1 > 2
