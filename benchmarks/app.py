"""How quickly the app starts, answers keys, runs and rewinds: `python -m benchmarks.app`. It needs a Unix terminal."""

import json
import os
import statistics
import tempfile
import time
from pathlib import Path
from typing import Any

from lexiscope.scenarios import Run, load
from lexiscope.scenarios.schema.common import NO_MEASURES

from .terminal import Terminal

SCENARIO = "median-down-sampled"
ENDLESS = {"stop.on_solution": False, "stop.generations": 1_000_000}
KEYS = {
    "help": ("?", "esc closes", "?"),
    "zoom": ("z", "generation ", "z"),
    "population": ("p", "operator", "\x1b"),
    "pause": (" ", "paused", " "),
}
"""A key, text that shows once it is answered, and the key that undoes it."""


def opened(what: str, overrides: dict[str, Any]) -> Terminal:
    return Terminal(
        ["open", what, *(f"--set={key}={json.dumps(value)}" for key, value in overrides.items())], (100, 32)
    )


def start_up(repeats: int = 5) -> dict[str, float]:
    """Median seconds from launch, with the kernels already compiled."""

    def median(arguments: list[str], text: str) -> float:
        times = []
        for _ in range(repeats):
            with Terminal(arguments) as terminal:
                times.append(terminal.seconds_until(text))
        return statistics.median(times)

    return {
        "first screen": median([], "How lexicase"),
        "first generation, Push": median(["open", "change-simp-1"], "paused"),
        "first generation, linear": median(["open", SCENARIO], "paused"),
    }


def key_latency(what: str, overrides: dict[str, Any], repeats: int = 8) -> dict[str, float]:
    """Milliseconds from a key to its answer on the terminal, while the run goes flat out."""
    times: dict[str, list[float]] = {name: [] for name in KEYS}
    with opened(what, overrides) as terminal:
        terminal.seconds_until("paused")
        terminal.press(" ").watch(2)
        for _ in range(repeats):
            for name, (key, answer, undo) in KEYS.items():
                times[name].append(1000 * terminal.press(key).seconds_until(answer))
                terminal.watch(0.2)
                terminal.press(undo).watch(0.6)
    medians = {name: statistics.median(each) for name, each in times.items()}
    slowest, key, number = max((ms, name, at) for name, each in times.items() for at, ms in enumerate(each, 1))
    return medians | {f"slowest press ({key}, number {number})": slowest}


def long_record(folder: Path, generations: int = 30_000) -> str:
    """A run of 1000 programs with a long history. The history is made with 20, to save time."""
    with Run(load(SCENARIO, ENDLESS | {"population": 20}, live=True)) as run:
        for _ in range(generations):
            frame = run.advance()
        with run.fork(frame, {"population": 1000}, folder) as fork:
            fork.advance()
    return str(folder)


def app_seconds(overrides: dict[str, Any]) -> float:
    with opened(SCENARIO, overrides) as terminal:
        terminal.seconds_until("paused")
        terminal.watch(1.5)
        return terminal.press(" ").seconds_until("■ finished")


def speed(folder: Path, generations: int = 1000, repeats: int = 3) -> dict[str, float]:
    """Generations a second, at best. The seed finds no solution in this many."""
    overrides = {"stop.generations": generations}

    def headless_seconds(out: Path) -> float:
        run = Run(load(SCENARIO, overrides, live=True), out)
        run.advance()
        began = time.perf_counter()
        run.finish()
        return time.perf_counter() - began

    rounds = [
        (headless_seconds(folder / str(number)), app_seconds(overrides), app_seconds(overrides | NO_MEASURES))
        for number in range(repeats)
    ]
    headless, app, bare = (generations / min(times) for times in zip(*rounds, strict=True))
    return {
        "headless": headless,
        "app": app,
        "app, no measures": bare,
        "app ÷ headless": app / headless,
        "measures ÷ none": app / bare,
    }


def rewind(folder: Path, generations: int = 3000, repeats: int = 12) -> dict[str, float]:
    """Seconds to show a generation of a recorded run, for generations spread over it."""
    Run(load(SCENARIO, ENDLESS | {"stop.generations": generations}, live=True), folder).finish()
    times = []
    with opened(str(folder), {}) as terminal:
        terminal.seconds_until(f"gen {generations:,}/")
        for step in range(repeats, 0, -1):
            number = step * generations // (repeats + 1)
            terminal.press("g").watch(0.5)
            terminal.press(str(number)).watch(0.5)
            times.append(terminal.press("\r").seconds_until(f"gen {number:,}/"))
            terminal.watch(0.5)
    return {"median": statistics.median(times), "slowest": max(times)}


def main() -> None:
    def report(title: str, figures: dict[str, float]) -> None:
        print(f"{title}: " + "; ".join(f"{name} {value:.3g}" for name, value in figures.items()), flush=True)

    with tempfile.TemporaryDirectory() as name:
        os.environ["LEXISCOPE_HOME"], folder = name, Path(name)
        report("Start-up, s (targets 1, 2, 2)", start_up())
        for population in (1000, 10_000):
            figures = key_latency(SCENARIO, ENDLESS | {"population": population})
            report(f"Keys at population {population:,}, ms (target 100)", figures)
        report("Keys at generation 30,000, ms (target 100)", key_latency(long_record(folder / "long"), {}))
        report("Speed, generations a second (targets 0.8 and 0.33 for the ratios)", speed(folder / "speed"))
        report("Rewind, s (target 1)", rewind(folder / "rewind"))


if __name__ == "__main__":
    main()
