"""Clocks and tables that the benchmarks share."""

import bz2
import os
import random
import re
import subprocess
import sys
import time
import tracemalloc

SEEDS = (7101, 7102, 7103)
"""Used nowhere else, and so not tuned to."""
LEXISCOPE = (sys.executable, "-c", "from lexiscope.tui.commands import main; main()")


def cpu_seconds(work, repeats=1):
    """The least of some tries."""
    least = float("inf")
    for _ in range(repeats):
        began = time.process_time()
        work()
        least = min(least, time.process_time() - began)
    return least


def yard():
    """CPU seconds to compress a fixed text with bzip2. The peers' speeds are known in this unit.

    A shared machine's speed drifts within minutes, so take it beside each timing.
    """
    text = bytes(random.Random(0).choices(b"abcdefgh ()", k=2_000_000))
    return cpu_seconds(lambda: bz2.compress(text), 5)


def peak_bytes(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def command(*arguments, **environment):
    """Wall seconds and peak megabytes of a whole command. Linux's `ru_maxrss` would include this process's own."""
    report = "import atexit, sys; atexit.register(lambda: sys.stderr.write(open('/proc/self/status').read()))"
    words = [*LEXISCOPE[:-1], f"{report}; {LEXISCOPE[-1]}", *map(str, arguments)]
    streams = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
    began = time.perf_counter()
    done = subprocess.run(words, env=os.environ | environment, check=True, **streams)
    return time.perf_counter() - began, int(re.findall(r"VmHWM:\s*(\d+)", done.stderr)[-1]) / 1024


def table(headings, rows):
    """Print a Markdown table, a row as soon as it is known."""
    print(f"\n| {' | '.join(headings)} |\n|{'---|' * len(headings)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
