"""Cases and scoring, independent of the language."""
