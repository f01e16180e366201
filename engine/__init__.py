"""Computation only: languages, problems, selection, measures and the generation loop."""
