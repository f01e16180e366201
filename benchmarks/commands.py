"""Whole commands, start-up included; what recording costs; and two threads against one."""

import tempfile
import time
from pathlib import Path

from lexiscope.scenarios import Run, load

from .timing import SEEDS, command, table

_UNSTOPPED = "--seed", SEEDS[2], "--set", "stop.on_solution=false"


def command_rows(scratch):
    run, programs, errors = scratch / "run", scratch / "programs.txt", scratch / "errors.csv"
    only_the_first = "--set", "stop.generations=0"
    for name in ("change-simp-1", "median-down-sampled"):
        arguments = "run", name, *only_the_first, "--out"
        yield (
            f"`run {name}`, generation 0, compiling",
            command(*arguments, scratch / name, XDG_CACHE_HOME=str(scratch / f"{name}-cache")),
        )
        command(*arguments, scratch / f"{name}-warming")
        yield "the same, compiled", command(*arguments, scratch / f"{name}-warm")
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


def thread_rows():
    for name in ("change-simp-1", "change-no-simp", "median-standard", "for-loop-index-standard"):
        scenario, seconds = load(name, {"seed": SEEDS[2], "stop.on_solution": False, "stop.generations": 150}), []
        for threads in (2, 1, 2):
            began = time.perf_counter()
            Run(scenario, threads=threads).finish()
            seconds.append(time.perf_counter() - began)
        yield f"`{name}`", f"{seconds[1] / seconds[2]:.2f}×"


def main():
    with tempfile.TemporaryDirectory() as scratch:
        rows = (
            (label, f"{seconds:.1f} s", f"{memory:.0f} MB") for label, (seconds, memory) in command_rows(Path(scratch))
        )
        table(("Command", "Wall time", "Peak memory"), rows)
        table(("Recording", "Share of the run", "Folder"), recording_rows(Path(scratch)))
    table(("150 generations", "Two threads against one"), thread_rows())
