"""A write that fails says where, and how to go on."""

import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.scenarios.studies.helpers import write_study

resource = pytest.importorskip("resource")

RUN = ["run", "median-cohort", "--set", "population=40", "--set", "stop.generations=200", "--out"]


@pytest.fixture(autouse=True)
def no_bytecode(monkeypatch):
    """Under a size limit, Python would leave cut-off bytecode in its cache."""
    monkeypatch.setattr(sys, "dont_write_bytecode", True)


@contextmanager
def files_up_to(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def complaint(lexiscope, size, *arguments):
    with files_up_to(size):
        outcome = lexiscope(*arguments)
    assert outcome.status == 2
    return outcome.err.splitlines()[-1].removeprefix("lexiscope: ")


def test_a_run_names_its_folder_and_resume_if_that_can_work(lexiscope):
    whole = lexiscope(*RUN, "whole", "--json").json
    assert complaint(lexiscope, 10, *RUN, "my run") == "my run: cannot write: File too large"
    advice = "my run: cannot write: File too large; once that is mended: lexiscope resume 'my run'"
    assert complaint(lexiscope, 5000, *RUN, "my run") == advice
    assert complaint(lexiscope, 5000, "resume", "my run") == advice
    assert lexiscope("resume", "my run", "--json").json["fingerprint"] == whole["fingerprint"]


def test_export_names_the_file_and_keeps_the_old_one(lexiscope):
    lexiscope(*RUN, "run")
    Path("old.txt").write_text("mine")
    export = "export", "run", "--programs", "old.txt", "--overwrite"
    assert complaint(lexiscope, 100, *export) == "old.txt: cannot write: File too large"
    assert Path("old.txt").read_text() == "mine"


def test_a_study_and_a_report_name_their_folders(lexiscope, tmp_path, monkeypatch):
    monkeypatch.setattr("lexiscope.scenarios.reports.charts.MOST_CONDITIONS", 0)
    write_study(tmp_path)
    assert complaint(lexiscope, 10, "study", "small.toml", "--out", "s").startswith("s: cannot write: File too large; ")
    Path("runs.csv").write_text("condition,solved\na,True\n")
    assert lexiscope("report", "runs.csv").status == 0
    assert complaint(lexiscope, 10, "report", "runs.csv", "--out", "r") == "r: cannot write: File too large"
