"""The scenarios and default settings that `suites.toml` gives the problems of PSB1 and PSB2."""

from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from ..arguments import layered
from ..formats.files import read_toml

_PLUSHY_GENES = 1165
"""For every thousand Plush genes, which carry their own closes."""
_CAPITALS = {"io": "IO", "gcd": "GCD", "of": "of", "or": "or", "to": "to", "with": "with"}


class Benchmark(NamedTuple):
    suite: str
    scenario: dict[str, Any]
    settings: dict[str, Any]


@cache
def _table() -> dict[str, Any]:
    return read_toml(Path(__file__).with_name("suites.toml"))


def titles() -> dict[str, str]:
    return {name: suite["title"] for name, suite in _table().items() if "problems" in suite}


@cache
def benchmarks() -> dict[str, Benchmark]:
    return {f"{suite}-{name}": _benchmark(suite, name) for suite in titles() for name in _table()[suite]["problems"]}


def _benchmark(suite: str, name: str) -> Benchmark:
    program = dict(_table()[suite]["problems"][name])
    task, own = program.pop("task"), program.pop("settings", {})
    settings = layered(_table()["every"], _table()[suite].get("settings", {}), own, {"program": program})
    size = settings["program"].pop("size")
    genes = size * _PLUSHY_GENES
    settings["program"] |= {"initial_genes": genes // 1000, "max_genes": 2 * genes // 1000, "max_size": 8 * size}
    title = " ".join(_CAPITALS.get(word, word.capitalize()) for word in name.split("-"))
    scenario = {"title": f"{title} ({suite.upper()})", "description": task, "problem": {"name": f"{suite}-{name}"}}
    return Benchmark(suite, scenario, settings)
