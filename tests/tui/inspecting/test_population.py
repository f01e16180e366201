import numpy as np
import pytest

from lexiscope.engine.generation import Origin
from lexiscope.scenarios import Run, load
from lexiscope.scenarios.inspection.population import PopulationTable, matching
from lexiscope.tui.widgets.population import ProgramList
from tests.engine.helpers import texts_of
from tests.tui.conftest import LINEAR, PUSH, drive, settle

from .helpers import after, words


@pytest.fixture(scope="module")
def sampled():
    run = Run(load("change-simp-1", {"population": 100, "sampling.scheme": "down-sampled"}), threads=1)
    return run.scenario, [run.advance(thorough=True) for _ in range(3)][-1]


def test_filters(sampled):
    scenario, frame = sampled
    generation, texts = frame.generation, texts_of(scenario, frame.generation.programs)
    for query, expected in {
        "specialist": np.isin(np.arange(100), frame.specialists.programs),
        "SIZE <= 150 children>0": (generation.sizes <= 150) & (generation.children > 0),
        "error<3000": frame.errors.sum(axis=1) < 3000,
        "simplif": generation.brood.origins == Origin.SIMPLIFICATION,
        "24 -3": np.array(["24" in text and "-3" in text for text in texts]),
    }.items():
        assert 0 < expected.sum() < 100, query
        assert matching(frame, scenario.language, query).tolist() == expected.tolist(), query


def test_an_error_on_the_sample_is_never_shown_as_the_error(sampled):
    scenario, frame = sampled
    unmeasured = type(frame)(frame.generation)
    table = PopulationTable.of(unmeasured, None, "error", False)
    assert (table.sort, "error" in table.columns) == ("sample", False)
    assert not matching(unmeasured, scenario.language, "error>=0").any()


def test_sort_filter_and_open():
    async def script(pilot):
        text = await after(pilot, "p")
        listed, frame = pilot.app.screen.query_one(ProgramList), pilot.app.screen.session.frame
        assert "60 in generation 0" in text and listed.table.order[0] == frame.errors.sum(axis=1).argmin()
        await after(pilot, "s", "r")
        assert listed.table.order[0] == frame.generation.sizes.argmax()
        text = await after(pilot, "slash", *"specialist", "enter")
        assert f"{len(frame.specialists.programs)} of 60" in text and f"★{frame.specialists.elite[0].sum()} " in text
        assert "all 150 cases · ←→" in await after(pilot, "v")
        assert "# ★ 83 93" in words(await after(pilot, "right", "right", "down"))
        assert f"Program {listed.table.order[1]} of generation 0" in await after(pilot, "enter")
        await after(pilot, "escape")
        assert "No program matches" in await after(pilot, "slash", "end", "?")

    drive(script, *PUSH)


def test_the_mouse_sorts_and_opens():
    async def script(pilot):
        await after(pilot, "p")
        listed = pilot.app.screen.query_one(ProgramList)
        await pilot.click(listed, offset=(38, 1))
        await pilot.click(listed, offset=(10, 4))
        assert (listed.table.sort, listed.table.descending, listed.cursor) == ("children", True, 2)
        await pilot.click(listed, offset=(10, 4))
        await settle(pilot)
        assert pilot.app.screen.inspection.index == listed.table.order[2]

    drive(script, *LINEAR)
