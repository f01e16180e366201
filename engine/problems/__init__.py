"""Cases and scoring, independent of the language."""

from . import papers, suite

RECIPES = papers.RECIPES | suite.RECIPES
