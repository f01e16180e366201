"""Measures of a run. They read generations and never change them."""
