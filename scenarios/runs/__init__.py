"""A run, and all that can be asked of one: any generation, ancestors, a replay, exports and a summary."""
