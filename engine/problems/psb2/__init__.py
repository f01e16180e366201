"""The 25 problems of PSB2 (Helmuth and Kelly, 2021), by the type of their inputs. The edge cases are the suite's."""

from . import numbers, strings, vectors

RECIPES = {f"psb2-{name}": it for name, it in sorted((numbers.RECIPES | strings.RECIPES | vectors.RECIPES).items())}
