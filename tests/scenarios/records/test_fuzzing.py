"""Whatever is done to a record's files, it opens or gives a message."""

import json
import shutil
import tomllib
import zipfile
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
import tomli_w
from hypothesis import given
from hypothesis import strategies as st

from lexiscope.scenarios import InputError, Run
from lexiscope.scenarios.arguments import assigned, flattened

RECORD = Path(__file__).parent / "format-1"
FILES = sorted(path.relative_to(RECORD).as_posix() for path in RECORD.rglob("*.*"))
SCALARS = st.sampled_from([0, 1, -1, 7, 10**30, 0.5, float("inf"), float("nan"), True, "", "x", "solution"])
VALUES = SCALARS | st.lists(SCALARS, max_size=3) | st.dictionaries(st.sampled_from(["name", "seed"]), SCALARS)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return shutil.copytree(RECORD, tmp_path_factory.mktemp("fuzzed") / "run")


@contextmanager
def damaging(path):
    """Looks at the record as the block leaves it, and then mends the file."""
    sound = path.read_bytes()
    try:
        yield
        with suppress(InputError):
            run = Run.open(next(parent for parent in path.parents if parent.name == "run"), threads=1)
            run.series.table()
            assert all(0 <= loss.case < len(run.scenario.problem.training) for loss in run.series.losses)
            run.maker_of(run.first_generation)
            run.frame_at(len(run.series) - 1)
    finally:
        path.write_bytes(sound)


def with_a_value_changed(document, data, values=VALUES):
    return assigned(document, {data.draw(st.sampled_from([*document, *flattened(document)])): data.draw(values)})


@given(st.sampled_from(FILES), st.floats(0, 1), st.integers(0, 8), st.binary(max_size=8))
def test_any_bytes_in_any_file(folder, name, share, dropped, added):
    with damaging(path := folder / name):
        sound = path.read_bytes()
        at = int(share * len(sound))
        path.write_bytes(sound[:at] + added + sound[at + dropped :])


@given(st.data())
def test_any_value_in_the_manifest(folder, data):
    with damaging(path := folder / "run.json"):
        path.write_text(json.dumps(with_a_value_changed(json.loads(path.read_text()), data, VALUES | st.none())))


@given(st.data())
def test_any_value_in_the_scenario(folder, data):
    with damaging(path := folder / "scenario.toml"):
        path.write_text(tomli_w.dumps(with_a_value_changed(tomllib.loads(path.read_text()), data)))


@pytest.mark.slow
@given(st.data(), SCALARS.map(str) | st.sampled_from(["99:broken", "-1:broken", "1:", '"', "1,2"]))
def test_any_cell_in_the_rows(folder, data, cell):
    with damaging(path := folder / "generations.csv"):
        rows = [line.split(",") for line in path.read_text().splitlines()]
        row = data.draw(st.sampled_from(rows))
        row[data.draw(st.sampled_from([0, 1, -2, -1]) | st.integers(0, len(row) - 1))] = cell
        path.write_text("".join(",".join(row) + "\n" for row in rows))


@given(st.data(), st.sampled_from(["00000003.zip", "00000006.zip"]))
def test_any_entry_in_a_checkpoint(folder, data, name):
    with damaging(path := folder / "checkpoints" / name):
        with zipfile.ZipFile(path) as archive:
            entries = {entry: archive.read(entry) for entry in archive.namelist()}
        if data.draw(st.booleans()):
            entries["facts.json"] = json.dumps(with_a_value_changed(json.loads(entries["facts.json"]), data))
        else:
            entry = data.draw(st.sampled_from(sorted(entries)))
            at = data.draw(st.integers(0, len(entries[entry]) - 1))
            entries[entry] = (
                entries[entry][:at] + data.draw(st.binary(min_size=1, max_size=1)) + entries[entry][at + 1 :]
            )
        with zipfile.ZipFile(path, "w") as archive:
            for entry, content in entries.items():
                archive.writestr(entry, content)
