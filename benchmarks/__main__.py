"""Times Lexiscope. On an idle machine: uv run --group benchmarks python -m benchmarks [PART ...]"""

import argparse
import subprocess
import sys
from importlib import import_module

from . import regression

PARTS = (
    "peers",
    "suites",
    "instructions",
    "regression",
    "selecting",
    "scaling",
    "commands",
    "interfaces",
    "reading",
    "threads",
    "app",
    "studies",
)

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; by default, all")
parser.add_argument(
    "--exec-programs", metavar="FILE", help='the programs that Clojush ran: gzipped lines of {"program": …}'
)
parser.add_argument("--suite-programs", metavar="FILE", help="the same for PSB1 and PSB2, with each problem's cases")
parser.add_argument("--cases", metavar="DIR", help="the paper's cases, as smallest-training.csv and so on")
regression.add_options(parser)
arguments = parser.parse_args()
given = {
    "peers": [arguments.exec_programs, arguments.cases],
    "suites": [arguments.suite_programs],
    "regression": [arguments],
}
if unknown := set(arguments.parts) - set(PARTS):
    parser.error(f"there is no part named {unknown.pop()}")
for part in arguments.parts or PARTS:
    if part in ("app", "studies"):  # these time processes of their own
        subprocess.run([sys.executable, "-m", f"benchmarks.{part}"], check=True)
    else:
        import_module(f"benchmarks.{part}").main(*given.get(part, []))
