"""Drives the app as a person does. Async tests are plain functions that call `drive`."""

import asyncio

import pytest

from lexiscope.tui.app import app_for

PUSH = "change-simp-1", {"population": 60}
LINEAR = "median-down-sampled", {"population": 60}


def is_working(app):
    """A file browser's loader waits for work as long as it is open."""
    workers = [worker for worker in app.workers if worker.group != "_loader"]
    return not all(worker.is_finished for worker in workers) or any(study.busy for study in app.studies)


async def settle(pilot):
    """Wait until the engine has nothing left to do and the screen shows that. A running run must end by itself."""
    app, seen = pilot.app, None
    while True:
        await pilot.pause(0)
        while is_working(app):
            await asyncio.sleep(0.005)
        while any(session.busy for session in app.sessions) or (app.race and app.race.running):
            await asyncio.sleep(0.005)
        if hasattr(app.screen, "poll"):
            app.screen.poll()
        await pilot.pause(0)
        state = app.screen, [(session, session.version) for session in app.sessions]
        if state == seen and not any(session.busy for session in app.sessions):
            await pilot.pause()
            # On a busy machine, a key may only now have bubbled up to its binding.
            if not is_working(app):
                return
        seen = state


async def press(pilot, *keys):
    """Press each key, and wait for what it starts."""
    for key in keys:
        await pilot.press(key)
        await settle(pilot)


def screen_text(app):
    """What the terminal shows."""
    return "\n".join(strip.text for strip in app.screen._compositor.render_strips())


def drive(script, what=None, overrides=None, size=(80, 24)):
    """Open the app as `lexiscope open WHAT` does, and return what `await script(pilot)` returns."""

    async def run():
        async with app_for(what, overrides or {}, 1).run_test(size=size) as pilot:
            await settle(pilot)
            return await script(pilot)

    return asyncio.run(run())


@pytest.fixture(autouse=True)
def brisk_pilot(monkeypatch):
    """The pilot naps several times a key. `settle` does the real waiting, so the naps can be short."""
    monkeypatch.setattr("textual._wait.SLEEP_GRANULARITY", 1 / 200)
    monkeypatch.setattr("textual._wait.SLEEP_IDLE", 1 / 4000)


@pytest.fixture(autouse=True)
def patient_leaving(monkeypatch):
    """A busy machine must not cut a record's closing short, nor a signal end the process that runs the tests."""
    monkeypatch.setattr("lexiscope.tui.app._GRACE_SECONDS", 120)
    monkeypatch.setattr("lexiscope.tui.commands.interruption._GRACE_SECONDS", 120)


@pytest.fixture
def snapshot_of(snap_compare):
    """`assert snapshot_of(what, overrides, keys)` compares the screen with its stored picture."""

    def compare(what, overrides=None, keys=(), size=(80, 24)):
        async def prepare(pilot):
            await settle(pilot)
            await press(pilot, *keys)

        return snap_compare(app_for(what, overrides or {}, 1), terminal_size=size, run_before=prepare)

    return compare
