"""One selection, replayed."""
