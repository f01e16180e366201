"""Which measures are taken, and when."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Schedule:
    every: int = 100
    diversity_every: int = 500
    specialists: bool = True
    diversity: bool = True
    phylogeny: bool = True
    rare_share: float = 0.1


def is_due(every: int, generation: int) -> bool:
    return every > 0 and generation % every == 0
