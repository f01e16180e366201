"""A program as a short Python function: traced along its paths, tidied, printed and checked."""
