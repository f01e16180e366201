"""Runs on their own threads, and the commands and slow work that screens hand to them."""
