from dataclasses import replace

import numpy as np
import pytest

from lexiscope.engine.functions import Function
from lexiscope.engine.selection import methods
from lexiscope.scenarios import Run, load
from lexiscope.scenarios.inspection.selections import Candidates, Replay
from lexiscope.tui.screens import selection
from lexiscope.tui.themes import inks_of
from lexiscope.tui.widgets.population import HeatMap
from lexiscope.tui.widgets.selection import OrderTable
from tests.tui.conftest import PUSH, drive

from .helpers import after, found_with, words


def replays(overrides):
    run = Run(load("change-no-simp", overrides), threads=1)
    generation = run.advance().generation
    candidates = Candidates.of(run, generation)
    return [Replay(candidates, event, run.trace(generation, event)) for event in range(len(generation.selections))]


def test_the_verdict_says_how_a_specialist_beat_a_better_total(monkeypatch):
    overrides = found_with(monkeypatch, ["5"] * 20 + ["0"]) | {"measures.rare_share": 0.05}
    verdicts = {each.trace.winner: each.verdict() for seed in (1, 2, 3) for each in replays(overrides | {"seed": seed})}
    assert "It is a specialist: 20 of 21 have a lower total error" in verdicts[20] and "program 0, with" in verdicts[20]
    assert "a draw among the 20 left. No program has a lower total error" in verdicts[min(verdicts)]


@pytest.mark.parametrize(
    ("overrides", "reason"),
    [
        ({"selection.method": "tournament"}, "in its tournament"),
        ({"selection.method": "epsilon"}, "near enough to the best"),
        ({"selection.method": "batch", "sampling": {"scheme": "cohort", "rate": 0.5}}, "among the best on cases"),
        ({"selection.method": "dalex"}, "under this selection's weights ("),
        ({"selection.method": "plexicase"}, "was drawn, at a chance of"),
        ({"sampling.scheme": "individual"}, "partly estimates"),
        ({"population": 1}, "had no rival"),
    ],
)
def test_every_method_has_its_reason_and_ends_with_the_real_parent(overrides, reason):
    for replay in replays({"population": 16, "program.max_size": 30} | overrides)[:4]:
        assert reason in replay.verdict()
        assert replay.trace.winner in replay.candidates.generation.offspring.parents[replay.child]
        assert all(replay.trace.winner in replay.cut(row)[1] for row in range(len(replay.trace.steps) + 2))


def test_a_method_that_is_neither_lexicase_nor_a_tournament_has_no_steps_to_replay(monkeypatch):
    replay = replays({"population": 4})[0]
    monkeypatch.setitem(methods.METHODS, "roulette", methods.MethodEntry(lambda *arguments: None))
    own = Function.of(lambda errors, count, rng: [0] * count, "selection.method", 3, "own")
    for method in (methods.Method("roulette"), methods.Method("own", function=own)):
        verdict = replace(replay, candidates=replace(replay.candidates, method=method)).verdict()
        assert f"the method {method.name}, which has no steps to replay" in verdict


@pytest.mark.slow
def test_why_goes_back_from_parent_to_parent(monkeypatch):
    monkeypatch.setattr(selection, "_SECONDS_A_STEP", 0.001)
    overrides = PUSH[1] | {"stop.generations": 3, "program.max_size": 60}
    generations = list(load(PUSH[0], overrides).run(threads=1))

    async def script(pilot):
        app = pilot.app
        assert "generation 0 has no parents" in await after(pilot, "w")
        assert "now the best" in await after(pilot, "space")
        child = generations[3].errors.sum(axis=1).argmin()
        for number in (3, 2, 1):
            parent = generations[number].brood.parents[child, 0]
            text = await after(pilot, *"w" * (number < 3))
            assert f"generation {number - 1} chose a parent for program {child}" in text
            assert f"Why program {parent}?" in text
            child = parent
        await pilot.press("r")
        order = app.screen.query_one(OrderTable)
        while order.cursor < order.row_count - 1:
            await pilot.pause()
        assert f"Winner: program {parent}" in await after(pilot)
        event = app.screen.replay.event
        assert f"Selection {event + 2} of" in await after(pilot, "full_stop")
        assert "It is a specialist" in words(await after(pilot, "s"))
        assert np.isin(app.screen.replay.trace.winner, app.screen.replay.candidates.specialists)
        assert "in generation 1 chose" in await after(pilot, "b")

    drive(script, PUSH[0], overrides)


def test_a_record_rebuilds_the_generation_before_its_last(tmp_path):
    run = Run(load("median-cohort", {"population": 30, "stop.generations": 3}), tmp_path / "run", threads=1)
    run.finish()
    parent = run.latest.generation.brood.parents[run.latest.errors.sum(axis=1).argmin(), 0]

    async def script(pilot):
        text = await after(pilot, "w")
        assert f"Why program {parent}?" in text and "has 10 of 100 cases" in text
        assert f"Program {parent} of generation 2" in await after(pilot, "i")

    drive(script, str(tmp_path / "run"))


def test_dalex_s_account_has_the_weights_that_chose_the_winner():
    for replay in replays({"population": 30, "selection": {"method": "dalex", "pressure": 2}})[:10]:
        (step,), errors = replay.trace.steps, replay.candidates.generation.errors
        assert step.errors == pytest.approx(errors[:, step.columns] @ replay.trace.weights)
        assert step.errors[replay.trace.winner] == step.errors.min()


def test_estimates_are_marked_in_a_selection_and_left_out_of_the_matrix():
    async def script(pilot):
        selecting = await after(pilot, "w")
        await after(pilot, "escape")
        await after(pilot, "p")
        matrix = pilot.app.screen.query_one(HeatMap)
        return selecting, "".join(part.text for part in matrix.cells(0, inks_of(pilot.app))[2])

    overrides = {"population": 20, "sampling": {"scheme": "individual", "rate": 0.05}}
    selecting, row = drive(script, "median-standard", overrides, (120, 36))
    assert "≈1" in selecting and len(row.replace(" ", "")) == 5


def test_cohorts_are_numbered_from_0_as_in_the_phases():
    async def script(pilot):
        return await after(pilot, "w"), pilot.app.screen.replay.trace.group

    text, group = drive(script, "median-cohort", {"population": 20})
    assert f"cohort {group} has" in text
