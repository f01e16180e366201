"""Programs made readable."""
