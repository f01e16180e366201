"""Lines of text and charts, as plain functions. Nothing here is a widget."""
