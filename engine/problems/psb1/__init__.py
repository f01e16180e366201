"""The 29 problems of PSB1 (Helmuth and Spector, 2015), by the type of their inputs. The edge cases are the suite's."""

from . import numbers, strings, vectors

RECIPES = {f"psb1-{name}": it for name, it in sorted((numbers.RECIPES | strings.RECIPES | vectors.RECIPES).items())}
