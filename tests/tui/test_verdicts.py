"""Every summary says first whether a solution generalises."""

import pytest

from lexiscope.scenarios import Run, load
from lexiscope.scenarios.lessons.figures import Reading
from lexiscope.scenarios.records.places import app_runs_folder, recent_runs
from lexiscope.tui.commands.interruption import Interruption
from lexiscope.tui.commands.result import say_result

from .conftest import drive, screen_text
from .inspecting.helpers import ABSOLUTE_VALUE, absolute_value, after, found_with, words


@pytest.fixture
def solved_by(monkeypatch, tmp_path):
    """The source and the overrides of a run that this program solves in generation 0."""

    def make(program, validated=True):
        source, overrides = absolute_value(tmp_path)
        overrides = overrides if validated else {"problem.holdout": 0}
        overrides |= found_with(monkeypatch, [program] * 2) | {"program.genome": "tree"}
        return source, overrides | {"stop.on_solution": True, "stop.solution": "training"}

    return make


@pytest.mark.parametrize(
    ("program", "validated", "label", "found"),
    [
        ("(in1)", True, "✗ does not generalise", "a solution that does not generalise"),
        ("(in1)", False, "? untested", "an untested solution"),
        (ABSOLUTE_VALUE, True, "✓ generalises", "a solution that generalises"),
    ],
)
def test_every_summary_has_the_verdict(solved_by, capsys, program, validated, label, found):
    async def script(pilot):
        dashboard = screen_text(pilot.app)
        assert label in dashboard.splitlines()[0] and f"gen 0 {label}: program" in words(dashboard)
        assert (await after(pilot, "i")).splitlines()[1].startswith(f" {label}")
        assert (await after(pilot, "c", "enter")).count(label) == 2
        pilot.app.show()
        assert f"{label} · gen 0" in await after(pilot)

    source, overrides = solved_by(program, validated)
    drive(script, source, overrides)
    assert {run.verdict.label for run in recent_runs()} == {label}
    run = Run(load(source, overrides))
    say_result(run.finish(), run.scenario, Interruption(1), False)
    assert capsys.readouterr().out.lower().startswith(label[2:])
    assert Reading(run, run.latest)["outcome"] == f"found {found} in generation 0"


def test_a_simplified_form_that_fails_validation_is_pointed_out(solved_by, capsys):
    async def script(pilot):
        assert "✓ generalises, but not once simplified" in await after(pilot, "i")

    drive(script, *solved_by(ABSOLUTE_VALUE))
    run = Run(load(*solved_by(ABSOLUTE_VALUE)))
    say_result(run.finish(), run.scenario, Interruption(1), False)
    assert "simplified form fails validation" in capsys.readouterr().out.splitlines()[0]


def test_a_record_that_has_not_closed_claims_nothing(solved_by, monkeypatch):
    monkeypatch.setattr("lexiscope.scenarios.records.writer.SPACING_SECONDS", 0)
    with Run(load(*solved_by("(in1)")), app_runs_folder() / "open") as run:
        run.advance()
        assert recent_runs()[0].verdict.brief == "not checked"
        assert Run.open(run.out).verdict().brief == "does not generalise"
