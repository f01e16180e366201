"""Records that were cut short, altered, or made by somebody else."""

import errno
import io
import json
import pickle
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest

from lexiscope.scenarios import InputError, Run, load
from lexiscope.scenarios.records import checkpoints
from lexiscope.scenarios.runs.replay import replay

from .conftest import SMALL


def rewrite(path, name, change):
    """Change one entry of a checkpoint, leaving the ZIP file sound."""
    with zipfile.ZipFile(path) as archive:
        entries = {entry: archive.read(entry) for entry in archive.namelist()}
    changed = io.BytesIO()
    np.save(changed, change(np.load(io.BytesIO(entries[name]))))
    with zipfile.ZipFile(path, "w") as archive:
        for entry, data in (entries | {name: changed.getvalue()}).items():
            archive.writestr(entry, data)


def edit_cell(folder, generation, column, value):
    header, *rows = (line.split(",") for line in (folder / "generations.csv").read_text().splitlines())
    rows[generation][header.index(column)] = value
    (folder / "generations.csv").write_text("".join(",".join(row) + "\n" for row in [header, *rows]))


def edit_text(path, old, new):
    path.write_text(path.read_text().replace(old, new, 1))


def assert_resumes(folder, frames):
    assert Run.open(folder).finish()["fingerprint"] == frames[-1].generation.fingerprint
    rows = (folder / "generations.csv").read_text().splitlines()[1:]
    assert [row.split(",")[0] for row in rows] == [str(number) for number in range(len(frames))]


@pytest.mark.parametrize(
    ("alter", "generation"),
    [
        (lambda folder: edit_cell(folder, 7, "fingerprint", "0" * 16), 7),
        (lambda folder: edit_cell(folder, 6, "mean_size", "3.5"), 6),
        (lambda folder: edit_cell(folder, 8, "best_error", "0.5"), 8),
        (lambda folder: edit_cell(folder, 3, "best_error", "0.5"), 3),
        (lambda folder: edit_cell(folder, 8, "lost", "99:broken"), 8),
        (lambda folder: edit_cell(folder, 5, "mean_size", "small"), 5),
        (lambda folder: edit_text(folder / "scenario.toml", "seed = 1", "seed = 2"), 0),
        (lambda folder: edit_text(folder / "run.json", '"total_error": ', '"total_error": 1'), 12),
        (lambda folder: rewrite(folder / "checkpoints/00000009.zip", "errors.npy", lambda errors: 1 - errors), 9),
        (lambda folder: rewrite(folder / "checkpoints/00000004.zip", "offspring_codes.npy", np.flip), 4),
    ],
)
def test_replay_names_the_generation_that_was_altered(recorded, alter, generation):
    folder, _ = recorded()
    assert replay(Run.open(folder)) is None
    alter(folder)
    assert replay(Run.open(folder)).generation == generation


def test_a_stepped_run_replays(tmp_path):
    with Run(load("median-down-sampled", SMALL | {"measures.specialists": False}), tmp_path) as run:
        for number in range(8):
            run.advance(thorough=number == 2, watch_losses=number == 6)
    assert replay(Run.open(tmp_path)) is None


@pytest.mark.parametrize("share", [None, 0, 0.5, 0.99])
def test_with_any_file_missing_or_cut_short_a_run_resumes_or_says_why_not(recorded, tmp_path, share):
    original, frames = recorded()
    for name in ("generations.csv", "checkpoints/00000012.zip", "checkpoints/00000004.zip", "run.json"):
        folder = Path(shutil.copytree(original, tmp_path / name.replace("/", "-")))
        data = (folder / name).read_bytes()
        (folder / name).unlink() if share is None else (folder / name).write_bytes(data[: int(share * len(data))])
        if name == "run.json":
            with pytest.raises(InputError, match=r"run\.json"):
                Run.open(folder)
        else:
            assert_resumes(folder, frames)


def test_a_scenario_cut_short_is_not_resumed_with_other_settings(recorded):
    folder, _ = recorded()
    (folder / "checkpoints/00000012.zip").unlink()
    text = (folder / "scenario.toml").read_text()
    (folder / "scenario.toml").write_text(text[: text.index("[sampling]")])
    with pytest.raises(InputError, match=r"scenario\.toml"):
        Run.open(folder).finish()


@pytest.mark.parametrize("name", ["median-cohort", "change-simp-1"])
def test_no_array_of_a_checkpoint_reaches_a_kernel_unchecked(recorded, name):
    folder, frames = recorded(name, {"stop.generations": 1})
    path, scenario = folder / "checkpoints/00000001.zip", Run.open(folder).scenario
    sound = path.read_bytes()
    for array in checkpoints.contents(frames[-1])[0].keys() - {"brood_parents", "brood_events"}:
        for change in (lambda it: it.astype(np.int64) - 10**9 - 3, lambda it: it[1:], lambda it: it.astype(str)):
            path.write_bytes(sound)
            rewrite(path, f"{array}.npy", change)
            with pytest.raises(InputError, match="damaged"):
                checkpoints.read_checkpoint(path, scenario)


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def test_opening_somebody_s_record_runs_none_of_their_code(recorded, tmp_path, monkeypatch):
    folder, _ = recorded()
    sprung = tmp_path / "sprung"
    rewrite(folder / "checkpoints/00000012.zip", "errors.npy", lambda errors: np.array([Trap(sprung)]))
    (folder / "theirs.py").write_text(f"open({str(sprung)!r}, 'w')")
    monkeypatch.syspath_prepend(folder)
    edit_text(folder / "scenario.toml", '"lexicase"', '"theirs"')
    with pytest.raises(InputError, match="unknown method 'theirs'"):
        load(folder)
    manifest = json.loads((folder / "run.json").read_text())
    manifest["plugins"] = {"selection.method": {"name": "theirs", "source_hash": "0"}}
    (folder / "run.json").write_text(json.dumps(manifest))
    assert Run.open(folder).latest.generation.number == 9
    assert not sprung.exists()
    pickle.loads(pickle.dumps(Trap(sprung)))
    assert sprung.exists()


@pytest.mark.parametrize("writes", range(3, 10))
def test_a_full_disk_leaves_a_record_that_resumes(recorded, tmp_path, monkeypatch, writes):
    _, frames = recorded()
    replace, left = Path.replace, iter(range(writes))

    def replace_while_there_is_room(source, target):
        if next(left, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")
        return replace(source, target)

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(Path, "replace", replace_while_there_is_room)
        recorded(folder="full")
    with (tmp_path / "full" / "generations.csv").open("a") as rows:
        rows.write("13,39")
    assert not list((tmp_path / "full").rglob("*.part"))
    Run.open(tmp_path / "full").finish()
    assert Run.open(tmp_path / "full").series.fingerprints == [frame.generation.fingerprint for frame in frames]


class FillingFile(io.FileIO):
    """Appends to a disk that has only so many bytes left."""

    def __init__(self, path, room):
        super().__init__(path, "a")
        self.room = room

    def write(self, data):
        if not self.room:
            raise OSError(errno.ENOSPC, "No space left on device")
        written = super().write(data[: self.room])
        self.room -= written
        return written


@pytest.mark.parametrize("share", [0, 0.03, 0.5, 0.95])
def test_a_disk_that_fills_during_a_row_leaves_a_record_that_resumes(recorded, tmp_path, monkeypatch, share):
    whole, frames = recorded()
    room, open_path = int(share * len((whole / "generations.csv").read_text().partition("\n")[2])), Path.open

    def open_filling(path, mode="r", **options):
        return io.BufferedWriter(FillingFile(path, room)) if mode == "ab" else open_path(path, mode, **options)

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(Path, "open", open_filling)
        recorded(folder="full")
    assert len(Run.open(tmp_path / "full").series) < len(frames)
    assert_resumes(tmp_path / "full", frames)
    assert replay(Run.open(tmp_path / "full")) is None


@pytest.fixture
def moments(tmp_path, monkeypatch):
    """Does something that writes a folder, and gives a copy of the folder as a kill after each write would leave it."""

    def moments(action, folder):
        copies, replace = [], Path.replace

        def replace_and_copy(source, target):
            replace(source, target)
            copies.append(shutil.copytree(folder, tmp_path / f"{len(copies)}-{target.name}"))

        with monkeypatch.context() as patch:
            patch.setattr(Path, "replace", replace_and_copy)
            action()
        return copies

    return moments


@pytest.mark.parametrize("forked", [False, True])
def test_a_run_killed_as_it_began_opens_or_can_begin_again(recorded, moments, tmp_path, forked):
    folder, frames = recorded()
    source = Run.open(folder)

    def begin(out):
        return source.fork(frames[6], {}, out) if forked else Run(source.scenario, out)

    begun = []
    copies = moments(lambda: begun.append(begin(tmp_path / "new")), tmp_path / "new")
    begun[0].close()
    assert sum(copy.name.endswith("generations.csv") for copy in copies) == 1
    for copy in copies:
        run = Run.open(copy) if (copy / "scenario.toml").exists() else begin(copy)
        assert run.finish()["fingerprint"] == frames[-1].generation.fingerprint
        assert replay(Run.open(copy)) is None


def test_resuming_completes_a_run_that_was_killed_as_it_closed(moments, tmp_path):
    def manifest(folder):
        return json.loads((folder / "run.json").read_text()) | {"out": None}

    run = Run(load("median-cohort", SMALL), tmp_path / "run")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("lexiscope.scenarios.records.writer.RecordWriter.save", lambda *arguments: None)
        while not run.finished:
            run.advance()
    for copy in moments(run.close, run.out)[:-1]:
        Run.open(copy).close()
        Run.open(copy, overrides={"stop.generations": 3}).finish()
        assert "best" not in manifest(copy)
        Run.open(copy).finish()
        assert manifest(copy) == manifest(run.out) and replay(Run.open(copy)) is None


def test_a_second_writer_is_refused(tmp_path):
    scenario = load("median-cohort", SMALL)
    with Run(scenario, tmp_path) as first:
        first.advance()
        looker = Run.open(tmp_path)
        for second in (lambda: Run(scenario, tmp_path), looker.advance):
            with pytest.raises(InputError, match="another process is writing"):
                second()
        first.advance()
    with pytest.raises(InputError, match="gone on elsewhere"):
        looker.advance()
    with pytest.raises(InputError, match="already holds a run"):
        Run(scenario, tmp_path)
    assert len(Run.open(tmp_path).series) == 2


@pytest.mark.parametrize(
    "alter",
    [
        lambda folder: edit_cell(folder, 11, "fingerprint", "0" * 16),
        lambda folder: rewrite(folder / "checkpoints/00000012.zip", "offspring_codes.npy", np.flip),
    ],
)
def test_a_record_whose_last_stretch_differs_does_not_go_on(recorded, alter):
    folder, _ = recorded()
    alter(folder)
    rows = (folder / "generations.csv").read_text()
    with pytest.raises(InputError, match=r"run: generation 1[12] .*replay"):
        Run.open(folder, overrides={"stop.generations": 15}).finish()
    assert (folder / "generations.csv").read_text() == rows


def test_a_user_s_file_with_the_name_of_a_stored_copy_is_kept(tmp_path):
    (tmp_path / "run-training.jsonl").write_text("mine")
    with pytest.raises(InputError, match=r"run-training\.jsonl: the record would replace"):
        Run(load("change-no-simp"), tmp_path)
    assert (tmp_path / "run-training.jsonl").read_text() == "mine"
