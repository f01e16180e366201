"""How often a lesson's contrast holds over many seeds, counted from the tables of runs that studies write.

`python -m lexiscope.scenarios.lessons.tallies FOLDER [LESSON...]` reads FOLDER/STUDY.csv, or FOLDER/STUDY/runs.csv, and
writes tallies/LESSON.toml beside each lesson. With no lesson named, it does the built-in ones.
"""

import argparse
import shlex
from collections.abc import Mapping
from pathlib import Path

import pandas as pd
import tomli_w

from ...engine.errors import InputError, unknown
from ...engine.generation import STREAM_VERSION
from .. import library
from ..formats.files import within, write_text
from .lesson import Tally, read_lesson, tallies_path


def count(tally: Tally, folder: Path) -> dict[str, float]:
    paths = [folder / f"{tally.study}.csv", folder / f"{tally.study}.csv.gz", folder / tally.study / "runs.csv"]
    if not (path := next(filter(Path.is_file, paths), None)):
        raise InputError(f"there is neither {paths[0]} nor {paths[-1]}")
    table = pd.read_csv(path)
    for column in [*tally.where, *["generation"] * (tally.by_generation is not None)]:
        if column not in table:
            raise InputError(f"{path}: {unknown('column', column, table.columns)}")
    for column, value in tally.where.items():
        table = table[table[column] == value]
    if table.empty:
        raise InputError(f"{path}: no run has {tally.where}")
    if tally.by_generation is not None:
        table = table.assign(solved=table["generation"] <= tally.by_generation)[["solved"]]
    counts = {"runs": len(table)} | {
        name: int(table[name].eq(True).sum()) for name in ("solved", "generalised") if name in table
    }
    numbers = table.select_dtypes("number").drop(columns=["seed", "replicate", "seconds"], errors="ignore")
    medians = {f"median_{name}": float(f"{value:.6g}") for name, value in numbers.median().dropna().items()}
    return {**counts, **medians}


def make_tallies(lesson: Path, wanted: Mapping[str, Tally], folder: Path, command: str) -> Path:
    figures = {}
    for name, tally in wanted.items():
        with within(f"{lesson}: tallies.{name}"):
            figures[name] = count(tally, folder)
    document = {"stream_version": STREAM_VERSION, "command": command, "figures": figures}
    path = tallies_path(lesson)
    path.parent.mkdir(exist_ok=True)
    write_text(path, tomli_w.dumps(document))
    return path


def main() -> None:
    parser = argparse.ArgumentParser(f"python -m {__package__}.tallies", description="Count lessons' tallies.")
    parser.add_argument("folder", type=Path, help="holds STUDY.csv or STUDY/runs.csv")
    parser.add_argument("lessons", nargs="*", help="by default, the built-in ones")
    arguments = parser.parse_args()
    try:
        for source in arguments.lessons or library.names("lessons"):
            path = library.locate("lessons", source)
            if wanted := read_lesson(path).tallies:
                command = f"{parser.prog} {shlex.join([arguments.folder.as_posix(), source])}"
                print(make_tallies(path, wanted, arguments.folder, command))
    except InputError as error:
        parser.exit(2, f"{error}\n")


if __name__ == "__main__":
    main()
