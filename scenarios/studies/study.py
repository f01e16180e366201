"""A checked study, and which of its replicates are still to run: those of a shard, or of the next round."""

import hashlib
import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import count
from typing import Any, NamedTuple

from ...engine.errors import InputError, excerpt
from ..compiling import compile_units, units_of
from ..loading import notes_on
from ..records.study_folder import Row
from ..scenario import Scenario
from ..schema.base import validate
from ..schema.study import Effort, StudyFile, cheapest_count
from .replicates import EvolutionTrial, Trial

_LARGEST_BUDGET = 2**62


@dataclass(frozen=True, eq=False)
class Condition:
    name: str
    position: int
    """Its place among all the study's conditions, picked or not."""
    replicates: int
    varied: dict[str, Any]
    trial: Trial


@dataclass(frozen=True, eq=False)
class Study:
    name: str
    title: str
    description: str
    experiment: str
    kind: str
    seed: int
    effort: Effort | None
    conditions: tuple[Condition, ...]

    @property
    def scenarios(self) -> list[Scenario]:
        return [it.trial.scenario for it in self.conditions if isinstance(it.trial, EvolutionTrial)]

    @property
    def unit(self) -> str:
        """What its progress is counted in."""
        return "solutions" if self.effort else "runs"

    def notes(self) -> list[str]:
        """What a person should know as it starts."""
        return list(dict.fromkeys(line for scenario in self.scenarios for line in notes_on(scenario)))

    def size_in_words(self) -> str:
        replicates, count = [it.replicates for it in self.conditions], len(self.conditions)
        size = f"{count:,} condition{'s' * (count > 1)} × {_span(replicates)} replicate{'s' * (max(replicates) > 1)}"
        size += f" = {sum(replicates):,} run{'s' * (sum(replicates) > 1)}"
        if not (settings := [it.settings for it in self.scenarios]):
            return f"{size}, in which nothing evolves."
        size += f" of {_span([it.population for it in settings])} programs"
        if self.effort:
            return f"{size}, until {self.effort.cheapest:.0%} of each condition's have a solution."
        if all(budgets := [it.stop.evaluations or 0 for it in settings]):
            return f"{size}, each for up to {max(budgets):,} evaluations."
        return f"{size}, up to generation {max(it.stop.generations for it in settings):,}."

    def with_replicates(self, replicates: int) -> Study:
        wanted = validate(StudyFile, {"replicates": replicates}).replicates
        return replace(self, conditions=tuple(replace(it, replicates=wanted) for it in self.conditions))

    def compile(self, processes: int) -> None:
        """Before local workers start, or each would compile the same kernels."""
        compile_units([unit for scenario in self.scenarios for unit in units_of(scenario)], processes)


def _span(numbers: list[int]) -> str:
    return f"{min(numbers):,}" + f" to {max(numbers):,}" * (len(set(numbers)) > 1)


def replicate_seed(study_seed: int, condition: str, replicate: int) -> int:
    """Distinct within a condition, and short enough for a spreadsheet to keep every digit."""
    digest = hashlib.sha256(f"{study_seed}\n{condition}".encode()).digest()
    return int.from_bytes(digest[:8]) % 10**10 + replicate


class Shard(NamedTuple):
    """Shard 0 is shard `of`, so that job arrays may count from 0 or from 1."""

    number: int = 1
    of: int = 1

    @classmethod
    def parse(cls, text: str) -> Shard:
        match = re.fullmatch(r"\s*(\d{1,9})\s*/\s*(\d{1,9})\s*", text)
        if not match or int(match[1]) > int(match[2]) or not int(match[2]):
            raise InputError(f"--shard {excerpt(text)}: write I/N with I from 1 to N, such as 3/8")
        return cls(int(match[1]) or int(match[2]), int(match[2]))

    def replicates(self, study: Study, condition: Condition) -> list[int]:
        """An effort study is split by condition, as a round needs the results of all the replicates."""
        return [
            replicate
            for replicate in range(1, condition.replicates + 1)
            if (condition.position + (1 if study.effort else replicate) - self.number) % self.of == 0
        ]


def rounds(
    study: Study, condition: Condition, replicates: list[int], rows: Mapping[tuple[str, int], Row]
) -> Iterator[tuple[int | None, list[int]]]:
    """Each round's budget and replicates. Ask for the next only when `rows` holds the results of the last.

    A run that a round's budget stopped has that `budget` in its row. A replicate that fails is not tried again.
    """

    def row(replicate: int) -> Row | None:
        return rows.get((condition.name, replicate))

    def falls_short(replicate: int, budget: float) -> bool:
        result = row(replicate)
        return result is None or result.get("budget", math.inf) < budget

    if study.effort is None:
        yield None, [replicate for replicate in replicates if row(replicate) is None]
        return
    wanted = cheapest_count(study.effort.cheapest, len(replicates))
    for doublings in count():
        budget = min(study.effort.first_budget << doublings, _LARGEST_BUDGET)
        yield budget, [replicate for replicate in replicates if falls_short(replicate, budget)]
        replicates = [replicate for replicate in replicates if not falls_short(replicate, budget)]
        results = list(filter(None, map(row, replicates)))
        solved = sum(result["solved"] and result["evaluations"] <= budget for result in results)
        if solved >= wanted or not any(falls_short(replicate, math.inf) for replicate in replicates):
            return
