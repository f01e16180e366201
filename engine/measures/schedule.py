"""Which measures are taken, and when."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Schedule:
    every: int
    diversity_every: int
    specialists: bool
    diversity: bool
    phylogeny: bool
    rare_share: float


def is_due(every: int, generation: int) -> bool:
    return every > 0 and generation % every == 0
