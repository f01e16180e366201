"""Cases and scoring, independent of the language."""

from . import curves, integers, logic, papers, psb1, psb2

RECIPES = papers.RECIPES | integers.RECIPES | curves.RECIPES | logic.RECIPES | psb1.RECIPES | psb2.RECIPES
