"""Times a study with two jobs against one, and its report. Run it on an idle machine: python -m benchmarks.studies"""

import argparse
import csv
import sys
import tempfile
from pathlib import Path

from .timing import command

STUDY = ("study", "subsampling-generations", "--problem", "smallest", "--problem", "median", "--condition", "*-10%")
TARGET = 1.8


def seconds(*arguments: object) -> float:
    """The whole command, start-up included."""
    return command(*arguments)[0]


def fingerprints(folder: Path) -> list[str]:
    with (folder / "runs.csv").open(encoding="utf-8", newline="") as file:
        return [row["fingerprint"] for row in csv.DictReader(file)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--replicates", type=int, default=15, help="of each of four conditions, about a second each")
    replicates = parser.parse_args().replicates
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        seconds(*STUDY, "--replicates", 1, "--jobs", 1, "--out", folder / "compiling")
        one, two = (
            seconds(*STUDY, "--replicates", replicates, "--jobs", jobs, "--out", folder / str(jobs)) for jobs in (1, 2)
        )
        if fingerprints(folder / "1") != fingerprints(folder / "2"):
            sys.exit("one job and two gave different runs")
        runs, report = len(fingerprints(folder / "2")), seconds("report", folder / "2")
    print(f"{runs} runs: {one:.1f} s with one job, {two:.1f} s with two: {one / two:.2f}× (target {TARGET}×)")
    print(f"their report: {report:.1f} s")


if __name__ == "__main__":
    main()
