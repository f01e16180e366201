"""Whole commands, start-up included, and what recording costs."""

import tempfile
import time
from pathlib import Path

import numpy as np

from lexiscope.scenarios import Run, load

from .scaling import growth, sizes_of
from .timing import SEEDS, command, table

_UNSTOPPED = "--seed", SEEDS[2], "--set", "stop.on_solution=false"


def command_rows(scratch):
    run, programs, errors = scratch / "run", scratch / "programs.txt", scratch / "errors.csv"
    only_the_first = "--set", "stop.generations=0"
    for name in ("change-simp-1", "median-down-sampled", "psb1-replace-space-with-newline"):
        arguments = "run", name, *only_the_first, "--out"
        yield (
            f"`run {name}`, generation 0, compiling",
            command(*arguments, scratch / name, XDG_CACHE_HOME=str(scratch / f"{name}-cache")),
        )
        command(*arguments, scratch / f"{name}-warming")
        yield "the same, compiled", command(*arguments, scratch / f"{name}-warm")
    command_costs("median-standard", {"population": 50}, scratch / "compiling-the-rest")
    for label, arguments in {
        "`list`": ["list"],
        "`run change-no-simp`, 300 generations": [
            "run",
            "change-no-simp",
            *_UNSTOPPED,
            "--set",
            "stop.generations=300",
            "--out",
            scratch / "push",
        ],
        "`run median-down-sampled`, 3000 generations": ["run", "median-down-sampled", *_UNSTOPPED, "--out", run],
        "`replay` of that": ["replay", run],
        "`export` of its programs and errors": ["export", run, "--programs", programs, "--errors", errors],
        "`eval` of those 1000 programs": ["eval", programs, "--scenario", run, "--json"],
        "`select` on those 1000 × 100 errors": ["select", errors],
    }.items():
        yield label, command(*arguments)


def command_costs(name, overrides, scratch):
    """Each command on one run. A larger table of cases goes to a file, as a user's would."""
    scratch.mkdir()
    run, programs, errors = scratch / "run", scratch / "programs.txt", scratch / "errors.csv"
    overrides = {"population": 1000, "stop.generations": 20} | overrides
    if "problem.training" in overrides:
        overrides["problem.training"].to_csv(scratch / "cases.csv", index=False)
        overrides["problem.training"] = f"'{scratch / 'cases.csv'}'"
    settings = [f"--set={key}={value}" for key, value in overrides.items()]
    costs = {
        "`run`": command("run", name, *_UNSTOPPED, *settings, "--threads", 1, "--out", run),
        "`replay`": command("replay", run),
        "`export`": command("export", run, "--programs", programs, "--errors", errors),
        "`eval`": command("eval", programs, "--scenario", run, "--json"),
        "`select`": command("select", errors),
    }
    programs.write_text("\n\n".join(programs.read_text().split("\n\n")[:10]))
    return costs | {"`simplify`, ten programs": command("simplify", programs, "--scenario", run)}


def growth_rows(name, scratch):
    sizes = [*sizes_of(name), {"stop.generations": 200}]
    command_costs(name, {"population": 50}, scratch / f"{name}-compiling")
    usual, *larger = (command_costs(name, size, scratch / f"{name}-{at}") for at, size in enumerate(sizes))
    for key, (seconds, memory) in usual.items():
        yield key, f"{seconds:.1f} s, {memory:.0f} MB", *(growth(np.array(usual[key]), each[key]) for each in larger)


def recording_rows(scratch):
    """A generation's `seconds` leave recording out, so the rest of the wall time is what it took."""
    for name, generations in (("median-down-sampled", 3000), ("change-simp-1", 1000), ("change-no-simp", 300)):
        scenario = load(name, {"seed": SEEDS[2], "stop.on_solution": False, "stop.generations": generations})
        with Run(scenario, scratch / f"{name}-recorded", threads=1) as run:
            run.advance()
            began = time.perf_counter()
            while not run.finished:
                run.advance()
            share = 1 - run.series.column("seconds")[1:].sum() / (time.perf_counter() - began)
        megabytes = sum(path.stat().st_size for path in run.out.rglob("*")) / 1e6
        yield f"`{name}`, {generations} generations", f"{share:.1%}", f"{megabytes:.1f} MB"


def main():
    with tempfile.TemporaryDirectory() as scratch:
        rows = (
            (label, f"{seconds:.1f} s", f"{memory:.0f} MB") for label, (seconds, memory) in command_rows(Path(scratch))
        )
        table(("Command", "Wall time", "Peak memory"), rows)
        for name in ("median-standard", "change-no-simp"):
            tenfold = (f"10 × {what}" for what in ("population", "cases", "program size", "generations"))
            table((f"`{name}`, 20 generations", "Usual", *tenfold), growth_rows(name, Path(scratch)))
        table(("Recording", "Share of the run", "Folder"), recording_rows(Path(scratch)))
