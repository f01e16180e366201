"""Regression and classification: what is fitted to the training rows, and written into each program."""
