"""A race's charts and standings."""
