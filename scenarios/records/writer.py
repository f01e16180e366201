"""Writes a run folder, in an order that leaves it fit to open after a kill at any moment."""

import json
import logging
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

import tomli_w
from filelock import FileLock, Timeout

from ...engine.errors import InputError
from ...engine.generation import STREAM_VERSION
from ...engine.measures.monitor import Frame
from ...engine.problems.problem import Problem
from ..arguments import assigned
from ..cases.roles import numbered_names
from ..cases.sources import SETS
from ..formats.files import MAX_FILE_BYTES, write_text
from ..formats.held import stale_note, unless_held
from ..formats.objects import MAX_CASE_CHARACTERS
from ..formats.tables import MAX_CELLS
from ..scenario import Scenario
from .checkpoints import write_checkpoint
from .manifest import (
    CHECKPOINTS,
    FORMAT_VERSION,
    INITIAL,
    MANIFEST,
    ROWS,
    SCENARIO,
    case_file,
    checkpoint_numbers,
    checkpoint_path,
    half_written,
    read_manifest,
    rows_size,
    settings_hash,
    write_manifest,
)
from .rows import HEADER, row_text, series_text
from .series import Series

SPACING_SECONDS = 0.4
"""The least work between checkpoints, and so about the longest that a rewind takes in a short run."""
_SPACING_IN_WRITES = 40
FEWEST_THINNED, MOST_CHECKPOINTS, _BYTES_AIMED_AT = 30, 100, 15_000_000
"""Checkpoints are thinned to as many as fit in those bytes, within those bounds."""


class RecordWriter:
    """Holds the folder's lock until `close`."""

    def __init__(self, folder: Path, scenario: Scenario, fork: dict[str, Any] | None) -> None:
        self.folder = folder
        self._document, self._cases = self_contained(scenario, lambda key, text: case_file(key))
        if (initial := scenario.written.initial) is not None:
            self._document, self._cases[INITIAL] = assigned(self._document, {"program.initial": INITIAL}), initial
        self._identity = {
            "format_version": FORMAT_VERSION,
            "stream_version": STREAM_VERSION,
            "lexiscope_version": version("lexiscope"),
            "title": scenario.settings.title,
            "seed": scenario.settings.seed,
            "plugins": scenario.plugins,
            "settings_hash": settings_hash(self._document, list(self._cases.values())),
        } | ({"fork": fork} if fork else {})
        self._stored: list[int] = []
        self._unsaved_seconds, self._spacing = 0.0, SPACING_SECONDS
        self._held, self._rows_held = ExitStack(), ExitStack()
        self._stale: set[Path] = set()
        folder.mkdir(parents=True, exist_ok=True)
        try:
            self._held.enter_context(FileLock(folder / ".lock", timeout=0, thread_local=False))
        except Timeout:
            raise InputError(f"{folder}: another process is writing a run here") from None

    def begin(self, series: Series, start: Frame | None) -> None:
        """Make a new record. A fork has the rows so far, and the generation that it starts from."""
        if self._holds_a_run():
            raise InputError(f"{self.folder}: this folder already holds a run; choose another, or use `resume`")
        for path in (self.folder / name for name in (SCENARIO, INITIAL, *map(case_file, SETS))):
            if path.exists() and not (self.folder / MANIFEST).exists():
                raise InputError(f"{path}: the record would replace this file; choose another folder")
            path.unlink(missing_ok=True)  # what is left of a run that made no generation
        self._write_manifest(None)
        for name, text in self._cases.items():
            write_text(self.folder / name, text)
        self._drop_checkpoints(0)
        self._write_rows(series)
        if start:
            self._checkpoint(start)
        # Once this file is there the record opens, and until then it may be begun again.
        self._write_scenario()
        if start:
            self._write_manifest(start)

    def go_on(self, series: Series, latest: Frame | None) -> None:
        """Drop whatever follows `latest`, which is about to be made again."""
        self._write_manifest(latest)
        self._write_scenario()
        self._drop_checkpoints(len(series))
        self._write_rows(series)

    def add(self, frame: Frame) -> None:
        if self._columns != self._series.columns:  # a user's measure has given a new one
            self._write_rows(self._series)
        elif (path := self.folder / ROWS) not in self._stale:
            with unless_held(path, self._stale):
                self._rows.write(
                    row_text(frame.figures, frame.losses, frame.generation.fingerprint, self._columns).encode()
                )
                self._rows.flush()
        self._unsaved_seconds += frame.figures["seconds"]
        if self._unsaved_seconds >= self._spacing:
            self.save(frame)

    def save(self, frame: Frame, summary: dict[str, Any] | None = None) -> None:
        began = time.perf_counter()
        if self.folder / ROWS in self._stale:
            self._write_rows(self._series)
        if frame.generation.number not in self._stored:
            self._checkpoint(frame)
        self._write_manifest(frame, summary)
        self._unsaved_seconds = 0
        self._spacing = max(SPACING_SECONDS, _SPACING_IN_WRITES * (time.perf_counter() - began))

    def close(self) -> None:
        with self._held, suppress(PermissionError):  # it was noted when the row was refused
            self._rows_held.close()
        for path in sorted(self._stale):
            logging.getLogger(__name__).warning(stale_note(path, "`lexiscope resume` completes the record"))

    def _holds_a_run(self) -> bool:
        """One that failed or was killed as it began has nothing to lose, and does not count."""
        if not (self.folder / MANIFEST).exists():
            return any((self.folder / name).exists() for name in (SCENARIO, ROWS, CHECKPOINTS))
        if (self.folder / SCENARIO).exists() and (
            rows_size(self.folder) > len(HEADER) or checkpoint_numbers(self.folder)
        ):
            return True
        try:
            return "generation" in read_manifest(self.folder)
        except InputError:
            return True

    def _write_scenario(self) -> None:
        write_text(self.folder / SCENARIO, tomli_w.dumps(self._document))

    def _write_rows(self, series: Series) -> None:
        """The run goes on adding to `series`, so a file that has fallen behind can be written from it."""
        self._series, path = series, self.folder / ROWS
        self._columns: list[str] = series.columns
        with unless_held(path, self._stale):
            self._rows_held.close()
            write_text(path, series_text(series))
            self._rows = self._rows_held.enter_context(path.open("ab"))

    def _drop_checkpoints(self, first: int) -> None:
        """Those from generation `first` on, and any file that a kill left half written."""
        self._stored = checkpoint_numbers(self.folder)
        while self._stored and self._stored[-1] >= first:
            checkpoint_path(self.folder, self._stored.pop()).unlink()
        for unfinished in half_written(self.folder):
            unfinished.unlink()

    def _checkpoint(self, frame: Frame) -> None:
        path, stored = checkpoint_path(self.folder, frame.generation.number), self._stored
        path.parent.mkdir(exist_ok=True)
        write_checkpoint(path, frame)
        stored.append(frame.generation.number)
        while len(stored) > min(max(_BYTES_AIMED_AT // path.stat().st_size, FEWEST_THINNED), MOST_CHECKPOINTS):
            crowded = min(range(1, len(stored) - 1), key=lambda at: stored[at + 1] - stored[at - 1])
            with suppress(PermissionError):  # another program has it open, and one too many does no harm
                checkpoint_path(self.folder, stored.pop(crowded)).unlink(missing_ok=True)

    def _write_manifest(self, frame: Frame | None, summary: dict[str, Any] | None = None) -> None:
        progress = {}
        if frame:
            generation = frame.generation
            progress = {"generation": generation.number, "fingerprint": generation.fingerprint}
            progress |= {"solved": generation.solution is not None, "stopped": frame.stopped}
        with unless_held(self.folder / MANIFEST, self._stale):
            write_manifest(self.folder, self._identity | progress | (summary or {}))


def self_contained(scenario: Scenario, path_of: Callable[[str, str], str]) -> tuple[dict[str, Any], dict[str, str]]:
    """Its settings, and a copy of each set of cases that is not built in, under `path_of(set, text)`."""
    section, problem = scenario.settings.problem, scenario.problem
    # A suite's pool of random cases gives validation cases too.
    sizes = {key: getattr(scenario.reading, key, 0) if section.name else len(getattr(problem, key)) for key in SETS}
    own = [key for key in SETS if getattr(section, key) or sizes[key]]
    texts = {key: _json_lines(key, problem) for key in own}
    keys: dict[str, Any] = {key: path_of(key, text) for key, text in texts.items()}
    copies = {keys[key]: text for key, text in texts.items()}
    keys |= {"input_columns": None, "output_columns": None, "types": None}
    keys["column_names"] = None if scenario.column_names == _names(problem) else scenario.column_names
    if section.name is None:
        keys |= {"output": problem.kind if problem.is_plain else None, "labels": list(problem.labels) or None}
        keys |= {"holdout": 0.0} | ({} if problem.is_fitted else {"missing_error": float(problem.missing_error)})
    document = assigned(scenario.document(), {"problem": keys})
    if section.name is None and not problem.is_plain:
        document["problem"]["types"] = dict(zip(_names(problem), (*problem.input_types, *problem.kinds), strict=True))
    return document, copies


def _names(problem: Problem) -> list[str]:
    return numbered_names(problem.input_count, len(problem.kinds))


def _json_lines(key: str, problem: Problem) -> str:
    """Refuses a copy that could not be read back, as it is longer than the files or the table that it came from."""
    lines, size, cells, cases = [], 0, 0, getattr(problem, f"{key}_cases").tolist()
    names = _names(problem)
    for case in cases:
        answer = problem.cases.answers[case]
        values = [*problem.inputs_of(case), *(answer if isinstance(answer, tuple) else [answer])]
        lines.append(line := json.dumps(dict(zip(names, values, strict=True))) + "\n")
        if len(line) > MAX_CASE_CHARACTERS:
            raise InputError(
                f"problem.{key}: a stored case would be over the limit of {MAX_CASE_CHARACTERS:,} characters"
            )
        size, cells = size + len(line), cells + len(names)
        if size > MAX_FILE_BYTES or cells > MAX_CELLS:
            raise InputError(
                f"problem.{key}: a stored copy of its {len(cases):,} cases would be over the limit of "
                f"{MAX_FILE_BYTES // 1_000_000} MB or {MAX_CELLS:,} cells; the first {len(lines) - 1:,} would fit"
            )
    return "".join(lines)
