import math
import re
from pathlib import Path

import numpy as np
import pytest

from lexiscope.engine.generation import STREAM_VERSION
from lexiscope.engine.selection.filtering import filter_pool
from lexiscope.engine.selection.methods import Method
from lexiscope.scenarios import InputError, Run, library, load
from lexiscope.scenarios.formats.files import read_toml
from lexiscope.scenarios.lessons.board import best_child, cuts
from lexiscope.scenarios.lessons.figures import FIGURE_NAMES, Reading
from lexiscope.scenarios.lessons.lesson import Tally, holds, lesson_text, load_lesson, read_lesson, tallies_path
from lexiscope.scenarios.lessons.tallies import count, make_tallies

RESULTS = Path(__file__).parents[2] / "docs" / "results"
HEAD = 'title = "t"\nruns.a.scenario = "change-simp-1"\n'
WITH_TALLIES = [name for name in library.names("lessons") if "tallies" in library.document("lessons", name)]
TABLE = "kind,solved,generation,size\nx,True,10,1\nx,True,400,2\nx,False,,9\ny,True,1,50\n"


@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        ('steps = [{ txt = "x" }]', "did you mean 'text'"),
        ('steps = [{ text = "{a.mean_sise}" }]', "steps.1: unknown figure 'mean_sise'; did you mean 'mean_size'"),
        ('steps = [{ text = "{b.solved}" }]', "unknown run or tally 'b'"),
        ('steps = [{ text = "x", run = "b" }]', "unknown run 'b'"),
        ('steps = [{ text = "x", ask = "why?" }]', "needs both `ask` and"),
        ('steps = [{ text = "x", screen = "compare" }]', "either `generation` or `evaluations`"),
        ('steps = [{ text = "x", remarks = [{ text = "y", when = "exit()" }] }]', "should be a comparison"),
        ('runs.a.set.populaton = 5\nsteps = [{ text = "x" }]', "runs.a: "),
        ('steps = [{ text = "x", screen = "famly-tree" }]', "did you mean 'family-tree'"),
        ('runs.b.scenario = "median-cohorts"\nsteps = [{ text = "x" }]', "did you mean 'median-cohort'"),
        ('steps = [{ text = "x", order = [0] }]', '`order` needs screen = "lab"'),
        ('steps = [{ text = "x", screen = "lab", order = [4] }]', "cases from 0 to 3"),
        ('steps = [{ text = "x", screen = "lab", matrix = [[1, 2], [3]] }]', "the same number of errors"),
        ('steps = [{ text = "x", screen = "board", board = "outputs" }]', "they need one"),
        ('steps = [{ text = "x", screen = "debugger", program = "(in integer_ad)" }]', "steps.1: program: "),
        ('steps = [{ text = "x", ask = "?", choices = [{ text = "a" }, { text = "b" }] }]', "none is `right`"),
        ('runs.b.set.seed = 2\nsteps = [{ text = "x" }]', "needs a `scenario`"),
        ('tallies.m.study = "s"\nsteps = [{ text = "x" }]', "is missing"),
        (
            'runs.b.scenario = "grade-cohort"\nsteps = [{ text = "x", screen = "compare", generation = 1 }]',
            "only on the same problem",
        ),
    ],
)
def test_a_faulty_lesson_is_refused_with_its_place(tmp_path, body, complaint):
    (path := tmp_path / "lesson.toml").write_text(HEAD + body)
    with pytest.raises(InputError, match=f"lesson.toml: .*{re.escape(complaint)}"):
        load_lesson(path)


def test_names_may_be_in_any_letter_case_as_in_a_scenario(tmp_path):
    step = 'text = "x", screen = "Run", panel = "SIZE", until = "New best", chart = "Sweeps"'
    (path := tmp_path / "lesson.toml").write_text(f'{HEAD}runs.b.scenario = "Change-No-Simp"\nsteps = [{{ {step} }}]')
    (step,) = load_lesson(path).steps
    assert (step.screen, step.panel, step.until, step.chart) == ("run", "size", "new best", "sweeps")


def test_conditions():
    figure = lambda run, name: {"x": 2, "gone": math.nan, "word": "two"}[name]  # noqa: E731
    assert holds("a.x >= 2 and 1.5 < a.x and a.x = a.x", figure)
    assert holds("a.x > 1 AND\na.x < 3", figure)
    assert not any(holds(condition, figure) for condition in ("a.x = 2 and a.x < 2", "a.gone < 9", "a.word = 2"))


def test_figures_agree_with_the_runs_summary():
    run = Run(load("median-reduced", {"population": 40, "stop.generations": 5}), threads=1)
    summary = run.finish()
    reading = Reading(run, run.latest)
    figures = {name: reading[name] for name in FIGURE_NAMES}
    assert figures["training_failures"] == summary["best"]["total_error"]
    assert figures["validation_failures"] == summary["best"]["validation_error"]
    assert figures["simplified_size"] == summary["simplified"]["size"]
    assert figures["outcome"] == "has no solution by generation 5"
    assert figures["lone_survival_all"] == pytest.approx(1 - 0.99**40)


@pytest.mark.parametrize("method", ["lexicase", "epsilon"])
def test_a_walk_through_a_matrix_keeps_those_that_the_engine_keeps(method):
    rng = np.random.default_rng(0)
    for programs in [*range(2, 9)] * 10:
        errors, pool = rng.integers(0, 7, (programs, 4)).astype(float), np.arange(programs)
        for cut in cuts(errors, rng.permutation(4), method == "epsilon"):
            pool = filter_pool(Method(method).rule(errors), np.array([cut.case]), pool)
            assert cut.survivors == pool.tolist()


def test_the_child_on_the_board_is_a_changed_copy_of_its_parent():
    run = Run(load_lesson("0-first-steps").scenarios["a"], threads=1)
    first = run.advance()
    assert best_child(run.scenario, first) is None
    parent, child = best_child(run.scenario, second := run.advance())
    assert second.generation.brood.parents[int(child.name), 0] == int(parent.name)
    assert parent.errors == first.generation.groups[0].errors[int(parent.name)].tolist()
    assert child.total == sum(child.errors) and not np.array_equal(parent.program, child.program)


@pytest.mark.parametrize("name", ["0-first-steps", "3-specialists"])
def test_a_printed_lesson_plays_from_anywhere(tmp_path, name):
    (path := tmp_path / "copy.toml").write_text(lesson_text(name), encoding="utf-8")
    copy, original = load_lesson(path), load_lesson(name)
    assert (copy.steps, copy.name, original.name) == (original.steps, None, name)
    assert all(own.items() <= original.tallies.figures[key].items() for key, own in copy.tallies.figures.items())


def test_tallies_count_the_rows_that_match(tmp_path):
    (tmp_path / "s.csv").write_text(TABLE)
    tally = Tally(study="s", where={"kind": "x"})
    assert count(tally, tmp_path) == {"runs": 3, "solved": 2, "median_generation": 205, "median_size": 2}
    assert count(tally.model_copy(update={"by_generation": 300}), tmp_path) == {"runs": 3, "solved": 1}
    with pytest.raises(InputError, match="no run has"):
        count(Tally(study="s", where={"kind": "z"}), tmp_path)

    (path := tmp_path / "lesson.toml").write_text(HEAD + 'tallies.m.study = "s"\nsteps = [{ text = "{m.solved}" }]')
    make_tallies(path, read_lesson(path).tallies, tmp_path, "the command")
    assert load_lesson(path).tallies.figures["m"]["solved"] == 3


@pytest.mark.parametrize("name", WITH_TALLIES)
def test_shipped_tallies_are_those_of_the_published_tables(name):
    path = library.locate("lessons", name)
    shipped = read_toml(tallies_path(path))
    assert shipped["stream_version"] == STREAM_VERSION
    assert shipped["figures"] == {key: count(tally, RESULTS) for key, tally in read_lesson(path).tallies.items()}
