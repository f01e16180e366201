"""The dashboard's task, best program, specialists and diversity, and following a specialist."""

import re
from types import SimpleNamespace

import numpy as np
import pytest
from rich.style import Style

from lexiscope.engine.problems import RECIPES
from lexiscope.scenarios import Run, library, load
from lexiscope.scenarios.inspection.numbers import percent
from lexiscope.scenarios.inspection.specialists import Fates, Survival
from lexiscope.scenarios.inspection.tasks import task_of
from lexiscope.tui.themes import Inks
from lexiscope.tui.widgets.run.specialists import SpecialistsPanel

from .conftest import LINEAR, PUSH, drive
from .inspecting.helpers import absolute_value, after, words

INKS = Inks(*[Style()] * 10)
PAPERS = [entry.name for entry in library.entries("scenarios") if entry.suite is None]
SIZES = [(38, 6), (58, 10), (78, 12), (98, 18)]


def plainly(scenario, generation):
    """Each specialist's rare cases, from the definition; then all the rare cases, and every error."""
    errors = np.array(scenario.evaluator.errors(generation.programs, scenario.problem.training_cases))
    sums = errors.sum(axis=1)
    median = sorted(sums)[(len(sums) - 1) // 2]
    leaders = {case: np.flatnonzero(column == column.min()) for case, column in enumerate(errors.T)}
    rare = [case for case, elite in leaders.items() if 10 * len(elite) <= len(errors)]
    held = {}
    for case in rare:
        for program in leaders[case][sums[leaders[case]] > median].tolist():
            held.setdefault(program, []).append(case)
    return held, rare, errors


def panel_text(run, frame, size):
    panel = SpecialistsPanel(SimpleNamespace(run=run, scenario=run.scenario))
    texts = ["".join(segment.text for segment in line).rstrip() for line in panel.draw(frame, *size, INKS)]
    assert len(texts) <= size[1] and max(map(len, texts)) <= size[0], "\n".join(texts)
    left = panel.chart_width(size[0]) if "╰" in "".join(texts) else None
    return " ".join(" ".join(text[:left] for text in texts).split())


def check_every_generation(name, overrides):
    run, counts = Run(load(name, overrides), threads=1), []
    while not run.finished:
        frame = run.advance()
        number, size = frame.generation.number, SIZES[frame.generation.number % len(SIZES)]
        if is_measured := number % overrides["measures.every"] == 0 or run.finished:
            held, rare, _ = plainly(run.scenario, frame.generation)
            counts.append((sum(program in frame.generation.selections for program in held), len(held)))
        parents, specialists = map(sum, zip(*counts, strict=True))
        for each in SIZES if is_measured else [size]:
            text = panel_text(run, frame, each)
            if specialists:
                assert re.search(rf"{len(counts)} gens? \S+ of \S+ (━ )?{percent(parents / specialists)}", text), text
                assert "gen " in text.partition("╰")[2], text
            if held:
                assert "{} of {}".format(*counts[-1]) in text
            elif is_measured:
                assert ("rare case" if rare else "tie" if "tie" in text else "o case is rare") in text, text
            else:
                assert "rare case" in text or "the last measured" in text, text


@pytest.mark.parametrize("name", PAPERS)
def test_the_specialists_panel_is_true_in_every_generation(name):
    check_every_generation(name, {"population": 40, "stop.generations": 7, "measures.every": 3})


@pytest.mark.slow
@pytest.mark.parametrize("name", PAPERS)
def test_the_specialists_panel_is_true_at_the_papers_sizes(name):
    check_every_generation(name, {"stop.generations": 65, "measures.every": 20})


def test_totals_weigh_each_generation_by_its_specialists():
    nan = np.nan
    columns = {
        "specialists": [9, nan, 0, 1, 10],
        "specialist_parents": [0, nan, 0, 1, 5],
        "expected_survival": [0.1, nan, nan, 0.6, 0.25],
    }
    survival = Survival.of(lambda name: np.array(columns[name], float))
    assert survival.tally == (4, 20, 6) and survival.since(3).tally == (2, 11, 6)
    assert survival.expected() == pytest.approx(0.2)
    assert np.allclose(survival.pooled("expected_survival", 2), [[0, 43 / 11], [0.1, 3.1 / 11]])


@pytest.mark.parametrize("name", ["median-down-sampled", "grade-cohort", "change-simp-1"])
def test_a_specialists_cases_and_children_are_those_of_the_run(name):
    run, seen = Run(load(name, {"population": 200, "stop.on_solution": False}), threads=1), set()
    frame = run.advance()
    while len(seen) < 2:
        fates, generation, frame = Fates.of(run, frame), frame.generation, run.advance()
        held, _, errors = plainly(run.scenario, generation)
        assert bool(fates.absence) != bool(held) and generation.number < 150
        later = plainly(run.scenario, frame.generation)[2] if held else None
        for program, cases in held.items():
            sample = next(group.cases for group in generation.groups if program in group.programs)
            assert {it.column: it.was_run for it in fates.holdings(program)} == {it: it in sample for it in cases}
            children = [child for child, parents in enumerate(frame.generation.brood.parents) if program in parents]
            assert [(it.position, it.total_error, it.kept, it.selections) for it in fates.children(program)] == [
                (
                    child,
                    later[child].sum(),
                    sum(later[child, case] <= errors[program, case] for case in cases),
                    frame.generation.selections.tolist().count(child),
                )
                for child in children
            ]
            seen.add(bool(children))


@pytest.mark.slow
def test_one_key_follows_a_specialist_and_another_its_child():
    async def script(pilot):
        await after(pilot, "s")
        text = words(await after(pilot, "s"))
        table = pilot.app.screen.query_one("SpecialistsTable")
        parent, generation = table.program, table.fates.generation
        assert generation.children[parent] and f"Cases of program {parent} ·" in text and "✓ sampled" in text
        text = words(await after(pilot, "n"))
        is_heir = parent in generation.offspring.parents[table.program]
        assert (f"{table.program} is a child of {parent}" if is_heir else f"no child of {parent} is") in text
        assert f"Program {table.program} of generation {generation.number + 1}" in await after(pilot, "enter")

    drive(script, *PUSH)


def test_no_training_error_and_no_solution_has_its_reason(tmp_path):
    async def script(pilot):
        text = await after(pilot)
        assert "Task Give output1 from input1. Example: 2 → 2" in text
        assert "Best error 0, but validation error 6: not solved · (in1)" in text
        assert "All programs tie on every case" in text
        assert "No specialist; the nearest 2" in await after(pilot, "s")
        await after(pilot, "escape")
        await after(pilot, "c")
        assert "no specialist so far 0 0 ✗ 6 (in1)" in words(await after(pilot, "escape"))

    path, overrides = absolute_value(tmp_path)
    (tmp_path / "first.txt").write_text("(in1)\n\n(in1)\n")
    drive(
        script,
        path,
        overrides | {"population": 2, "program.initial": str(tmp_path / "first.txt"), "stop.solution": "validation"},
    )


def test_each_diversity_has_its_own_figure_and_scale():
    async def script(pilot):
        text = await after(pilot, "g", "9", "enter")
        return text, pilot.app.current.frame.figures

    text, figures = drive(script, *LINEAR)
    lines = [line[41:] for line in text.splitlines()]
    for label, name in [("phenotypic diversity", "phenotypic_diversity"), ("distance", "mean_pairwise_distance")]:
        row = next(row for row, line in enumerate(lines) if f"{label} {figures[name]:.4g}" in line)
        assert figures[name] <= float(re.search(r"0–([\d.]+)│", lines[row + 1])[1]) < 10 * figures[name]


def test_every_built_in_problem_says_what_its_task_is():
    def task(name):
        problem = SimpleNamespace(is_fitted=RECIPES[name].task != "exact")
        return task_of(SimpleNamespace(problem=problem, settings=SimpleNamespace(problem=SimpleNamespace(name=name))))

    tasks = {name: task(name) for name in RECIPES}
    assert all(text[0].isupper() and text.endswith(".") for text in tasks.values())
    assert "coins" in tasks["change"] and tasks["nguyen-8"].startswith("Fit the square root")
