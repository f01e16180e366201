"""NaN and infinity never reach JSON."""

import json
import math
from pathlib import Path

import pytest

from lexiscope.scenarios import error_function

SETTINGS = ["--set", "problem.error=hopeless", "--set", "population=10", "--set", "stop.generations=2"]


@pytest.mark.parametrize("bad", [math.nan, math.inf])
def test_a_bad_error_is_null_in_every_document(lexiscope, bad):
    error_function(lambda output, expected: bad, "hopeless")
    summary = lexiscope("run", "median-standard", *SETTINGS, "--out", "run", "--json").json
    recorded = json.loads(Path("run/run.json").read_text(), parse_constant=pytest.fail)
    for document in (summary, recorded, lexiscope("replay", "run", "--json").json):
        for form in ("best", "simplified"):
            assert document[form]["total_error"] is document[form]["validation_error"] is None
    Path("best.txt").write_text(summary["best"]["program"])
    (evaluated,) = lexiscope("eval", "best.txt", "--scenario", "run", "--json").json
    assert {*evaluated["errors"], evaluated["total_error"]} == {None}
    (simplified,) = lexiscope("simplify", "best.txt", "--scenario", "run", "--json").json
    assert {simplified[key] for key in ("total_error", "validation_error", "original_validation_error")} == {None}


def test_bad_errors_in_a_matrix_rank_worst(lexiscope):
    Path("errors.csv").write_text("name,a,b\nx,nan,inf\ny,inf,nan\nz,9,9\n")
    assert lexiscope("select", "errors.csv", "--json").json["probability"] == [0, 0, 1]
