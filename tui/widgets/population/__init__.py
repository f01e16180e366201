"""A generation, as a list and as an error matrix."""
