"""The surviving lineages and their history."""
