"""Push (Spector et al., 2005): programs, instructions, the interpreter and the genetic operators."""

from .state import PushState, run

__all__ = ["PushState", "run"]
