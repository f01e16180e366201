"""The built-in cases follow the recipe of Helmuth and Spector (2015)."""

import csv
from collections import Counter

import numpy as np
import pytest

from .programs import scenario_of


def rows(problem):
    cases = scenario_of(problem).problem
    return [[tuple(row) for row in part.inputs.tolist()] for part in (cases.training, cases.validation)]


def repeats(row):
    return max(Counter(row).values())


def right_answer(problem, row):
    if problem == "grade":
        return "ABCDF"[sum(row[4] < threshold for threshold in row[:4])]
    return list(range(*row)) if problem == "for-loop-index" else sorted(row)[problem == "median"]


@pytest.mark.parametrize(
    ("problem", "size"), [("smallest", 100), ("median", 100), ("grade", 200), ("for-loop-index", 100)]
)
def test_sizes_and_answers(problem, size):
    training, validation = rows(problem)
    assert (len(set(training)), len(training), len(validation)) == (size, size, 10 * size)
    assert not set(training) & set(validation)
    assert scenario_of(problem).problem.cases.answers == [right_answer(problem, row) for row in training + validation]


def test_smallest():
    training, validation = rows("smallest")
    assert training[:5] == [(0,) * 4, (-44, -44, -7, -13), (0, 4, -99, -33), (-22,) * 4, (99, 100, 99, 100)]
    for cases, ends in (training[5:], [10, 15, 35]), (validation, [100, 200, 400]):
        three, four, positive, free = np.split(np.array(cases), ends)
        assert min(map(repeats, three)) == 3 and min(map(repeats, four)) == 4
        assert 0 <= positive.min() < 10 and -100 <= free.min() < -90 and 90 < free.max() <= 100
    assert len({[row.count(value) for value in row].index(1) for row in validation[:100] if repeats(row) == 3}) == 4


def test_median():
    for cases, ends in zip(rows("median"), ([60, 90], [600, 900]), strict=True):
        free, two, three = np.split(np.array(cases), ends)
        assert np.mean([repeats(row) == 1 for row in free]) > 0.9
        assert min(map(repeats, two)) == 2 and min(map(repeats, three)) == 3
        assert -100 <= np.min(cases) < -90 and 90 < np.max(cases) <= 100


def test_grade():
    training, validation = rows("grade")
    assert all(100 >= a > b > c > d >= 0 and 0 <= score <= 100 for a, b, c, d, score in training + validation)
    assert list(Counter(row[:4] for row in training[:41]).values()) == [13, 2, 6, 5, 3, 2, 10]


def test_for_loop_index():
    for cases, across_zero in zip(rows("for-loop-index"), (10, 100), strict=True):
        assert {step for *_, step in cases} == set(range(1, 11))
        assert all(-10 * step <= start < 0 <= end < 10 * step for start, end, step in cases[:across_zero])
        assert all(-500 <= start < 500 and 1 <= end - start <= 20 * step for start, end, step in cases[across_zero:])


@pytest.mark.parametrize(("problem", "fixed"), [("smallest", 5), ("grade", 41)])
def test_the_fixed_cases_are_among_the_published_ones(shared, problem, fixed):
    with (shared / "published" / "cases" / f"{problem}-training.csv").open() as file:
        published = {tuple(map(int, row[:-1])) for row in list(csv.reader(file))[1:]}
    assert set(rows(problem)[0][:fixed]) <= published
