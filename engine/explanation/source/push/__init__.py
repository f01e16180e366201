"""The tracer for Push."""
