"""Case files of a million rows, checked in full."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from lexiscope.scenarios import load

from .timing import SEEDS, command, cpu_seconds, table


def files(folder):
    rng = np.random.default_rng(SEEDS[0])
    cases = pd.DataFrame(rng.integers(-(10**6), 10**6, (10**6, 7)), columns=[*"abcdef", "y"])
    narrow = cases[[*"abc", "y"]]
    lists = [" ".join(map(str, range(a % 500, a % 500 + b % 20))) for a, b in zip(cases.a, cases.b, strict=True)]
    narrow.to_json(folder / "cases.jsonl", orient="records", lines=True)
    for label, frame in {
        "three inputs": narrow,
        "six inputs": cases,
        "labels": narrow.assign(y=np.where(cases.y > 0, "high", "low")),
        "lists of up to 19": narrow.assign(y=[f"[{items}]" for items in lists]),
    }.items():
        frame.to_csv(folder / "cases.csv", index=False)
        yield f"CSV, {label}", folder / "cases.csv"
    yield "JSON Lines, three inputs", folder / "cases.jsonl"


def row(label, path):
    seconds, memory = min(command("show", path) for _ in range(3))
    return label, f"{cpu_seconds(lambda: load(path), 3):.1f} s", f"{seconds:.1f} s, {memory:.0f} MB"


def main():
    with tempfile.TemporaryDirectory() as folder:
        table(("A million rows", "`load`", "`show`, with start-up"), (row(*each) for each in files(Path(folder))))
