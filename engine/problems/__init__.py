"""Cases and scoring, independent of the language."""

from . import integers, papers, psb1, psb2

RECIPES = papers.RECIPES | integers.RECIPES | psb1.RECIPES | psb2.RECIPES
