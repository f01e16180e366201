"""Lessons as data: their steps, the live figures that they quote, and their tallies over many seeds."""
