import math
from collections import Counter

import numpy as np
import pytest

from lexiscope.scenarios import Run, load
from tests.engine.helpers import fingerprint, texts_of

SMALL = {"population": 40, "stop.generations": 4, "stop.on_solution": False}
OFF = {"every": 0, "specialists": False, "diversity": False, "phylogeny": False}


def finished(name, overrides=(), **how):
    run = Run(load(name, SMALL | dict(overrides)), threads=1)
    frames = []
    while not run.finished:
        frames.append(run.advance(**how))
    return run, frames


@pytest.mark.parametrize("name", ["change-simp-1", "median-cohort"])
def test_measures_never_change_a_fingerprint_or_a_budget(name):
    runs = [finished(name, {"measures": measures})[0] for measures in (OFF, {}, {"every": 1})]
    runs.append(finished(name, thorough=True)[0])
    assert {run.latest.generation.fingerprint for run in runs} == {fingerprint(name)}
    assert len({run.latest.evaluations[:3] for run in runs}) == 1


def test_figures_are_there_only_where_they_were_measured():
    run, _ = finished("median-down-sampled", {"stop.generations": 7, "measures": {"every": 3, "diversity_every": 5}})

    def measured(name):
        return np.flatnonzero(~np.isnan(run.series.column(name))).tolist()

    assert measured("best_error") == measured("specialists") == measured("mean_pairwise_distance") == [0, 3, 6, 7]
    assert (measured("unique_phenotypes"), measured("lost_cases")) == ([0, 5, 7], [3, 6, 7])
    assert measured("sample_best_error") == measured("mrca_changes") == list(range(8))
    # Generations 0, 2, 3, 5, 6 and 7 ran on the 100 training cases, and three of them on all 1,100.
    assert run.latest.evaluations.measurement == 40 * (6 * 100 + 3 * 1100)


@pytest.mark.parametrize("name", ["median-down-sampled", "for-loop-index-cohort", "change-simp-1"])
def test_diversity_equals_a_count_of_plain_outputs(name):
    run, frames = finished(name)
    texts, figures = texts_of(run.scenario, frames[-1].generation.programs), frames[-1].figures
    outputs = run.scenario.evaluate(texts, run.scenario.problem.cases.inputs.tolist()).outputs
    counts = Counter(map(repr, outputs)).values()
    assert figures["unique_phenotypes"] == len(counts)
    assert figures["phenotypic_diversity"] == pytest.approx(-sum(n / 40 * math.log2(n / 40) for n in counts))
    results = run.scenario.evaluate(texts)
    assert figures["distinct_error_vectors"] == len(set(map(tuple, results.errors)))
    assert figures["best_error"] == pytest.approx(min(results.total_errors))
    selections = frames[-1].generation.selections.tolist()
    assert figures["top_parent_share"] == max(Counter(selections).values()) / len(selections)


def test_every_lost_case_is_found_while_watching():
    overrides = {"sampling.scheme": "down-sampled", "stop.generations": 12, "measures.every": 0}
    run, frames = finished("change-no-simp", overrides, watch_losses=True)
    errors = [np.array(run.scenario.evaluate(texts_of(run.scenario, it.generation.programs)).errors) for it in frames]
    passed = [(matrix == 0).any(axis=0) for matrix in errors]
    expected = [(g, case) for g in range(1, 13) for case in np.flatnonzero(passed[g - 1] & ~passed[g])]
    assert expected and [loss[:2] for loss in run.series.losses] == expected


def test_examining_a_frame_measures_it_and_counts_nothing():
    run, frames = finished("median-down-sampled")
    examined = run.examine(frames[2])
    assert frames[2].errors is None and examined.errors.shape == (40, 100)
    assert examined.specialists.generation == 2 and "lost_cases" in examined.figures
    assert examined.evaluations == frames[2].evaluations
