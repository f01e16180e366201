"""Run folders: writing them, reading them, and checking them."""
