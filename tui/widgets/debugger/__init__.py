"""The state of a machine, step by step."""
