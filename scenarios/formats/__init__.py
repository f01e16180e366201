"""Text, tables, error matrices and programs, as people keep them in files."""
