"""The kinds of box that the other widgets build on."""
