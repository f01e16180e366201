"""Keys that have no effect, given the other settings."""

import json

from ...engine.problems.problem import Metric
from ..overrides import flattened
from ..scenario import Scenario

_ULTRA_KEYS = ("alternation_rate", "alignment_deviation", "mutation_rate", "padding")
_NEEDS_ONE_OF = {
    "sampling.probe_share": ("sampling.scheme", ["informed"]),
    "sampling.probe_every": ("sampling.scheme", ["informed"]),
    "selection.depth": ("selection.method", ["truncated"]),
    "selection.variant": ("selection.method", ["epsilon"]),
    "selection.size": ("selection.method", ["batch", "tournament"]),
    "program.initial_genes": ("program.genome", ["plushy"]),
}
_TURNED_OFF_BY = {
    "sampling.rate": ("sampling.scheme", "all"),
    "simplification.steps": ("simplification.rate", 0),
    "variation.umad_rate": ("variation.umad", 0),
    **{f"variation.{key}": ("variation.ultra", 0) for key in _ULTRA_KEYS},
    "problem.training_size": ("problem.holdout", 0),
    "measures.rare_share": ("measures.specialists", False),
}


def why_idle(scenario: Scenario, key: str) -> str | None:
    """The setting that leaves `key` without effect, if there is one."""
    settings = flattened(scenario.document())

    def stated(other: str) -> str:
        return f"{other} is {json.dumps(settings[other])}"

    if key in _NEEDS_ONE_OF:
        other, values = _NEEDS_ONE_OF[key]
        if settings[other] not in values:
            return stated(other)
    if key in _TURNED_OFF_BY:
        other, value = _TURNED_OFF_BY[key]
        if settings[other] == value:
            return stated(other)
    if key in ("problem.holdout", "problem.training_size"):
        return next((f"{other} is set" for other in ("problem.name", "problem.validation") if other in settings), None)
    if key == "problem.missing_error" and scenario.problem.error != Metric.DIFFERENCE:
        return 'problem.error is not "difference"'
    if key == "stop.solution" and not len(scenario.problem.validation):
        return "problem.validation gives no cases"
    return None
